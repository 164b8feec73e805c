"""The edges of semantic graphs and dialogue trees."""

from typing import Any, NamedTuple

from spacy.tokens import Token

from spacy_sdp.annotations.sentence import Arc
from spacy_sdp.errors import SdpError


class Edge(NamedTuple):
    """A labelled edge. `score` is the probability that it exists, and 1 in gold data."""

    head: Token
    dependent: Token
    label: str
    score: float

    def __repr__(self) -> str:
        return f"Edge({self.head} -{self.label}-> {self.dependent}, score={self.score:.2f})"


def to_arc(edge: tuple[Any, ...]) -> Arc:
    """An edge that a user gives, as plain values."""
    if len(edge) not in (3, 4) or not 0 <= Arc(*edge).score <= 1:
        raise SdpError(
            f"An edge is (head, dependent, label) and maybe a score from 0 to 1, not {edge!r}."
        )
    arc = Arc(*edge)
    return Arc(to_index(arc.head), to_index(arc.dependent), str(arc.label), float(arc.score))


def to_index(word: int | Token) -> int:
    return word.i if isinstance(word, Token) else int(word)
