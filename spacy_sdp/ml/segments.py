"""Cuts Docs into the stretches that a parser takes at once."""

import warnings
from collections.abc import Iterator, Sequence
from typing import TypeVar

import numpy
from spacy.tokens import Doc

from spacy_sdp.core.errors import SdpWarning
from spacy_sdp.core.words import Indices
from spacy_sdp.ml.encoders.encoding import Segment

Item = TypeVar("Item", Doc, Segment)

_CHUNK_WORDS = 10_000
_CONSEQUENCES = {
    "sentence": "with no edges between them. Set sentence boundaries before the parser, or raise",
    "turn": "whose roots all hang from the first one's. Split the turn, or raise",
    "turn's sentence": "whose roots all hang from the first one's. Split the sentence, or raise",
}


def windows(sentence: Indices, max_length: int, unit: str = "sentence") -> list[Indices]:
    """The sentence or, since memory grows with the square of its length, equal parts of it."""
    if len(sentence) <= max_length:
        return [sentence]
    warnings.warn(
        f"A {unit} of more than {max_length} words is parsed in windows, {_CONSEQUENCES[unit]} "
        "the parser's max_length.",
        SdpWarning,
        stacklevel=2,
    )
    return numpy.array_split(sentence, -(-len(sentence) // max_length))


def chunks(items: Sequence[Item], size: int = _CHUNK_WORDS) -> Iterator[Sequence[Item]]:
    """Runs of Docs or segments with a bounded number of words, which bounds the memory."""
    start = n_words = 0
    for end, item in enumerate(items, start=1):
        n_words += len(item.words if isinstance(item, Segment) else item)
        if n_words >= size or end == len(items):
            yield items[start:end]
            start, n_words = end, 0
