"""The trees of all a batch's segments, as arrays with an item for each row.

Most segments need no search, since each word's best head already gives a tree.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy
from numpy.typing import NDArray

from spacy_sdp.core import Indices
from spacy_sdp.dialogues.parser.trees import best_tree, best_tree_of_units
from spacy_sdp.dialogues.transformation import ROOT
from spacy_sdp.ml.layers.losses import Floats

Mask = NDArray[numpy.bool_]


class Forest:
    """Starts as the best tree of each segment, without labels. A root is its own head.

    arcs: each segment's log-probabilities, (head node, word).
    """

    def __init__(self, arcs: Sequence[Floats]) -> None:
        lengths = [len(scores) - 1 for scores in arcs]
        self.segments = [slice(*pair) for pair in pairwise(accumulate(lengths, initial=0))]
        self.segment_of = numpy.arange(len(lengths)).repeat(lengths)
        self.rows = numpy.arange(sum(lengths))
        self.labels = numpy.array([ROOT], object).repeat(len(self.rows))
        self.label_scores = numpy.ones(len(self.rows))
        self.heads_edu = numpy.ones(len(self.rows), bool)  # a root, or has a discourse label
        self._arcs, self._n_doublings = arcs, max(lengths).bit_length()

        flat = numpy.concatenate([scores.T for scores in arcs], axis=None)
        nodes, best = _first_maxima(flat, numpy.repeat(lengths, lengths) + 1)
        firsts = self.segment_of.searchsorted(self.segment_of)
        self.heads = numpy.where(nodes > 0, firsts + nodes - 1, self.rows)
        self.arc_scores = numpy.exp(best).astype(float)
        is_root = self.is_root
        in_cycle = ~is_root[self._tops(self.heads)]
        n_roots = numpy.bincount(self.segment_of, is_root)
        for segment in self._segments_with(in_cycle | (n_roots != 1)[self.segment_of]):
            self.set_heads(segment, best_tree(arcs[segment]))

    @property
    def is_root(self) -> Mask:
        return self.heads == self.rows

    def get_heads(self, segment: int) -> list[int]:
        """Counted within the segment, with -1 for its root."""
        own = self.segments[segment]
        heads = enumerate((self.heads[own] - own.start).tolist())
        return [-1 if head == word else head for word, head in heads]

    def set_heads(self, segment: int, heads: Sequence[int]) -> None:
        own = self.segments[segment]
        self.heads[own] = [own.start + (h if h >= 0 else word) for word, h in enumerate(heads)]
        scores = self._arcs[segment][[head + 1 for head in heads], self.rows[: len(heads)]]
        self.arc_scores[own] = numpy.exp(scores)

    def labelled_starts(self) -> Mask:
        """Where the labels have a segment's later EDUs start.

        A piece that is cut off from its subtree's root joins the EDU before it.
        """
        tops = self._tops(numpy.where(self.heads_edu, self.rows, self.heads))
        pieces = numpy.maximum.accumulate(self.rows * (tops != numpy.roll(tops, 1)))
        roots = numpy.flatnonzero(self.heads_edu)
        starts = numpy.zeros_like(self.heads_edu)
        starts[pieces[roots[1:][numpy.diff(self.segment_of[roots]) == 0]]] = True
        return starts

    def fit_edus(self, starts: Mask, *, keep_arcs: bool) -> Indices:
        """Give each EDU one word whose head is outside it, and return the rows to label again.

        keep_arcs: whether the present arcs count as certain.
        """
        edu_of = starts.cumsum() - 1
        old_heads, was_head = self.heads.copy(), self.heads_edu
        n_heads = numpy.bincount(edu_of, self.is_root | (edu_of[self.heads] != edu_of))
        for segment in self._segments_with(n_heads[edu_of] != 1):
            scores = self._arcs[segment].copy()
            if keep_arcs:
                scores[numpy.add(self.get_heads(segment), 1), self.rows[: scores.shape[1]]] = 0
            (cuts,) = starts[self.segments[segment]].nonzero()
            self.set_heads(segment, best_tree_of_units(scores, cuts.tolist()))
        self.heads_edu = self.is_root | (edu_of[self.heads] != edu_of)
        return numpy.flatnonzero((self.heads != old_heads) | (self.heads_edu != was_head))

    def _segments_with(self, rows: Mask) -> list[int]:
        return numpy.unique(self.segment_of[rows]).tolist()

    def _tops(self, heads: Indices) -> Indices:
        """Each row's highest ancestor, or one in the cycle above it."""
        for _ in range(self._n_doublings):
            heads = heads[heads]
        return heads


def _first_maxima(values: Floats, sizes: Indices) -> tuple[Indices, Floats]:
    """`argmax` and `max` of consecutive runs of these sizes."""
    starts = sizes.cumsum() - sizes
    maxima = numpy.maximum.reduceat(values, starts)
    places = numpy.flatnonzero(~(values < maxima.repeat(sizes)))  # so that NaN has one too
    return places[places.searchsorted(starts)] - starts, maxima
