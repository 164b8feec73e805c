"""The trees of all a batch's segments, as arrays with an item for each row.

Most segments need no search, since each word's best head already gives a tree.
"""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

import numpy
from numpy.typing import NDArray
from torch import Tensor

from spacy_sdp.core import Indices
from spacy_sdp.dialogues.parser.trees import best_tree, best_tree_of_units
from spacy_sdp.dialogues.transformation import ROOT
from spacy_sdp.ml.layers.losses import Floats

Mask = NDArray[numpy.bool_]


class Forest:
    """Starts as the best tree of each segment, without labels. A root is its own head.

    arcs: the batches of `TreeScorer.arcs`.
    """

    def __init__(
        self, lengths: list[int], arcs: Iterable[tuple[list[int], Tensor, Tensor]]
    ) -> None:
        self.segments = [slice(*pair) for pair in pairwise(accumulate(lengths, initial=0))]
        self.segment_of = numpy.arange(len(lengths)).repeat(lengths)
        self.rows = numpy.arange(sum(lengths))
        self.heads = self.rows.copy()
        self.labels = numpy.array([ROOT], object).repeat(len(self.rows))
        self.arc_scores, self.label_scores = numpy.ones((2, len(self.rows)))
        self.heads_edu = numpy.ones(len(self.rows), bool)  # a root, or has a discourse label
        self._n_doublings = max(lengths).bit_length()
        self._padded: dict[int, Floats] = {}
        for indices, places, scores in arcs:
            self._padded.update(zip(indices, scores.numpy(force=True), strict=True))
            rows, best, nodes = (each.numpy(force=True) for each in (places, *scores.max(dim=1)))
            is_word = rows >= 0
            heads = numpy.where(nodes > 0, rows[:, :1] + nodes - 1, rows)
            self.heads[rows[is_word]] = heads[is_word]
            self.arc_scores[rows[is_word]] = numpy.exp(best[is_word])
        is_root = self.is_root
        in_cycle = ~is_root[self._tops(self.heads)]
        n_roots = numpy.bincount(self.segment_of, is_root)
        for segment in self._segments_with(in_cycle | (n_roots != 1)[self.segment_of]):
            self.set_heads(segment, best_tree(self._scores(segment)))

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
        scores = self._padded[segment][[head + 1 for head in heads], self.rows[: len(heads)]]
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
            scores = self._scores(segment).copy()
            if keep_arcs:
                scores[numpy.add(self.get_heads(segment), 1), self.rows[: scores.shape[1]]] = 0
            (cuts,) = starts[self.segments[segment]].nonzero()
            self.set_heads(segment, best_tree_of_units(scores, cuts.tolist()))
        self.heads_edu = self.is_root | (edu_of[self.heads] != edu_of)
        return numpy.flatnonzero((self.heads != old_heads) | (self.heads_edu != was_head))

    def _scores(self, segment: int) -> Floats:
        own = self.segments[segment]
        return self._padded[segment][: own.stop - own.start + 1, : own.stop - own.start]

    def _segments_with(self, rows: Mask) -> list[int]:
        return numpy.unique(self.segment_of[rows]).tolist()

    def _tops(self, heads: Indices) -> Indices:
        """Each row's highest ancestor, or one in the cycle above it."""
        for _ in range(self._n_doublings):
            heads = heads[heads]
        return heads
