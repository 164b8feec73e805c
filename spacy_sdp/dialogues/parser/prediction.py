"""From a batch to each dialogue's tree."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy
import torch
from thinc.api import Model
from torch import Tensor

from spacy_sdp.core import Arc, Indices, SdpError
from spacy_sdp.dialogues.edus import TurnEdus, read_edus
from spacy_sdp.dialogues.parser.batch import Batch
from spacy_sdp.dialogues.parser.decoding import TurnDecoder
from spacy_sdp.dialogues.parser.forest import Forest, Mask
from spacy_sdp.dialogues.parser.links import Turns
from spacy_sdp.dialogues.parser.model import fixed_vectors
from spacy_sdp.dialogues.parser.network import ThreadedScorer, TreeScorer
from spacy_sdp.dialogues.parser.parse import Parse
from spacy_sdp.dialogues.parser.replies.chats import Chats, read_chats
from spacy_sdp.dialogues.parser.replies.decoding import Edus, choose_replies
from spacy_sdp.dialogues.parser.trees import best_links
from spacy_sdp.dialogues.schemes import NEW_THREAD
from spacy_sdp.dialogues.transformation import REPLY_LABELS, TurnTree, link_label
from spacy_sdp.dialogues.view import Confidence
from spacy_sdp.ml.inference.streaming import Started
from spacy_sdp.ml.layers.losses import Floats
from spacy_sdp.ml.parser_model import get_network

_ONLY_REPLIES = (*REPLY_LABELS, NEW_THREAD)


@dataclass(frozen=True)
class Predictor:
    model: Model
    labels: Sequence[str]
    discourse_labels: Sequence[str]
    signal_names: Sequence[str]  # those that the link scorer was trained on
    transform: Callable[[TurnTree], None] | None
    keep_edus: bool
    learned_links: bool
    default_label: str
    reply_labels: Sequence[str]
    reply_temperature: float
    scoring: Callable[[Model, Batch, Tensor], Started]

    @property
    def scorer(self) -> TreeScorer:
        return get_network(self.model)

    def start(self, batch: Batch) -> Started:
        """It finishes with a Parse for each Doc."""
        if not batch.turns:
            return Started(lambda: [Parse() for _ in batch.docs])
        signals = batch.signal_scores(self.signal_names, self.scorer.root.device)
        scoring = self.scoring(self.model, batch, signals)
        sparing = _one_torch_thread if scoring.is_in_background else nullcontext

        def finish() -> list[Parse]:
            with sparing():
                return self._finish(batch, signals, scoring)

        return Started(finish, scoring.is_in_background)

    @torch.inference_mode()
    def _finish(self, batch: Batch, signals: Tensor, scoring: Started) -> list[Parse]:
        chats = self._read_chats(batch)  # while the threads are at work
        stored = list(map(read_edus, batch.docs, batch.words))
        decode = TurnDecoder(self.labels, self.discourse_labels, self.transform, self.keep_edus)
        scores = scoring.finish()
        words, (forest, starts) = scores.words, decode(batch, scores, stored)
        del scores  # the links of a long dialogue need the memory
        if numpy.isnan(forest.arc_scores).any():
            raise SdpError("The parser's scores aren't numbers. Train it at a lower learning rate.")
        parses = _describe_turns(batch, forest, starts, stored)
        tops = numpy.flatnonzero(forest.is_root).tolist()  # one for each segment
        roots = [tops[unit.segments.start] for unit in batch.turns]
        links = list(self._links(batch, words, signals, roots, forest))
        if chats:
            links += self._replies(chats, words, roots, Edus(batch, forest, starts))
        for unit, root in zip(batch.turns, roots, strict=True):
            parses[unit.doc].turn_roots.append(batch.tokens[root])
            for window in unit.segments[1:]:
                links.append(Arc(root, tops[window], self.default_label, 0.0))
        for head, row, label, score in links:
            forest.heads[row], forest.labels[row], forest.arc_scores[row] = head, label, score
        _add_arcs(parses, batch, forest)
        return parses

    def _links(
        self, batch: Batch, words: Tensor, signals: Tensor, roots: list[int], forest: Forest
    ) -> Iterator[Arc]:
        """By rows, given each unit's root. They leave out what a reply scorer finds."""
        if not self.learned_links:
            yield from self._rule_links(batch, roots, forest, within_turns=False)
        elif not isinstance(self.scorer, ThreadedScorer):
            yield from self._learned_links(words, signals, batch.link_inputs(roots, words.device))
        elif not self.scorer.links:
            yield from self._rule_links(batch, roots, forest, within_turns=True)
        else:
            sentences = batch.link_inputs(roots, words.device, within_turns=True)
            yield from self._learned_links(words, signals, sentences, *_ONLY_REPLIES)

    def _learned_links(
        self, words: Tensor, signals: Tensor, units: Turns, *excluded: str
    ) -> Iterator[Arc]:
        """With no `excluded` label. A unit that is alone, as most sentences are, isn't scored."""
        is_linked = (units.positions > 0) | (units.positions.roll(-1) > 0)
        (kept,) = is_linked.repeat_interleave(units.n_words).nonzero().T
        if not len(kept):
            return
        units = Turns(*(column[is_linked] for column in units))
        rows, roots = kept.tolist(), units.roots.tolist()
        units = units._replace(roots=torch.searchsorted(kept, units.roots))
        turns, heads, scores, labels = (
            t.numpy(force=True) for t in self.scorer.links(words[kept], signals[kept], units)
        )
        allowed = [n in self.discourse_labels and n not in excluded for n in self.labels]
        chosen = list(_choose_links(units, turns, heads, scores))
        numbers = numpy.where(allowed, labels[chosen], -numpy.inf).argmax(axis=1)
        columns = (turns[chosen], heads[chosen], numbers, numpy.exp(scores[chosen]))
        for turn, head, label, score in zip(*(each.tolist() for each in columns), strict=True):
            if rows[head] != roots[turn]:
                yield Arc(rows[head], roots[turn], self.labels[label], score)

    def _read_chats(self, batch: Batch) -> Chats | None:
        """If a reply scorer is to link the turns."""
        if not (self.learned_links and isinstance(scorer := self.scorer, ThreadedScorer)):
            return None
        device = scorer.root.device
        return read_chats(batch, fixed_vectors(self.model), scorer.replies.window, device)

    def _replies(self, chats: Chats, words: Tensor, roots: list[int], edus: Edus) -> list[Arc]:
        is_root = words.new_zeros(len(words))
        is_root[roots] = 1
        found = (
            get_network(self.model).replies(words, is_root, chats).softened(self.reply_temperature)
        )
        firsts = [roots[units.start] for units in chats.units]
        return list(choose_replies(found, chats, firsts, edus, self.labels, self.discourse_labels))

    def _rule_links(
        self, batch: Batch, roots: list[int], forest: Forest, *, within_turns: bool
    ) -> Iterator[Arc]:
        """Each root hangs from the one before, unless the input names another turn. The score is
        the probability that both are roots."""
        units = list(zip(batch.turns, roots, strict=True))
        by_turn = {(turn.doc, turn.number): (turn, root) for turn, root in reversed(units)}
        for before, (turn, root) in pairwise(units):
            if turn.offset if within_turns else turn.position:
                is_given = turn.given_head not in (None, turn.number)
                earlier, head = by_turn[turn.doc, turn.given_head or 0] if is_given else before
                same_speaker = turn.speaker is not None and turn.speaker == earlier.speaker
                same_speaker |= turn.number == earlier.number
                signals = [batch.signals[row] for row in earlier.rows]
                labels: Any = {"default": self.default_label, "replies": self.reply_labels}
                label = link_label(signals, same_speaker=same_speaker, **labels)
                yield Arc(head, root, label, forest.arc_scores[head] * forest.arc_scores[root])


@contextmanager
def _one_torch_thread() -> Iterator[None]:
    """PyTorch's threads would spin while they wait for cores that are scoring the next chunk."""
    n_threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(n_threads)


def _choose_links(units: Turns, turns: Indices, heads: Indices, scores: Floats) -> Iterator[int]:
    """The candidates that make each dialogue a tree."""
    positions = units.positions.tolist()
    sources = numpy.searchsorted(units.n_words.cumsum(0).tolist(), heads, "right")
    if (sources < turns).all():  # links that only go back have no cycles
        bounds = pairwise(turns.searchsorted(range(len(positions) + 1)).tolist())
        yield from (start + int(scores[start:end].argmax()) for start, end in bounds if start < end)
        return
    firsts = [number for number, position in enumerate(positions) if not position]
    bounds = pairwise(turns.searchsorted([*firsts, len(positions)]).tolist())
    for first, (start, end) in zip(firsts, bounds, strict=True):
        links = best_links(turns[start:end] - first, sources[start:end] - first, scores[start:end])
        yield from (start + link for link in links)


def _describe_turns(
    batch: Batch, forest: Forest, starts: Mask, stored: list[list[TurnEdus | None]]
) -> list[Parse]:
    """Each Doc's EDUs, signals and confidences."""
    parses = [Parse() for _ in batch.docs]
    turns = [unit for unit in batch.turns if not unit.offset]
    bounds = numpy.array([*(turn.rows.start for turn in turns), len(starts)])
    scores = numpy.stack([forest.arc_scores, forest.label_scores], axis=1)
    means = numpy.add.reduceat(scores, bounds[:-1]) / numpy.diff(bounds)[:, None]
    edus = numpy.flatnonzero(starts)
    # Unless the detector is at hand to read it, an EDU has the signal of its head word.
    signals = [batch.signals[row] for row in numpy.flatnonzero(forest.heads_edu).tolist()]
    rows, places = edus.tolist(), pairwise(edus.searchsorted(bounds).tolist())
    for turn, mean, (first, end) in zip(turns, means.round(4).tolist(), places, strict=True):
        parse, old = parses[turn.doc], stored[turn.doc][turn.number]
        own = [row - turn.rows.start for row in rows[first:end]]
        parse.confidences[turn.number] = Confidence(*mean)
        parse.edus[turn.number] = old if old and old.given else TurnEdus(own)
        parse.signals[turn.number] = [e for e in zip(own, signals[first:end], strict=True) if e[1]]
    return parses


def _add_arcs(parses: list[Parse], batch: Batch, forest: Forest) -> None:
    rows, tokens = numpy.flatnonzero(~forest.is_root), numpy.array(batch.tokens)
    docs = numpy.array([segment.doc for segment in batch.segments])[forest.segment_of[rows]]
    # Rounding hides the last bits, which depend on what else is in the batch.
    scores = forest.arc_scores[rows].round(4)
    columns = (tokens[forest.heads[rows]], tokens[rows], forest.labels[rows], scores)
    bounds = pairwise(docs.searchsorted(range(len(parses) + 1)).tolist())
    for parse, (start, end) in zip(parses, bounds, strict=True):
        parse.columns = [column[start:end].tolist() for column in columns]
