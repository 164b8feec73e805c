"""The turns of several dialogues, with their words in one sequence of rows."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby, pairwise, repeat
from typing import NamedTuple

import numpy
import torch
from spacy.tokens import Doc
from torch import Tensor

from spacy_sdp.core import Indices
from spacy_sdp.dialogues.parser.links import Turns
from spacy_sdp.dialogues.signals import Scores, read_signals
from spacy_sdp.dialogues.turns import PlacedTurn, read_layout
from spacy_sdp.dialogues.units import cut_turns
from spacy_sdp.ml.encoders.encoding import Segment
from spacy_sdp.ml.segments import windows


class BatchTurn(NamedTuple):
    """A turn or, for a parser that takes sentences, one of those."""

    doc: int
    number: int  # among all the Doc's turns
    position: int  # among the Doc's units that have words
    speaker: str | None
    rows: range
    segments: range  # one, unless the turn is parsed in windows
    offset: int = 0  # its first word, counted within the turn
    given_head: int | None = None  # the turn that it is said to reply to; its own starts a thread
    time: str | None = None


@dataclass
class Batch:
    """Turns without words are left out."""

    docs: Sequence[Doc]
    words: list[list[Indices]] = field(default_factory=list)  # each Doc's `turn_words`
    segments: list[Segment] = field(default_factory=list)
    turns: list[BatchTurn] = field(default_factory=list)
    tokens: list[int] = field(default_factory=list)  # each row's index in its Doc
    signals: list[Scores] = field(default_factory=list)  # of each row's EDU; empty if it has none

    @classmethod
    def of(cls, docs: Sequence[Doc], max_length: int, unit: str = "turn") -> "Batch":
        batch = cls(docs)
        for index, doc in enumerate(docs):
            signals, layout = read_signals(doc), read_layout(doc)
            placed, units = layout.turns, list(cut_turns(doc, layout.words, unit))
            batch.words.append(layout.words)
            heads = _given_heads(placed, {each.turn for each in units})
            for position, (number, offset, words) in enumerate(units):
                parts = windows(words, max_length, "turn" if unit == "turn" else "turn's sentence")
                speaker, time = placed[number].speaker, placed[number].details.get("time")
                rows = range(len(batch.tokens), len(batch.tokens) + len(words))
                segments = range(len(batch.segments), len(batch.segments) + len(parts))
                head = None if offset else heads.get(number)
                batch.turns.append(
                    BatchTurn(index, number, position, speaker, rows, segments, offset, head, time)
                )
                batch.segments += [Segment(index, part) for part in parts]
                batch.tokens += words.tolist()
            batch.signals += [signals[token] for token in batch.tokens[len(batch.signals) :]]
        return batch

    @property
    def lengths(self) -> list[int]:
        return [len(segment.words) for segment in self.segments]

    def whole_turns(self) -> list[range]:
        """Each turn's places in `turns`."""
        firsts = [place for place, unit in enumerate(self.turns) if not unit.offset]
        return [range(*pair) for pair in pairwise([*firsts, len(self.turns)])]

    def signal_scores(self, names: Sequence[str], device: torch.device) -> Tensor:
        """(rows, signals). The words of an EDU share one dict, which is read once."""
        runs = [list(run) for _, run in groupby(self.signals, key=id)]
        values = chain.from_iterable(map(run[0].get, names, repeat(0)) for run in runs)
        scores = numpy.fromiter(values, "float32").reshape(len(runs), len(names))
        return torch.as_tensor(scores.repeat(list(map(len, runs)), axis=0), device=device)

    def link_inputs(
        self, roots: Sequence[int], device: torch.device, *, within_turns: bool = False
    ) -> Turns:
        """The units for the link scorer, given their roots. A turn may count as a dialogue."""
        names = dict.fromkeys(turn.speaker for turn in self.turns if turn.speaker is not None)
        speakers: dict[str | None, int] = {name: number for number, name in enumerate(names)}
        columns = [
            (len(turn.rows), root, speakers.get(turn.speaker, -1), turn.position)
            for turn, root in zip(self.turns, roots, strict=True)
        ]
        turns = Turns(*torch.tensor(columns, device=device).T.contiguous())
        if not within_turns:
            return turns
        positions = [position for units in self.whole_turns() for position in range(len(units))]
        unknown = torch.full_like(turns.speakers, -1)
        return turns._replace(speakers=unknown, positions=torch.tensor(positions, device=device))


def _given_heads(turns: Sequence[PlacedTurn], with_words: Collection[int]) -> dict[int, int]:
    """A reply to an empty turn, such as a picture, goes to what that replies to, if anything."""
    numbers: dict[str | None, int] = {}
    heads: dict[int, int] = {}
    for number, turn in enumerate(turns):
        if (head := numbers.get(turn.details.get("reply_to"))) is not None:
            head = head if head in with_words else heads.get(head, number)
            heads[number] = head if head in with_words else number
        numbers[turn.details.get("message_id", "")] = number
    return heads
