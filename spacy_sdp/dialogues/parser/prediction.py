"""From a batch's word vectors to each dialogue's tree."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, groupby, pairwise
from statistics import fmean
from typing import Any

import numpy
import torch
from torch import Tensor

from spacy_sdp.core import Arc, Indices, positions_of, sentence_starts
from spacy_sdp.dialogues.edus import TurnEdus, read_edus
from spacy_sdp.dialogues.parser.batch import Batch, BatchTurn
from spacy_sdp.dialogues.parser.decoding import Draft, TurnDecoder
from spacy_sdp.dialogues.parser.network import ThreadedScorer, TreeScorer
from spacy_sdp.dialogues.parser.parse import Parse
from spacy_sdp.dialogues.parser.replies.chats import read_chats
from spacy_sdp.dialogues.parser.replies.decoding import choose_replies
from spacy_sdp.dialogues.parser.trees import best_links
from spacy_sdp.dialogues.schemes import NEW_THREAD
from spacy_sdp.dialogues.transformation import REPLY_LABELS, ROOT, TurnTree, link_label
from spacy_sdp.dialogues.turns import turn_words
from spacy_sdp.dialogues.view import Confidence
from spacy_sdp.ml.layers.embedding import FixedVectors
from spacy_sdp.ml.layers.losses import Floats

Links = Iterator[tuple[BatchTurn, Arc]]  # by rows, each with the unit that it ends in


@dataclass(frozen=True)
class Predictor:
    scorer: TreeScorer
    labels: Sequence[str]
    discourse_labels: Sequence[str]
    signal_names: Sequence[str]  # those that the link scorer was trained on
    transform: Callable[[TurnTree], None] | None
    keep_edus: bool
    learned_links: bool
    default_label: str
    reply_labels: Sequence[str]
    vectors: FixedVectors | None = None

    @torch.no_grad()
    def __call__(self, batch: Batch, words: Tensor) -> list[Parse]:
        stored = [read_edus(doc, turn_words(doc)) for doc in batch.docs]
        edus = [stored[turn.doc][turn.number] for turn in batch.turns]
        drafts = list(self._drafts(batch, words, edus))
        signals = batch.signal_scores(self.signal_names, words.device)
        score_labels = partial(self._score_labels, self.scorer.with_signals(words, signals))
        TurnDecoder(self.labels, self.discourse_labels, score_labels, self.transform)(drafts)

        parses = [Parse() for _ in batch.docs]
        roots: list[Arc] = []
        for (doc, number), group in groupby(batch.turns, key=lambda unit: (unit.doc, unit.number)):
            units = [[drafts[i] for i in unit.segments] for unit in group]
            old = stored[doc][number]
            roots += _add_turn(parses[doc], batch, number, units, old, self.default_label)
        if not self.learned_links:
            links = self._rule_links(batch, roots)
        elif isinstance(self.scorer, ThreadedScorer):
            links = chain(
                self._sentence_links(batch, words, signals, roots),
                self._replies(self.scorer, batch, words, roots, drafts),
            )
        else:
            links = self._learned_links(batch, words, signals, roots)
        for turn, arc in links:
            parses[turn.doc].arcs.append(_to_tokens(arc, batch))
        return parses

    def _drafts(self, batch: Batch, words: Tensor, edus: list[TurnEdus | None]) -> Iterator[Draft]:
        lengths = batch.lengths
        scores = {}
        for indices, _, padded in self.scorer.arcs(words, lengths):
            for i, each in zip(indices, padded.numpy(force=True), strict=True):
                scores[i] = each[: lengths[i] + 1, : lengths[i]]
        sentences = [set(sentence_starts(doc)) for doc in batch.docs]
        odds = None
        if isinstance(self.scorer, ThreadedScorer):
            odds = self.scorer.starts(words).numpy(force=True)
        for turn, old in zip(batch.turns, edus, strict=True):
            doc, row = batch.docs[turn.doc], turn.rows.start
            old_starts = _given_starts(batch, turn, old.starts) if old else set()
            is_fixed = old is not None and (old.given or self.keep_edus)
            for index in turn.segments:
                tokens = batch.segments[index].words
                starts = positions_of(old_starts, tokens)
                forms = [doc[token].text for token in tokens.tolist()]
                tree = TurnTree(forms, [], [], starts, batch.signals[row : row + len(tokens)])
                cuts = starts if is_fixed else positions_of(sentences[turn.doc], tokens)
                own_odds = None if odds is None else odds[row : row + len(tokens)]
                yield Draft(tree, row, scores[index], cuts, is_fixed, own_odds)
                row += len(tokens)

    def _score_labels(self, words: Tensor, pairs: list[tuple[int, int]]) -> Floats:
        return self.scorer.labels(words, torch.tensor(pairs, device=words.device)).numpy(force=True)

    def _learned_links(
        self, batch: Batch, words: Tensor, signals: Tensor, roots: list[Arc]
    ) -> Links:
        rows = [root.dependent for root in roots]
        is_threaded = isinstance(self.scorer, ThreadedScorer)
        units = batch.link_inputs(rows, words.device, within_turns=is_threaded)
        turns, heads, scores, labels = (
            t.numpy(force=True) for t in self.scorer.links(words, signals, units)
        )
        only_replies = (*REPLY_LABELS, NEW_THREAD) if is_threaded else ()
        allowed = [n in self.discourse_labels and n not in only_replies for n in self.labels]
        for best in _choose_links(batch, turns, heads, scores):
            turn, head, row = batch.turns[turns[best]], int(heads[best]), rows[turns[best]]
            if head != row:
                label = self.labels[int(numpy.where(allowed, labels[best], -numpy.inf).argmax())]
                yield turn, Arc(head, row, label, float(numpy.exp(scores[best])))

    def _sentence_links(
        self, batch: Batch, words: Tensor, signals: Tensor, roots: list[Arc]
    ) -> Links:
        """Those of each turn's later sentences."""
        if any(turn.offset for turn in batch.turns):
            if self.scorer.links:
                yield from self._learned_links(batch, words, signals, roots)
            else:
                yield from (link for link in self._rule_links(batch, roots) if link[0].offset)

    def _replies(
        self,
        scorer: ThreadedScorer,
        batch: Batch,
        words: Tensor,
        roots: list[Arc],
        drafts: list[Draft],
    ) -> Links:
        chats = read_chats(batch, self.vectors, scorer.replies.window, words.device)
        is_root = words.new_zeros(len(words))
        is_root[[root.dependent for root in roots]] = 1
        edu_heads = [
            draft.first_row + word
            for draft in drafts
            for word, label in enumerate(draft.tree.labels)
            if label == ROOT or label in self.discourse_labels
        ]
        found = scorer.replies(words, is_root, chats)
        firsts = [roots[units.start].dependent for units in chats.units]
        relations = self.discourse_labels
        for turn, arc in choose_replies(found, chats, firsts, edu_heads, self.labels, relations):
            yield batch.turns[chats.units[turn].start], arc

    def _rule_links(self, batch: Batch, roots: list[Arc]) -> Links:
        """Each root hangs from the one before, unless the input names another turn. The score is
        the probability that both are roots."""
        units = list(zip(batch.turns, roots, strict=True))
        by_turn = {(turn.doc, turn.number): (turn, root) for turn, root in reversed(units)}
        for before, (turn, root) in pairwise(units):
            if turn.position:
                is_given = turn.given_head not in (None, turn.number)
                earlier, head = by_turn[turn.doc, turn.given_head or 0] if is_given else before
                same_speaker = turn.speaker is not None and turn.speaker == earlier.speaker
                same_speaker |= turn.number == earlier.number
                signals = [batch.signals[row] for row in earlier.rows]
                labels: Any = {"default": self.default_label, "replies": self.reply_labels}
                label = link_label(signals, same_speaker=same_speaker, **labels)
                yield turn, Arc(head.dependent, root.dependent, label, head.score * root.score)


def _given_starts(batch: Batch, unit: BatchTurn, starts: list[int]) -> set[int]:
    """The tokens of a unit at which its turn's EDUs start."""
    first, last = (bisect_left(starts, unit.offset + n) for n in (0, len(unit.rows)))
    return {batch.tokens[unit.rows[start - unit.offset]] for start in starts[first:last]}


def _choose_links(batch: Batch, turns: Indices, heads: Indices, scores: Floats) -> Iterator[int]:
    """The candidates that make each dialogue a tree."""
    sources = numpy.searchsorted([turn.rows.start for turn in batch.turns], heads, "right") - 1
    if (sources < turns).all():  # links that only go back have no cycles
        bounds = pairwise(turns.searchsorted(range(len(batch.turns) + 1)).tolist())
        yield from (start + int(scores[start:end].argmax()) for start, end in bounds if start < end)
        return
    firsts = [number for number, turn in enumerate(batch.turns) if not turn.position]
    bounds = pairwise(turns.searchsorted([*firsts, len(batch.turns)]).tolist())
    for first, (start, end) in zip(firsts, bounds, strict=True):
        links = best_links(turns[start:end] - first, sources[start:end] - first, scores[start:end])
        yield from (start + link for link in links)


def _add_turn(
    parse: Parse,
    batch: Batch,
    number: int,
    units: list[list[Draft]],
    old: TurnEdus | None,
    default_label: str,
) -> list[Arc]:
    """Add a turn to a parse, and return the arc of each unit's root, from which its later windows
    hang."""
    arcs: list[Arc] = []
    roots = []
    for unit in units:
        own = [arc for draft in unit for arc in _arcs(draft)]
        roots.append(root := next(arc for arc in own if arc.head < 0))
        parse.turn_roots.append(batch.tokens[root.dependent])
        for arc in own:
            if arc is not root:
                joined = Arc(root.dependent, arc.dependent, default_label, 0.0)
                parse.arcs.append(_to_tokens(joined if arc.head < 0 else arc, batch))
        arcs += own
    drafts = [draft for unit in units for draft in unit]
    parse.confidences[number] = Confidence(
        round(fmean(arc.score for arc in arcs), 4),
        round(fmean(score for draft in drafts for score in draft.label_scores), 4),
    )

    first = drafts[0].first_row
    starts = [draft.first_row + start for draft in drafts for start in draft.tree.edus]
    parse.edus[number] = old if old and old.given else TurnEdus([s - first for s in starts])
    # Unless the detector is at hand to read it, an EDU has the signal of its head word.
    for start, end in pairwise([*starts, first + len(arcs)]):
        head_word = next(a for a in arcs[start - first : end - first] if not start <= a.head < end)
        if scores := batch.signals[head_word.dependent]:
            parse.signals.setdefault(number, []).append((start - first, scores))
    return roots


def _arcs(draft: Draft) -> Iterator[Arc]:
    """By row. The root's head is -1."""
    columns = zip(draft.heads, draft.tree.labels, draft.arc_scores, strict=True)
    for row, (head, label, score) in enumerate(columns, draft.first_row):
        yield Arc(-1 if head < 0 else draft.first_row + head, row, label, score)


def _to_tokens(arc: Arc, batch: Batch) -> Arc:
    # Rounding hides the last bits, which depend on what else is in the batch.
    return Arc(batch.tokens[arc.head], batch.tokens[arc.dependent], arc.label, round(arc.score, 4))
