"""What the links between turns tell: the threads, and the questions that got no answer.

Turns are given by their numbers.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from spacy_sdp.dialogues.questions import Reading
from spacy_sdp.dialogues.schemes import NEW_THREAD

_ANSWERS = ("qst-ans", "req-proc", "prob-sol", "topic-question", "topic-solutionhood")
_ASIDES = ("eval", "evaluation-comment", "organization-phatic", "joint-other")
_MAX_STEPS = 12  # links from a question to its answer; a bound keeps the search linear
_MAX_WAIT = 12  # turns from an open question to a reminder that isn't linked to it


class Reply(NamedTuple):
    earlier: int
    later: int
    label: str


def group_threads(turns: Iterable[int], replies: Iterable[Reply]) -> list[list[int]]:
    """The turns that links join, in the order of their first turns."""
    from networkx.utils import UnionFind  # slow to import

    joined = UnionFind()
    for earlier, later, label in replies:
        if label != NEW_THREAD:
            joined.union(earlier, later)
    threads = defaultdict(list)
    for turn in turns:
        threads[joined[turn]].append(turn)
    return list(threads.values())


class Exchanges:
    """Follows each question through the turns that hang from it."""

    def __init__(
        self,
        speakers: Mapping[int, str | None],
        replies: Iterable[Reply],
        readings: Mapping[int, Reading],
    ) -> None:
        self.speakers, self.readings = speakers, readings
        self.replies: dict[int, list[Reply]] = defaultdict(list)
        for reply in replies:
            if reply.label != NEW_THREAD:
                self.replies[reply.earlier].append(reply)

    def unanswered(self) -> Iterator[int]:
        """A reminder, such as "anyone?", is part of the question that it follows."""
        reminders: set[int] = set()
        waiting: dict[str, int] = {}  # where a speaker last asked, if that is still open
        for turn, reading in self.readings.items():
            if not reading.asks or reading.is_offer:
                continue
            later = (reply.later for reply in self.replies[turn])
            reminders.update(
                t for t in later if self._is_same(turn, t) and self.readings[t].is_nudge
            )
            speaker = self.speakers[turn]
            asked = None if speaker is None else waiting.pop(speaker, None)
            reminds = reading.is_nudge and asked is not None and turn - asked <= _MAX_WAIT
            is_open = not (reminds or turn in reminders or self._is_answered(turn))
            if speaker is not None and (is_open or reminds):
                waiting[speaker] = turn
            if is_open:
                yield turn

    def _is_answered(self, question: int) -> bool:
        """The answer may come after the asker's follow-ups, reactions and questions back."""
        reached = {question}
        for _ in range(_MAX_STEPS):
            replies = [reply for turn in reached for reply in self.replies[turn]]
            if any(self._answers(question, reply) for reply in replies):
                return True
            reached = {r.later for r in replies if not self._is_another_question(question, r)}
        return False

    def _answers(self, question: int, reply: Reply) -> bool:
        earlier, later, label = reply
        if self._is_same(question, later):
            return False
        is_to_another = not (earlier == question or self._is_same(question, earlier))
        if is_to_another and self.readings[earlier].asks and not self._is_same(earlier, later):
            return False  # it answers the question back
        reading = self.readings[later]
        if self.readings[question].is_hail and self.speakers[later] is not None:
            return True
        if reading.is_stalling:
            return False
        if label in _ANSWERS:
            return reading.states or not reading.asks
        if self.speakers[later] is None:  # it may be the asker who goes on
            return label == "stm-rsp" and not (reading.asks or reading.is_reaction)
        return not (label in _ASIDES or reading.asks or reading.is_reaction)

    def _is_another_question(self, question: int, reply: Reply) -> bool:
        """Of the asker's. After "are you there?", it is what they came to ask."""
        reading = self.readings[reply.later]
        is_new = reading.asks and not (reading.is_nudge or self.readings[question].is_nudge)
        return is_new and self._is_same(question, reply.later)

    def _is_same(self, first: int, second: int) -> bool:
        return self.speakers[first] is not None and self.speakers[first] == self.speakers[second]
