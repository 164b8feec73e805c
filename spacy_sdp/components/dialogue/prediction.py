"""From a batch's word vectors to each dialogue's tree."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from statistics import fmean

import numpy
import torch
from torch import Tensor

from spacy_sdp.annotations import Arc
from spacy_sdp.annotations.dialogue.edus import TurnEdus, read_edus
from spacy_sdp.annotations.dialogue.tree import Confidence
from spacy_sdp.annotations.dialogue.turns import turn_words
from spacy_sdp.annotations.words import sentence_starts
from spacy_sdp.components.dialogue.batch import Batch, BatchTurn
from spacy_sdp.components.dialogue.decoding import Draft, TurnDecoder
from spacy_sdp.components.dialogue.edu_segmenter import positions_of
from spacy_sdp.components.dialogue.lexicon import DEFAULT_SIGNAL
from spacy_sdp.components.dialogue.parse import Parse
from spacy_sdp.components.dialogue.transformation import TurnTree, link_label
from spacy_sdp.nn.losses import Floats
from spacy_sdp.nn.tree_scorer import TreeScorer


@dataclass(frozen=True)
class Predictor:
    scorer: TreeScorer
    labels: Sequence[str]
    discourse_labels: Sequence[str]
    transform: Callable[[TurnTree], None] | None
    keep_edus: bool
    learned_links: bool

    @torch.no_grad()
    def __call__(self, batch: Batch, words: Tensor) -> list[Parse]:
        stored = [read_edus(doc, turn_words(doc)) for doc in batch.docs]
        edus = [stored[turn.doc][turn.number] for turn in batch.turns]
        drafts = list(self._drafts(batch, words, edus))
        score_labels = partial(self._score_labels, words)
        TurnDecoder(self.labels, self.discourse_labels, score_labels, self.transform)(drafts)

        parses = [Parse() for _ in batch.docs]
        roots = [
            _add_turn(parses[turn.doc], batch, turn, [drafts[i] for i in turn.segments], old)
            for turn, old in zip(batch.turns, edus, strict=True)
        ]
        find_links = self._learned_links if self.learned_links else self._rule_links
        for turn, arc in find_links(batch, words, roots):
            parses[turn.doc].arcs.append(_to_tokens(arc, batch))
        return parses

    def _drafts(self, batch: Batch, words: Tensor, edus: list[TurnEdus | None]) -> Iterator[Draft]:
        lengths = batch.lengths
        scores = {}
        for indices, _, padded in self.scorer.arcs(words, lengths):
            for i, each in zip(indices, padded.numpy(force=True), strict=True):
                scores[i] = each[: lengths[i] + 1, : lengths[i]]
        sentences = [set(sentence_starts(doc)) for doc in batch.docs]
        for turn, old in zip(batch.turns, edus, strict=True):
            doc, row = batch.docs[turn.doc], turn.rows.start
            old_starts = {batch.tokens[row + start] for start in old.starts} if old else set()
            is_fixed = old is not None and (old.given or self.keep_edus)
            for index in turn.segments:
                tokens = batch.segments[index].words
                starts = positions_of(old_starts, tokens)
                forms = [doc[token].text for token in tokens.tolist()]
                tree = TurnTree(forms, [], [], starts, batch.signals[row : row + len(tokens)])
                cuts = starts if is_fixed else positions_of(sentences[turn.doc], tokens)
                yield Draft(tree, row, scores[index], cuts, is_fixed)
                row += len(tokens)

    def _score_labels(self, words: Tensor, pairs: list[tuple[int, int]]) -> Floats:
        return self.scorer.labels(words, torch.tensor(pairs, device=words.device)).numpy(force=True)

    def _learned_links(
        self, batch: Batch, words: Tensor, roots: list[Arc]
    ) -> Iterator[tuple[BatchTurn, Arc]]:
        rows = [root.dependent for root in roots]
        inputs = batch.link_inputs(rows, self.discourse_labels, words.device)
        turns, heads, scores, labels = (
            t.numpy(force=True) for t in self.scorer.links(words, *inputs)
        )
        allowed = [label in self.discourse_labels for label in self.labels]
        bounds = turns.searchsorted(range(len(rows) + 1)).tolist()
        for turn, row, (start, end) in zip(batch.turns, rows, pairwise(bounds), strict=True):
            if start < end:
                best = start + int(scores[start:end].argmax())
                label = self.labels[int(numpy.where(allowed, labels[best], -numpy.inf).argmax())]
                yield turn, Arc(int(heads[best]), row, label, float(numpy.exp(scores[best])))

    def _rule_links(
        self, batch: Batch, words: Tensor, roots: list[Arc]
    ) -> Iterator[tuple[BatchTurn, Arc]]:
        """Each root hangs from the one before. The score is the probability that both are roots."""
        for (earlier, head), (turn, root) in pairwise(zip(batch.turns, roots, strict=True)):
            if turn.position:
                same_speaker = turn.speaker is not None and turn.speaker == earlier.speaker
                signals = [batch.signals[row] for row in earlier.rows]
                label = link_label(signals, same_speaker=same_speaker)
                yield turn, Arc(head.dependent, root.dependent, label, head.score * root.score)


def _add_turn(
    parse: Parse, batch: Batch, turn: BatchTurn, drafts: list[Draft], old: TurnEdus | None
) -> Arc:
    """Add a turn to a parse, and return the arc of its root. Later windows hang from that root."""
    arcs = [
        Arc(-1 if head < 0 else draft.first_row + head, row, label, score)
        for draft in drafts
        for row, (head, label, score) in enumerate(
            zip(draft.heads, draft.tree.labels, draft.arc_scores, strict=True), draft.first_row
        )
    ]
    root = next(arc for arc in arcs if arc.head < 0)
    parse.turn_roots.append(batch.tokens[root.dependent])
    for arc in arcs:
        if arc is not root:
            joined = (
                Arc(root.dependent, arc.dependent, DEFAULT_SIGNAL, 0.0) if arc.head < 0 else arc
            )
            parse.arcs.append(_to_tokens(joined, batch))
    parse.confidences[turn.number] = Confidence(
        round(fmean(arc.score for arc in arcs), 4),
        round(fmean(score for draft in drafts for score in draft.label_scores), 4),
    )

    first = turn.rows.start
    starts = [draft.first_row + start for draft in drafts for start in draft.tree.edus]
    is_given = old is not None and old.given
    parse.edus[turn.number] = old if old and is_given else TurnEdus([s - first for s in starts])
    # Unless the detector is at hand to read it, an EDU has the signal of its head word.
    for start, end in pairwise([*starts, turn.rows.stop]):
        head_word = next(a for a in arcs[start - first : end - first] if not start <= a.head < end)
        if scores := batch.signals[head_word.dependent]:
            parse.signals.setdefault(turn.number, []).append((start - first, scores))
    return root


def _to_tokens(arc: Arc, batch: Batch) -> Arc:
    # Rounding hides the last bits, which depend on what else is in the batch.
    return Arc(batch.tokens[arc.head], batch.tokens[arc.dependent], arc.label, round(arc.score, 4))
