"""What en_dm_trf reads in training and in teaching: the transformer's tags, trees and states."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from random import Random

from spacy.language import Language
from spacy.tokens import Doc

from spacy_sdp.graphs import Sentence, formats, to_doc, to_sentences
from spacy_sdp.graphs.retokenization import retokenize
from spacy_sdp.pipelines import load
from spacy_sdp.pipelines.stacking import split_capitals
from spacy_sdp.training.bundling import TRANSFORMER
from spacy_sdp.training.english.constructions import linked_words, reorder, rewrite
from spacy_sdp.training.english.spellings import respell
from spacy_sdp.training.syntax import add_syntax, share_transformer, write_shards

_MAX_RAW_WORDS = 80
_RESPELT_SHARE = 0.07
_MAX_RESPELT_WORDS = 25


def load_transformer() -> Language:
    nlp = load(TRANSFORMER.partition("-")[0], exclude=["ner"])
    share_transformer(nlp)
    split_capitals(nlp.tokenizer)
    return nlp


def prepare_text(nlp: Language, sentences: Iterable[str], output: Path) -> None:
    docs = (nlp.make_doc(" ".join(sentence.split())) for sentence in sentences)
    write_shards(add_syntax(nlp, (doc for doc in docs if len(doc) <= _MAX_RAW_WORDS)), output)


def prepare(nlp: Language, corpus: Path, output: Path) -> None:
    """Write `dev` and `train`."""
    write_shards(
        add_syntax(nlp, formats.read_docs(corpus / "dev.spacy", nlp.vocab)), output / "dev"
    )
    mixed = training_docs(nlp, corpus)
    parsed: list[Sentence] = []

    def noting(docs: Iterable[Doc]) -> Iterator[Doc]:
        for doc in docs:
            parsed.extend(to_sentences(doc))
            yield doc

    copies = (to_doc(nlp.vocab, [sentence]) for sentence in make_copies(parsed))
    write_shards(chain(noting(add_syntax(nlp, mixed)), add_syntax(nlp, copies)), output / "train")


def training_docs(nlp: Language, corpus: Path) -> Iterator[Doc]:
    """Every other sentence gets the tokens that `nlp` makes."""
    docs = formats.read_docs(corpus / "train.spacy", nlp.vocab)
    return (doc if n % 2 else retokenize(doc, nlp) or doc for n, doc in enumerate(docs))


def make_copies(sentences: list[Sentence]) -> Iterator[Sentence]:
    rng = Random(0)
    yield from rewrite(sentences, rng)
    for sentence in sentences:
        if len(sentence.words) <= _MAX_RESPELT_WORDS and rng.random() < _RESPELT_SHARE:
            linked = linked_words(sentence)
            forms = [word.form for word in sentence.words]
            kept, forms = respell(forms, [i in linked for i in range(len(forms))], rng)
            copy = reorder(sentence, kept)
            copy.words = [replace(w, form=form) for w, form in zip(copy.words, forms, strict=True)]
            yield copy
