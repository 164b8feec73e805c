"""Each Doc's predicted graph, from the scores of its segments."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import accumulate, islice, pairwise
from typing import Any, NamedTuple

import numpy
from spacy.tokens import Doc

from spacy_sdp.core import Arc, Indices
from spacy_sdp.graphs.parser.candidates import Candidates
from spacy_sdp.graphs.parser.decoding import Decoder
from spacy_sdp.graphs.parser.word_classes import UNKNOWN
from spacy_sdp.ml.encoders.encoding import Segment
from spacy_sdp.ml.layers.batching import split_array


class _Graph(NamedTuple):
    arcs: list[Arc]
    tops: list[int]


class Parse(_Graph):
    """One Doc's predicted graph, by token index. Users' code unpacks it as a pair, so its tokens'
    classes aren't among its items. `_replace` keeps them."""

    classes: Indices | None = None  # (tokens, kinds), as `WordClasses` numbers them

    def _replace(self, **changes: Any) -> "Parse":  # type: ignore[misc]
        changed = super()._replace(**changes)
        changed.classes = self.classes
        return changed


def read_parses(
    docs: Sequence[Doc],
    segments: Iterable[Segment],
    scores: Iterable[Candidates],
    decoder: Decoder,
    labels: Sequence[str],
) -> list[Parse]:
    """`scores` go through the segments in order."""
    lengths = [len(doc) for doc in docs]
    firsts, numbers = [*accumulate(lengths, initial=0)], numpy.full((sum(lengths), 2), UNKNOWN)
    parses = [Parse([], []) for _ in docs]
    for parse, classes in zip(parses, split_array(numbers, lengths), strict=True):
        parse.classes = classes
    segments = iter(segments)
    for found in scores:
        owners, words = zip(*islice(segments, len(found.lengths)), strict=True)
        tokens, shifts = numpy.concatenate(words), numpy.array([firsts[doc] for doc in owners])
        numbers[shifts.repeat(found.lengths) + tokens] = found.classes
        (rows, chances), tops = decoder.edges(found), decoder.tops(found)
        names = map(labels.__getitem__, rows[:, 2].tolist())
        values = zip(*tokens[rows[:, :2].T].tolist(), names, chances.tolist(), strict=True)
        arcs = list(map(partial(tuple.__new__, Arc), values))  # which takes half the time of Arc()
        top_tokens, starts = tokens[tops].tolist(), [*accumulate(found.lengths, initial=0)]
        cuts = (
            pairwise(own.searchsorted(starts).tolist()) for own in (rows[:, 0], numpy.array(tops))
        )
        for doc, (first, end), (first_top, end_top) in zip(owners, *cuts, strict=True):
            parses[doc].arcs.extend(arcs[first:end])
            parses[doc].tops.extend(top_tokens[first_top:end_top])
    return parses
