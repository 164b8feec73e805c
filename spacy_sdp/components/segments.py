"""Cuts Docs into the stretches that a parser takes at once."""

import warnings
from collections.abc import Iterator, Sequence

import numpy

from spacy_sdp.annotations.words import Indices
from spacy_sdp.architectures.encoding import Segment
from spacy_sdp.errors import SdpWarning


def windows(sentence: Indices, max_length: int) -> list[Indices]:
    """The sentence or, since memory grows with the square of its length, equal parts of it."""
    if len(sentence) <= max_length:
        return [sentence]
    warnings.warn(
        f"A sentence of more than {max_length} words is parsed in windows, with no edges between "
        "them. Set sentence boundaries before the parser, or raise its max_length.",
        SdpWarning,
        stacklevel=2,
    )
    return numpy.array_split(sentence, -(-len(sentence) // max_length))


def chunks(segments: Sequence[Segment], max_words: int) -> Iterator[Sequence[Segment]]:
    """Runs of segments with about `max_words` words, which bound the memory for a long Doc."""
    start = n_words = 0
    for end, segment in enumerate(segments, start=1):
        n_words += len(segment.words)
        if n_words >= max_words or end == len(segments):
            yield segments[start:end]
            start, n_words = end, 0
