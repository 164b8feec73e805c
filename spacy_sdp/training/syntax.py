"""Running a syntax parser once, ahead of training, since it is slower than the graph parser."""

import shutil
from collections.abc import Iterable, Iterator
from itertools import islice, tee
from pathlib import Path
from typing import Any

import numpy
import spacy
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch
from spacy.vocab import Vocab
from thinc.api import Config

from spacy_sdp.core import SdpError, sentence_starts, sentence_words
from spacy_sdp.core.words import copy_words
from spacy_sdp.files import text as raw_text
from spacy_sdp.files.detection import corpus_files
from spacy_sdp.graphs import formats
from spacy_sdp.graphs.parser.syntax import SYNTAX_ATTRS, head_nodes
from spacy_sdp.graphs.pretraining.heads import set_target
from spacy_sdp.ml import transformer_tensor
from spacy_sdp.ml.precision import autocast
from spacy_sdp.ml.stanza import StanzaTokenizer
from spacy_sdp.ml.transformer_tensor import store_tensor, stored_tensor
from spacy_sdp.pipelines import load, version
from spacy_sdp.pipelines.stacking import PARSER
from spacy_sdp.training.configs import Overrides

_STAND_INS = {"LEMMA": "NORM", "TAG": "POS"}
_SHARD_SENTENCES = 1000
_BATCH_SIZE = 32
_SORTED_TOGETHER = 8 * _BATCH_SIZE


def load_syntax(name: str) -> Language:
    """A pipeline less its graph parsers, or Stanza as `stanza:LANG` or `stanza:LANG:FOLDER`."""
    if not name.startswith("stanza:"):
        nlp = load(name)
        for own in [n for n, factory in nlp.pipe_factories.items() if factory == PARSER]:
            nlp.remove_pipe(own)
        return nlp
    lang, _, folder = name.removeprefix("stanza:").partition(":")
    tokenizer = {"@tokenizers": "spacy_sdp.Stanza.v1", "folder": folder or None}
    return spacy.blank(lang, config={"nlp": {"tokenizer": tokenizer}})


def share_transformer(nlp: Language) -> None:
    """If the pipeline has a transformer, have it leave the mean of its layers in `Doc.tensor`."""
    if (names := _transformers(nlp)) and not nlp.has_pipe(transformer_tensor.NAME):
        transformer: Any = nlp.get_pipe(names[-1])
        config = {"free": not transformer.all_layer_outputs}
        transformer.all_layer_outputs = nlp.get_pipe_config(names[-1])["all_layer_outputs"] = True
        nlp.add_pipe(transformer_tensor.NAME, after=names[-1], config=config)


def syntax_stamp(name: str) -> str:
    return f"{name} {version(name)}"


def add_syntax(nlp: Language, docs: Iterable[Doc]) -> Iterator[Doc]:
    """Give Docs the pipeline's tags, trees and any transformer's states, keeping their words,
    sentences and graphs."""
    originals, copies = tee(filter(len, docs))
    if isinstance(nlp.tokenizer, StanzaTokenizer):
        plain = map(nlp.tokenizer.annotate, copies)
    else:
        plain = map(only_words, copies)
    for doc, parsed in zip(originals, _parse(nlp, plain), strict=True):
        values: Any = _require_tree(parsed).to_array(SYNTAX_ATTRS)
        doc.from_array(SYNTAX_ATTRS, values)
        yield store_tensor(doc, parsed.tensor) if nlp.has_pipe(transformer_tensor.NAME) else doc


def read_sentences(paths: Iterable[Path], vocab: Vocab, nlp: Language | None) -> Iterator[Doc]:
    """One parsed Doc a sentence: from raw text or a corpus, which without `nlp` must have trees."""
    for path in paths:
        if formats.detect(path) != "text":
            docs = formats.read_docs(path, nlp.vocab if nlp else vocab)
            docs = add_syntax(nlp, docs) if nlp else docs
        elif nlp:
            texts = (" ".join(text.split()) for text in raw_text.read(path))
            docs = _parse(nlp, texts)
            if nlp.has_pipe(transformer_tensor.NAME):
                docs = (store_tensor(doc, doc.tensor) for doc in docs)
        else:
            raise SdpError(f"{path} is raw text, so name a pipeline to parse it with --syntax.")
        for doc in filter(len, docs):
            yield from _split(_require_tree(doc))


def add_targets(teacher: Language, sentences: Iterable[Doc], *, states: bool) -> Iterator[Doc]:
    """Give each sentence a better parser's tree, for pre-training to aim at, and with `states`
    those of any transformer in it."""
    if states:
        share_transformer(teacher)
    originals, copies = tee(sentences)
    plain = (copy_words(teacher.vocab, doc, sent_starts=[not t.i for t in doc]) for doc in copies)
    return map(set_target, originals, add_syntax(teacher, plain))


def stand_ins(config: Config, sentences: Path, component: str = "semantic_parser") -> Overrides:
    """The change to a parser's embedded attributes, if these sentences lack lemmas or fine tags."""
    embed = config["components"][component]["model"]["tok2vec"].get("embed", {})
    has = next(formats.read_docs(corpus_files(sentences)[0], Vocab())).has_annotation
    others = {attr: other for attr, other in _STAND_INS.items() if not has(attr)}
    attrs = [others.get(attr, attr) for attr in embed.get("attrs", [])]
    key = f"components.{component}.model.tok2vec.embed.attrs"
    return {} if attrs == embed.get("attrs", []) else {key: attrs}


def write_shards(sentences: Iterable[Doc], folder: Path, limit: int = 0) -> None:
    """Save sentences in files small enough to hold in memory. The folder appears only whole."""
    draft = folder.with_name(f".{folder.name}.part")
    shutil.rmtree(draft, ignore_errors=True)
    for number, shard in enumerate(minibatch(islice(sentences, limit or None), _SHARD_SENTENCES)):
        formats.write_docs(shard, draft / f"{number:05}.spacy")
    if not draft.is_dir():
        raise SdpError("The input has no sentences.")
    shutil.rmtree(folder, ignore_errors=True)
    draft.rename(folder)


def _transformers(nlp: Language) -> list[str]:
    return [name for name in nlp.pipe_names if nlp.pipe_factories[name] == "curated_transformer"]


def _parse(nlp: Language, inputs: Iterable[str] | Iterable[Doc]) -> Iterator[Doc]:
    """Like `nlp.pipe`, but with batches of similar length, so a transformer pads less.

    On a CPU with bfloat16, a transformer uses it, which is over three times as fast. Later
    components keep their own precision.
    """
    names = nlp.pipe_names
    cut = max((names.index(name) + 1 for name in _transformers(nlp)), default=0)
    for pool in minibatch(inputs, _SORTED_TOGETHER):
        order = sorted(range(len(pool)), key=lambda index: len(pool[index]))
        ordered = (pool[index] for index in order)
        with autocast(torch.device("cpu"), enabled=cut > 0):
            encoded = list(nlp.pipe(ordered, batch_size=_BATCH_SIZE, disable=names[cut:]))
        docs = nlp.pipe(encoded, batch_size=_BATCH_SIZE, disable=names[:cut])
        parsed = dict(zip(order, docs, strict=True))
        yield from (parsed[index] for index in range(len(pool)))


def only_words(doc: Doc) -> Doc:
    starts = set(sentence_starts(doc))
    return copy_words(doc.vocab, doc, sent_starts=[token.i in starts for token in doc])


def _require_tree(doc: Doc) -> Doc:
    if not doc.has_annotation("DEP"):
        raise SdpError(
            f"{doc.text[:40]!r} has no syntax tree. Name a pipeline that has a parser, such as "
            "en_core_web_sm, as the source of syntax."
        )
    return doc


def _split(doc: Doc) -> Iterator[Doc]:
    values: Any = doc.to_array(SYNTAX_ATTRS)
    tensor = stored_tensor(doc)
    for words in sentence_words(doc):
        heads, rows = head_nodes(doc, words), values[words]
        rows[:, 0] = ((heads - numpy.arange(1, len(words) + 1)) * (heads > 0)).astype("uint64")
        sentence = copy_words(doc.vocab, [doc[word] for word in words.tolist()])
        sentence.from_array(SYNTAX_ATTRS, rows)
        yield sentence if tensor is None else store_tensor(sentence, tensor[words])
