"""The words of a Doc, by sentence, and making them from text. Whitespace is not a word."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc, Span, Token
from spacy.vocab import Vocab

Indices = NDArray[numpy.int64]


def space_mask(doc: Doc) -> NDArray[numpy.bool_]:
    if not doc.vocab.lang:  # a bare Vocab computes no lexical attributes
        return numpy.array([token.text.isspace() for token in doc], dtype=bool)
    return doc.to_array("IS_SPACE") != 0


def char_range(text: Doc | Span | Sequence[Token]) -> tuple[int, int]:
    return (text[0].idx, text[-1].idx + len(text[-1])) if len(text) else (0, 0)


def char_ranges(doc: Doc) -> list[list[int]]:
    """Where each token starts and ends."""
    return doc.to_array(["IDX", "LENGTH"]).cumsum(axis=1).tolist()


def copy_words(vocab: Vocab, tokens: Doc | Sequence[Token], **attrs: Any) -> Doc:
    """A Doc with only the tokens' text and spacing."""
    spaces = [bool(token.whitespace_) for token in tokens]
    return Doc(vocab, words=[token.text for token in tokens], spaces=spaces, **attrs)


def sentence_starts(doc: Doc) -> list[int]:
    return [int(words[0]) for words in sentence_words(doc)]


def positions_of(tokens: set[int], words: Indices) -> list[int]:
    """Where EDUs or sentences start in a turn: at its first word, and at each of the tokens."""
    return [n for n, token in enumerate(words.tolist()) if n == 0 or token in tokens]


def sentence_words(doc: Doc, joined: Iterable[tuple[int, int]] = ()) -> list[Indices]:
    """The token indices of each sentence's words. A Doc without boundaries is one sentence.

    No sentence ends between the two tokens of a `joined` pair.
    """
    (starts,) = (doc.to_array("SENT_START") == 1).nonzero()
    cuts = starts.tolist()
    for first, last in map(sorted, joined) if any(cuts) else []:
        del cuts[bisect_right(cuts, first) : bisect_right(cuts, last)]
    (words,) = (~space_mask(doc)).nonzero()
    bounds = [0, *words.searchsorted(cuts).tolist(), len(words)]
    return [words[start:end] for start, end in pairwise(bounds) if start < end]


_LONG_RUN = re.compile(r"(?<!\S)\S{1001,}")
_PIECE_LENGTH = 100


def tokenize(nlp: Language, text: str) -> Doc:
    """As `nlp.make_doc`, but a very long run without whitespace is cut up first.

    spaCy's tokenizer rereads a run for each mark that it takes off an end.
    """
    runs = _LONG_RUN.finditer(text) if isinstance(nlp.tokenizer, Tokenizer) else []
    cuts = [cut for run in runs for cut in range(*run.span(), _PIECE_LENGTH)[1:]]
    if not cuts:
        return nlp.make_doc(text)
    pieces = [nlp.make_doc(text[start:end]) for start, end in pairwise([0, *cuts, len(text)])]
    return Doc.from_docs(pieces, ensure_whitespace=False, attrs=["NORM"])
