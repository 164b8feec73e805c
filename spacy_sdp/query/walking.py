"""Ways through a graph or a tree. Each visits a word once, so cycles do no harm."""

from collections import defaultdict, deque
from collections.abc import Container, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from spacy.tokens import Span, Token

from spacy_sdp.core import Arc, Edge, SdpError, Structure
from spacy_sdp.query import exports
from spacy_sdp.query.hierarchy import Hierarchy

if TYPE_CHECKING:
    from networkx import MultiDiGraph
    from torch_geometric.data import Data

Neighbours = dict[int, list[tuple[int, Edge]]]  # by token index, each with the edge to it


class Walkable(Structure):
    """The questions that any edges can answer."""

    @cached_property
    def _hierarchy(self) -> Hierarchy:
        arcs = [Arc(edge.head.i, edge.dependent.i, edge.label, edge.score) for edge in self.edges]
        return Hierarchy(arcs, [root.i for root in self.roots])

    @cached_property
    def _below(self) -> Neighbours:
        return neighbours(self.edges, directed=True)

    @cached_property
    def _around(self) -> Neighbours:
        return neighbours(self.edges)

    def arguments(self, word: Token | Span, *labels: str | Sequence[str]) -> list[Token]:
        """The dependents of a word or a Span, outside it, with any of the labels or with any."""
        wanted = [label for each in labels for label in ([each] if isinstance(each, str) else each)]
        own = _indices(self, word)
        edges = (edge for i in own for other, edge in self._below.get(i, ()) if other not in own)
        return sorted({edge.dependent for edge in edges if not wanted or edge.label in wanted})

    def path(
        self, source: Token | Span, target: Token | Span, *, directed: bool = False
    ) -> list[Edge] | None:
        """The fewest edges that lead from source to target, or None if none do."""
        targets = _indices(self, target)
        steps = search(self._below if directed else self._around, _indices(self, source), targets)
        word = next((word for word in steps if word in targets), None)
        if word is None:
            return None
        path = []
        while step := steps[word]:
            word, edge = step
            path.append(edge)
        return path[::-1]

    def phrase(self, word: Token) -> Span:
        """The word with its arguments and modifiers."""
        if not isinstance(word, Token):
            raise SdpError(f"A phrase is headed by a Token, not by {word!r}.")
        _indices(self, word)
        words = self._hierarchy.below(word.i)
        return word.doc[min(words) : max(words) + 1]

    def to_networkx(self) -> "MultiDiGraph":
        """The words by `Token.i`, and the edges with their `label` and `score`."""
        return exports.to_networkx(self)

    def to_pyg(self, labels: Sequence[str] | None = None) -> "Data":
        """A node for each token. A label's id is its place in `labels`, or in the glossary."""
        return exports.to_pyg(self, labels)


def neighbours(edges: Iterable[Edge], *, directed: bool = False) -> Neighbours:
    """Of two edges between the same words, the likelier comes first."""
    found: Neighbours = defaultdict(list)
    for edge in sorted(edges, key=lambda edge: (edge.head.i, edge.dependent.i, -edge.score)):
        found[edge.head.i].append((edge.dependent.i, edge))
        if not directed:
            found[edge.dependent.i].append((edge.head.i, edge))
    return found


def search(
    around: Neighbours, sources: Iterable[int], targets: Container[int] = ()
) -> dict[int, tuple[int, Edge] | None]:
    """The words that can be reached, nearest first, each with the word and the edge before it.

    The search goes no further than the nearest target.
    """
    steps: dict[int, tuple[int, Edge] | None] = dict.fromkeys(sources)
    queue = deque(steps)
    while queue and queue[0] not in targets:
        word = queue.popleft()
        for other, edge in around.get(word, ()):
            if other not in steps:
                steps[other] = word, edge
                queue.append(other)
    return steps


def _indices(structure: Structure, word: Token | Span) -> range:
    if not isinstance(word, Token | Span):
        raise SdpError(f"Expected a Token or a Span, not {word!r}.")
    if structure.text is not None and word.doc is not structure.text.doc:
        raise SdpError(f"{word.text!r} belongs to another Doc.")
    return range(word.i, word.i + 1) if isinstance(word, Token) else range(word.start, word.end)
