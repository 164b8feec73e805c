"""The tree inside each turn, decoded so that it agrees with the turn's EDUs.

They agree if each EDU has one word whose head is outside it, and just those words have discourse
labels.
"""

from bisect import bisect_right
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

import numpy

from spacy_sdp.dialogues.parser.trees import best_tree, best_tree_of_units
from spacy_sdp.dialogues.records import edu_starts
from spacy_sdp.dialogues.transformation import ROOT, TurnTree
from spacy_sdp.ml.layers.losses import Floats

_TREE_VOTE = 0.5  # what the best tree adds to the logit of an EDU's start, or takes from it


@dataclass
class Draft:
    """A turn, or a window of a long one, on its way to a tree."""

    tree: TurnTree
    first_row: int
    scores: Floats  # (head node, word): log-probabilities
    cuts: list[int]  # words that must start an EDU
    only_cuts: bool  # whether no other word may
    start_odds: Floats | None = None  # each word's logit of starting an EDU
    heads: list[int] = field(default_factory=list)
    label_scores: list[float] = field(default_factory=list)

    @property
    def arc_scores(self) -> list[float]:
        words = numpy.arange(len(self.heads))
        return numpy.exp(self.scores[numpy.array(self.heads) + 1, words]).tolist()


@dataclass(frozen=True)
class TurnDecoder:
    labels: Sequence[str]
    discourse_labels: Collection[str]
    score_labels: Callable[[list[tuple[int, int]]], Floats]  # rows of (head, dependent)
    transform: Callable[[TurnTree], None] | None

    def __call__(self, drafts: Sequence[Draft]) -> None:
        """Give each draft its heads, labels and final EDUs."""
        for draft in drafts:
            draft.heads = best_tree(draft.scores)
            draft.tree.labels = [ROOT] * len(draft.heads)
            draft.label_scores = [1.0] * len(draft.heads)
        self._label([(draft, word, None) for draft in drafts for word in range(len(draft.heads))])
        self._label([arc for draft in drafts for arc in self._reconcile(draft)])

    def _reconcile(self, draft: Draft) -> list[tuple[Draft, int, bool | None]]:
        """Settle the EDUs and the heads, and return the arcs that need a new label."""
        tree, scores = draft.tree, draft.scores
        if self.transform:
            tree.heads = list(draft.heads)
            self.transform(tree)
            draft.heads = [head for head in tree.heads if head is not None]
            scores = scores.copy()
            scores[numpy.array(draft.heads) + 1, numpy.arange(len(draft.heads))] = 0
        old_heads = draft.heads
        discourse_labels = {*self.discourse_labels, *(tree.signals[0] if self.transform else ())}
        syntax_heads = [
            -1 if label in discourse_labels else head
            for head, label in zip(old_heads, tree.labels, strict=True)
        ]
        pieces = edu_starts(syntax_heads)
        roots = [word for word, head in enumerate(syntax_heads) if head < 0]
        # A piece that is cut off from its subtree's root joins the EDU before it.
        starts = [pieces[bisect_right(pieces, root) - 1] for root in roots[1:]]
        if draft.start_odds is not None and not self.transform:
            votes = numpy.full(len(old_heads), -_TREE_VOTE)
            votes[starts] = _TREE_VOTE
            starts = numpy.flatnonzero(draft.start_odds + votes > 0).tolist()
        tree.edus = sorted({0, *draft.cuts, *([] if draft.only_cuts else starts)})
        if tree.edus == pieces and len(pieces) == len(roots):
            return []
        draft.heads = best_tree_of_units(scores, tree.edus)
        arcs: list[tuple[Draft, int, bool | None]] = []
        for word, head in enumerate(draft.heads):
            leaves_edu = bisect_right(tree.edus, word) != bisect_right(tree.edus, head)
            if head != old_heads[word] or leaves_edu != (syntax_heads[word] < 0):
                arcs.append((draft, word, leaves_edu))
        return arcs

    def _label(self, arcs: Sequence[tuple[Draft, int, bool | None]]) -> None:
        """Label arcs, each of which must be a discourse arc, must not, or may be either."""
        for draft, word, _ in arcs:
            draft.tree.labels[word], draft.label_scores[word] = ROOT, 1.0
        arcs = [(draft, word, kind) for draft, word, kind in arcs if draft.heads[word] >= 0]
        if not arcs:
            return
        scores = self.score_labels(
            [(d.first_row + d.heads[w], d.first_row + w) for d, w, _ in arcs]
        )
        is_discourse = numpy.array([label in self.discourse_labels for label in self.labels])
        allowed = {None: numpy.ones_like(is_discourse), True: is_discourse, False: ~is_discourse}
        best = numpy.where([allowed[kind] for *_, kind in arcs], scores, -numpy.inf).argmax(axis=1)
        probabilities = numpy.exp(scores[numpy.arange(len(arcs)), best]).tolist()
        for (draft, word, _), label, score in zip(arcs, best.tolist(), probabilities, strict=True):
            draft.tree.labels[word], draft.label_scores[word] = self.labels[label], score
