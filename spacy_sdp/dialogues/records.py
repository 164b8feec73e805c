"""A dialogue and its tree as plain values: what files hold and the scorer compares."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise
from typing import NamedTuple
from unicodedata import east_asian_width, normalize

from spacy_sdp.core import Arc
from spacy_sdp.core.schemes import CDDT

DISCOURSE_LABELS = CDDT.relations


@dataclass(slots=True)
class Turn:
    """What one speaker says. Whatever the source doesn't give is `None`."""

    speaker: str | None
    text: str
    words: list[str] | None = None
    edus: list[int] | None = None  # each EDU's first word, counted within the turn
    signals: list[str] | None = None  # one for each EDU
    sentences: list[int] | None = None  # each sentence's first word, counted within the turn
    time: str | None = None  # in ISO 8601 if the source's date is clear, and else as written
    message_id: str | None = None
    reply_to: str | None = None  # another turn's `message_id`


class Link(NamedTuple):
    """A turn's reply to an earlier one, by their numbers. A thread's start is its own head."""

    head: int
    dependent: int
    label: str | None = None


@dataclass(slots=True)
class Dialogue:
    """Turns and a tree, which may be partial. Words are counted from 0 through all turns.

    `turn_roots` are the words with no head in their own turn. In a whole tree, all but one of them
    have an arc from another turn. `links` are those of a corpus that annotates turns, not words.
    """

    turns: list[Turn]
    arcs: list[Arc] = field(default_factory=list)
    turn_roots: list[int] = field(default_factory=list)
    id: str | None = None
    links: list[Link] = field(default_factory=list)

    @property
    def words(self) -> list[str]:
        return [word for turn in self.turns for word in turn.words or []]

    @property
    def ranges(self) -> list[range]:
        """Each turn's words."""
        bounds = accumulate((len(turn.words or []) for turn in self.turns), initial=0)
        return [range(*pair) for pair in pairwise(bounds)]

    def as_text(self) -> "Dialogue":
        """The dialogue as a raw chat, without words or any annotation."""
        turns = [
            replace(t, words=None, edus=None, signals=None, sentences=None) for t in self.turns
        ]
        return Dialogue(turns, id=self.id)

    def find_edus(self, discourse_labels: Collection[str] = DISCOURSE_LABELS) -> None:
        """Give each turn whose words all have a head the EDUs that the tree implies."""
        incoming = {arc.dependent: arc for arc in self.arcs}
        roots = set(self.turn_roots)
        for turn, words in zip(self.turns, self.ranges, strict=True):
            if words and all(word in roots or word in incoming for word in words):
                arcs = [None if word in roots else incoming[word] for word in words]
                heads = [
                    arc.head - words.start if arc and arc.label not in discourse_labels else -1
                    for arc in arcs
                ]
                turn.edus = edu_starts(heads)


def edu_starts(syntax_heads: Sequence[int]) -> list[int]:
    """Where one syntactic subtree gives way to another. A subtree's root has the head -1."""
    roots = [word if head < 0 else head for word, head in enumerate(syntax_heads)]
    for _ in range(len(roots).bit_length()):
        roots = [roots[ancestor] for ancestor in roots]
    return [word for word, root in enumerate(roots) if word == 0 or root != roots[word - 1]]


def join_words(words: Sequence[str]) -> str:
    """Words as Chinese is written: with a space only between narrow letters or digits."""
    edges = (normalize("NFC", left)[-1] + right[0] for left, right in pairwise(words))
    gaps = [edge.isalnum() and "W" not in map(east_asian_width, edge) for edge in edges]
    return "".join(word + " " * gap for word, gap in zip(words, [*gaps, False], strict=False))
