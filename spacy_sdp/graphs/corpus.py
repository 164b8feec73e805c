"""The corpus reader. Unlike spaCy's, it never drops the gold graphs."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Literal

from spacy import registry
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from spacy_sdp.core import SdpError
from spacy_sdp.core.words import copy_words
from spacy_sdp.files import corpus_files
from spacy_sdp.graphs import formats
from spacy_sdp.graphs.retokenization import retokenize
from spacy_sdp.ml.transformer_tensor import restore_tensor

Tokens = Literal["gold", "raw", "both"]
Kept = Literal["TAG", "POS", "MORPH", "LEMMA", "DEP"]

_FINAL_PUNCTUATION = re.compile(r"[.!?。！？]\W*$")


@registry.readers("spacy_sdp.Corpus.v1")
def make_corpus(
    path: Path | None,
    tokens: Tokens = "gold",
    keep: list[Kept] | None = None,
    limit: int = 0,
    join: int = 1,
    repeat: int = 1,
    pseudo_labelled: Path | None = None,
) -> "Corpus":
    """Read a file in any of the formats, or a folder of such files.

    tokens: "gold" gives the pipeline the corpus's words and sentences, and "raw" only its text.
        "both" is "gold", plus a copy of each Doc that the pipeline tokenizes differently, with the
        graph moved to those tokens.
    keep: the corpus's annotations that the pipeline gets as input, with "gold" tokens.
    limit: read only this many Docs; 0 reads all.
    join: make Docs of up to this many consecutive ones, to train a sentence splitter.
    repeat: how often an epoch has each Doc of `path`.
    pseudo_labelled: a further file or folder, which an epoch has once.
    """
    if path is None:
        raise SdpError("The corpus has no path. Set it, as in --paths.train train.sdp.")
    if keep and tokens != "gold":
        raise SdpError('A corpus can keep its annotations only with tokens = "gold".')
    return Corpus(Path(path), tokens, keep or [], limit, join, repeat, pseudo_labelled)


@dataclass
class Corpus:
    path: Path
    tokens: Tokens
    keep: list[Kept]
    limit: int
    join: int
    repeat: int = 1
    pseudo_labelled: Path | None = None

    def __call__(self, nlp: Language) -> Iterator[Example]:
        for _ in range(self.repeat):
            yield from self._read(nlp, self.path, self.limit)
        if self.pseudo_labelled:
            yield from self._read(nlp, self.pseudo_labelled, 0)

    def _read(self, nlp: Language, source: Path, limit: int) -> Iterator[Example]:
        paths = corpus_files(source)
        docs = (doc for path in paths for doc in formats.read_docs(path, nlp.vocab))
        for reference in _join(islice(filter(len, docs), limit or None), self.join):
            if self.tokens == "raw":
                yield Example(nlp.make_doc(reference.text), reference)
                continue
            yield self._with_gold_tokens(reference)
            if self.tokens == "both" and (moved := retokenize(reference, nlp)):
                yield self._with_gold_tokens(moved)

    def _with_gold_tokens(self, reference: Doc) -> Example:
        attrs: list[int | str] = [*self.keep, "HEAD" if "DEP" in self.keep else "SENT_START"]
        predicted = copy_words(reference.vocab, reference)
        values: Any = reference.to_array(attrs)
        return Example(restore_tensor(predicted.from_array(attrs, values), reference), reference)


def _join(docs: Iterable[Doc], size: int) -> Iterator[Doc]:
    """Nothing is joined after a heading or a fragment, which running text wouldn't show."""
    if size <= 1:
        yield from docs
        return
    group: list[Doc] = []
    for doc in docs:
        group.append(doc)
        if len(group) == size or not _FINAL_PUNCTUATION.search(doc[-4:].text):
            yield Doc.from_docs(group)
            group = []
    if group:
        yield Doc.from_docs(group)
