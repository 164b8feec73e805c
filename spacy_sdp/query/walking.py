"""Ways through a graph or a tree. Each visits a word once, so cycles do no harm."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from heapq import heappop, heappush
from itertools import count
from typing import TYPE_CHECKING, Any

from spacy.tokens import Span, Token

from spacy_sdp.core import Edge, SdpError, Structure
from spacy_sdp.query import exports

if TYPE_CHECKING:
    from networkx import MultiDiGraph
    from torch_geometric.data import Data

Neighbours = dict[int, list[tuple[int, Edge]]]  # by token index, each with the edge to it


class Walkable(Structure):
    """The questions that any edges can answer."""

    @cached_property
    def _hierarchy(self) -> "Hierarchy":
        return Hierarchy(self)

    def arguments(self, word: Token | Span, *labels: str | Sequence[str]) -> list[Token]:
        """The dependents of a word or a Span, outside it, with any of the labels or with any."""
        wanted = [label for each in labels for label in ([each] if isinstance(each, str) else each)]
        own = _indices(self, word)
        edges = (e for e in self.edges if e.head.i in own and e.dependent.i not in own)
        return sorted({edge.dependent for edge in edges if not wanted or edge.label in wanted})

    def path(
        self, source: Token | Span, target: Token | Span, *, directed: bool = False
    ) -> list[Edge] | None:
        """The fewest edges that lead from source to target, or None if none do."""
        targets = _indices(self, target)
        steps = search(neighbours(self.edges, directed=directed), _indices(self, source))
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


class Hierarchy:
    """A graph hung from its tops, as a tree. Each word is reached against as few edges as can be,
    so it is under what it is an argument of, or else under what it modifies."""

    def __init__(self, structure: Structure) -> None:
        around = neighbours(structure.edges)
        self._children: Neighbours = defaultdict(list)
        self._placed: set[int] = set()
        self._hang([root.i for root in structure.roots], around)
        # A part with no top hangs from its word that has the most dependents.
        n_dependents = Counter(edge.head.i for edge in structure.edges)
        has_head = {edge.dependent.i for edge in structure.edges}
        for word in sorted(around, key=lambda word: (word in has_head, -n_dependents[word], word)):
            self._hang([word], around)

    def _hang(self, tops: list[int], around: Neighbours) -> None:
        order = count()
        queue: list[tuple[Any, ...]] = [(0, 0, next(order), top, None, None) for top in tops]
        while queue:
            n_against, depth, _, word, parent, edge = heappop(queue)
            if word not in self._placed:
                self._placed.add(word)
                if edge:
                    self._children[parent].append((word, edge))
                for other, link in around.get(word, ()):
                    cost = n_against + (link.head.i != word), depth + 1, next(order)
                    heappush(queue, (*cost, other, word, link))

    def below(self, word: int, keep: Callable[[int, Edge], bool] | None = None) -> list[int]:
        """The word and all under it, but for the branches that `keep` refuses."""
        words = [word]
        for parent in words:
            words += (w for w, edge in self._children[parent] if not keep or keep(w, edge))
        return words


def neighbours(edges: Iterable[Edge], *, directed: bool = False) -> Neighbours:
    """Of two edges between the same words, the likelier comes first."""
    found: Neighbours = defaultdict(list)
    for edge in sorted(edges, key=lambda edge: (edge.head.i, edge.dependent.i, -edge.score)):
        found[edge.head.i].append((edge.dependent.i, edge))
        if not directed:
            found[edge.dependent.i].append((edge.head.i, edge))
    return found


def search(around: Neighbours, sources: Iterable[int]) -> dict[int, tuple[int, Edge] | None]:
    """The words that can be reached, nearest first, each with the word and the edge before it."""
    steps: dict[int, tuple[int, Edge] | None] = dict.fromkeys(sources)
    queue = deque(steps)
    while queue:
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
