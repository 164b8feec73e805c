"""The words of a Doc, by sentence. A whitespace token is not a word."""

from collections.abc import Iterable

import numpy
from numpy.typing import NDArray
from spacy.tokens import Doc

Indices = NDArray[numpy.int64]


def sentence_words(doc: Doc, joined: Iterable[tuple[int, int]] = ()) -> list[Indices]:
    """The token indices of each sentence's words. A Doc without boundaries is one sentence.

    No sentence ends between the two tokens of a `joined` pair.
    """
    is_space, sent_start = doc.to_array(["IS_SPACE", "SENT_START"]).reshape(-1, 2).T
    if not doc.vocab.lang:  # a bare Vocab computes no lexical attributes
        is_space = numpy.array([token.text.isspace() for token in doc])
    starts = sent_start == 1
    for pair in joined:
        starts[min(pair) + 1 : max(pair) + 1] = False
    words = numpy.flatnonzero(is_space == 0)
    if not len(words):
        return []
    return numpy.split(words, numpy.flatnonzero(numpy.diff(starts.cumsum()[words])) + 1)
