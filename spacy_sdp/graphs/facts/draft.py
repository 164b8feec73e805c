"""A fact while it is being read, in word numbers."""

from dataclasses import dataclass, field
from typing import NamedTuple

from spacy_sdp.graphs.facts.fact import Mood


@dataclass(slots=True)
class Part:
    """A phrase, from its first to its last word, and the score of the edges that lead to it."""

    first: int
    last: int
    head: int
    score: float = 1.0


@dataclass(slots=True, eq=False)
class Argument:
    role: str
    marker: int  # its first word, which is that of any preposition
    part: Part  # without that preposition


class Stance(NamedTuple):
    mood: Mood = "stated"
    source: Part | None = None
    is_denied: bool = False


STATED = Stance()


@dataclass(slots=True)
class Draft:
    kind: str
    subject: Part | None
    relation: list[int | str]  # words of the text, and added ones
    object: Part | None
    predicate: Part | None = None
    arguments: list[Argument] = field(default_factory=list)
    negated: bool = False
    stance: Stance = STATED
    is_conjunct: bool = False  # whether its subject or object is one of several
    noun: int | None = None  # that whose relative clause it is

    @property
    def anchor(self) -> int:
        """The word by which it is put in the order of the text."""
        part = self.predicate or self.object or self.subject
        return part.head if part else 0
