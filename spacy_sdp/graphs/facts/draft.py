"""A fact while it is being read, in word numbers."""

from dataclasses import dataclass, field
from typing import NamedTuple

from spacy_sdp.graphs.facts.fact import Mood


class Part(NamedTuple):
    """A phrase, from its first to its last word, and the score of the edges that lead to it."""

    first: int
    last: int
    head: int
    score: float = 1.0


class Argument(NamedTuple):
    role: str
    marker: int  # its first word, which is that of any preposition
    part: Part  # without that preposition


class Stance(NamedTuple):
    mood: Mood = "stated"
    source: Part | None = None
    is_denied: bool = False


@dataclass(slots=True)
class Draft:
    kind: str
    subject: Part | None
    relation: list[int | str]  # words of the text, and added ones
    object: Part | None
    predicate: Part | None = None
    arguments: list[Argument] = field(default_factory=list)
    negated: bool = False
    stance: Stance = Stance()  # noqa: RUF009
