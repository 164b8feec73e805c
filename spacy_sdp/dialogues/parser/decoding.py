"""The tree inside each turn, decoded so that it agrees with the turn's EDUs.

They agree if each EDU has one word whose head is outside it, and just those words have discourse
labels.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy

from spacy_sdp.core import Indices, sentence_starts
from spacy_sdp.dialogues.edus import TurnEdus
from spacy_sdp.dialogues.parser.batch import Batch
from spacy_sdp.dialogues.parser.forest import Forest, Mask
from spacy_sdp.dialogues.parser.scores import TurnScores
from spacy_sdp.dialogues.transformation import ROOT, TurnTree

_TREE_VOTE = 0.5  # what the best tree adds to the logit of an EDU's start, or takes from it


class _Cuts(NamedTuple):
    """What is known of the EDUs before parsing, by row."""

    stored: Mask  # the starts of segments, and of the Doc's EDUs
    required: Mask  # words that must start an EDU
    is_fixed: Mask  # whether no other word may


@dataclass(frozen=True)
class TurnDecoder:
    labels: Sequence[str]
    discourse_labels: Collection[str]
    transform: Callable[[TurnTree], None] | None
    keep_edus: bool

    def __call__(
        self, batch: Batch, scores: TurnScores, edus: list[list[TurnEdus | None]]
    ) -> tuple[Forest, Mask]:
        """The labelled trees, and the rows that start their EDUs. `edus` has each Doc's own."""
        forest, cuts = Forest(scores.arcs), self._read_cuts(batch, edus)
        self._label(forest, scores, forest.rows, fit_edus=False)
        if self.transform:
            self._transform(self.transform, forest, batch, cuts.stored)
        starts = forest.labelled_starts()
        if scores.start_odds is not None and not self.transform:
            starts = scores.start_odds + numpy.where(starts, _TREE_VOTE, -_TREE_VOTE) > 0
        starts = cuts.required | (starts & ~cuts.is_fixed)
        changed = forest.fit_edus(starts, keep_arcs=bool(self.transform))
        self._label(forest, scores, changed, fit_edus=True)
        return forest, starts

    def _read_cuts(self, batch: Batch, edus: list[list[TurnEdus | None]]) -> _Cuts:
        sentences = [set(sentence_starts(doc)) for doc in batch.docs]
        starts, in_sentences, fixed = [], [], []
        for unit in batch.turns:
            old, rows = edus[unit.doc][unit.number], unit.rows
            if old and not unit.offset:
                starts += [rows.start + start for start in old.starts]
            in_sentences += [batch.tokens[row] in sentences[unit.doc] for row in rows]
            fixed += [old is not None and (old.given or self.keep_edus)] * len(rows)
        is_sentence, is_fixed = numpy.array(in_sentences), numpy.array(fixed)
        stored = numpy.zeros_like(is_fixed)
        firsts = numpy.cumsum([0, *batch.lengths[:-1]])
        stored[starts] = stored[firsts] = is_sentence[firsts] = True
        return _Cuts(stored, numpy.where(is_fixed, stored, is_sentence), is_fixed)

    def _transform(
        self, transform: Callable[[TurnTree], None], forest: Forest, batch: Batch, starts: Mask
    ) -> None:
        for segment, (doc, tokens) in enumerate(batch.segments):
            rows = forest.segments[segment]
            tree = TurnTree(
                [batch.docs[doc][token].text for token in tokens.tolist()],
                [*forest.get_heads(segment)],
                forest.labels[rows].tolist(),
                numpy.flatnonzero(starts[rows]).tolist(),
                batch.signals[rows],
            )
            transform(tree)
            forest.set_heads(segment, [head for head in tree.heads if head is not None])
            relations = {*self.discourse_labels, *tree.signals[0]}
            forest.labels[rows] = tree.labels
            forest.heads_edu[rows] = [label in relations for label in tree.labels]
        forest.heads_edu |= forest.is_root

    def _label(self, forest: Forest, found: TurnScores, rows: Indices, *, fit_edus: bool) -> None:
        """Label the arcs to some rows. Those tell which words head EDUs, or else must fit that."""
        forest.labels[rows], forest.label_scores[rows] = ROOT, 1.0
        if not len(rows := rows[forest.heads[rows] != rows]):
            return
        scores = found.labels(forest.heads[rows], rows)
        is_discourse = numpy.array([label in self.discourse_labels for label in self.labels])
        if fit_edus:
            is_allowed = is_discourse == forest.heads_edu[rows, None]
            best = numpy.where(is_allowed, scores, -numpy.inf).argmax(axis=1)
        else:
            best = scores.argmax(axis=1)
            forest.heads_edu[rows] = is_discourse[best]
        forest.labels[rows] = numpy.array(self.labels, object)[best]
        forest.label_scores[rows] = numpy.exp(scores[numpy.arange(len(rows)), best])
