"""Running a syntax parser once, ahead of training, since it is slower than the graph parser."""

import shutil
from collections.abc import Iterable, Iterator
from itertools import islice, tee
from pathlib import Path
from typing import Any

import numpy
import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch
from spacy.vocab import Vocab

from spacy_sdp import formats
from spacy_sdp.annotations.words import sentence_starts, sentence_words
from spacy_sdp.architectures.syntax import head_nodes
from spacy_sdp.components.stanza import StanzaTokenizer
from spacy_sdp.errors import SdpError
from spacy_sdp.pipelines import load, version

SYNTAX_ATTRS: list[int | str] = [
    *("HEAD", "DEP", "TAG", "POS", "MORPH", "LEMMA", "ENT_IOB", "ENT_TYPE")
]
_SHARD_SENTENCES = 1000
_BATCH_SIZE = 64


def load_syntax(name: str) -> Language:
    """Any pipeline, or Stanza's as `stanza:LANG` or `stanza:LANG:FOLDER`."""
    if not name.startswith("stanza:"):
        return load(name)
    lang, _, folder = name.removeprefix("stanza:").partition(":")
    tokenizer = {"@tokenizers": "spacy_sdp.Stanza.v1", "folder": folder or None}
    return spacy.blank(lang, config={"nlp": {"tokenizer": tokenizer}})


def syntax_stamp(name: str) -> str:
    return f"{name} {version(name)}"


def add_syntax(nlp: Language, docs: Iterable[Doc]) -> Iterator[Doc]:
    """Give Docs the pipeline's tags and trees, keeping their words, sentences and graphs."""
    originals, copies = tee(filter(len, docs))
    if isinstance(nlp.tokenizer, StanzaTokenizer):
        plain = map(nlp.tokenizer.annotate, copies)
    else:
        plain = map(_only_words, copies)
    for doc, parsed in zip(originals, nlp.pipe(plain, batch_size=_BATCH_SIZE), strict=True):
        values: Any = _require_tree(parsed).to_array(SYNTAX_ATTRS)
        yield doc.from_array(SYNTAX_ATTRS, values)


def read_sentences(paths: Iterable[Path], vocab: Vocab, nlp: Language | None) -> Iterator[Doc]:
    """One parsed Doc a sentence: from raw text or a corpus, which without `nlp` must have trees."""
    for path in paths:
        if formats.detect(path) != "text":
            docs = formats.read_docs(path, nlp.vocab if nlp else vocab)
            docs = add_syntax(nlp, docs) if nlp else docs
        elif nlp:
            texts = (" ".join(text.split()) for text in formats.text.read(path))
            docs = nlp.pipe(texts, batch_size=_BATCH_SIZE)
        else:
            raise SdpError(f"{path} is raw text, so name a pipeline to parse it with --syntax.")
        for doc in filter(len, docs):
            yield from _split(_require_tree(doc))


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


def _only_words(doc: Doc) -> Doc:
    starts = set(sentence_starts(doc))
    return Doc(
        doc.vocab,
        words=[token.text for token in doc],
        spaces=[bool(token.whitespace_) for token in doc],
        sent_starts=[token.i in starts for token in doc],
    )


def _require_tree(doc: Doc) -> Doc:
    if not doc.has_annotation("DEP"):
        raise SdpError(
            f"{doc.text[:40]!r} has no syntax tree. Name a pipeline that has a parser, such as "
            "en_core_web_sm, as the source of syntax."
        )
    return doc


def _split(doc: Doc) -> Iterator[Doc]:
    values: Any = doc.to_array(SYNTAX_ATTRS)
    for words in sentence_words(doc):
        heads, rows = head_nodes(doc, words), values[words]
        rows[:, 0] = ((heads - numpy.arange(1, len(words) + 1)) * (heads > 0)).astype("uint64")
        tokens = [doc[word] for word in words.tolist()]
        spaces = [bool(token.whitespace_) for token in tokens]
        sentence = Doc(doc.vocab, words=[token.text for token in tokens], spaces=spaces)
        yield sentence.from_array(SYNTAX_ATTRS, rows)
