"""Edges, and what a semantic graph and a dialogue tree of them have in common."""

from collections.abc import Iterator, Mapping
from statistics import fmean
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, Token

from spacy_sdp.core.errors import SdpError
from spacy_sdp.core.schemes import find_scheme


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


class Structure:
    edges: list[Edge]
    text: Doc | Span | None

    @property
    def roots(self) -> list[Token]:
        """The words from which the rest is reached: a graph's tops, or a tree's root."""
        raise NotImplementedError

    @property
    def scheme(self) -> str | None:
        """The name of the label scheme, if it is a known one."""
        raise NotImplementedError

    @property
    def glossary(self) -> Mapping[str, str]:
        """The meaning of each of the scheme's labels."""
        return scheme.glossary if (scheme := find_scheme(self.scheme)) else {}

    @property
    def span(self) -> Span:
        """The text that this is about."""
        if self.text is None:
            raise SdpError(f"This {type(self).__name__} has no text. Read it from a Doc or a Span.")
        return self.text[:]

    @property
    def confidence(self) -> float:
        """The mean score of the edges, and 1 if there are none."""
        return fmean([edge.score for edge in self.edges] or [1.0])


def cycles(heads: dict[int, int]) -> Iterator[list[int]]:
    """The cycles among words that have one head each."""
    seen: set[int] = set()
    for word in heads:
        path = []
        while word in heads and word not in seen:
            seen.add(word)
            path.append(word)
            word = heads[word]
        if word in path:
            yield path[path.index(word) :]
