"""The edges of semantic graphs and dialogue trees."""

from typing import Any, NamedTuple

from spacy.tokens import Token

from spacy_sdp.core.errors import SdpError


class Arc(NamedTuple):
    """A labelled edge between two words, by their indices from 0."""

    head: int
    dependent: int
    label: str
    score: float = 1.0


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
    score = edge[3] if len(edge) == 4 else 1.0
    if len(edge) not in (3, 4) or not 0 <= score <= 1:
        raise SdpError(
            f"An edge is (head, dependent, label) and maybe a score from 0 to 1, not {edge!r}."
        )
    return Arc(to_index(edge[0]), to_index(edge[1]), str(edge[2]), float(score))


def to_index(word: int | Token) -> int:
    return word.i if isinstance(word, Token) else int(word)
