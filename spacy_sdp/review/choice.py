"""Choosing the parses most worth correcting: unsure where others are too, and unlike each other."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from math import sqrt
from typing import NamedTuple

from spacy.tokens import Doc, Span

from spacy_sdp.core import Edge, SdpError, sentence_words
from spacy_sdp.dialogues import get_tree
from spacy_sdp.graphs import get_graph

_POOL = 10  # candidates that are kept for each one to choose
_REPEAT = 0.5  # what a role's doubt is still worth, each time that a chosen parse has the role
_PRIOR_COUNT = 10  # of sure edges, so that a role must recur before its doubt counts in full
_MIN_SPREAD = 0.001  # ranks parses by their doubt alone where nothing recurs
_USUAL_LENGTH = 40  # in words: up to this, a parse counts as one piece of work

_Role = tuple[str, str, bool]  # a word, the label of an edge of it, and whether it is the head


class _Tally:
    """How unsure the parser is of each role, in all of the text."""

    def __init__(self) -> None:
        self._doubts: dict[_Role, float] = defaultdict(float)
        self._counts: Counter[_Role] = Counter()

    def add(self, doubts: dict[_Role, float]) -> None:
        self._counts.update(doubts.keys())
        for role, doubt in doubts.items():
            self._doubts[role] += doubt

    def weigh(self, doubts: dict[_Role, float]) -> dict[_Role, float]:
        """Each doubt times the role's mean doubt in other parses, which correcting it may cure."""
        return {role: doubt * self._spread(role, doubt) for role, doubt in doubts.items()}

    def _spread(self, role: _Role, own: float) -> float:
        return _MIN_SPREAD + (self._doubts[role] - own) / (_PRIOR_COUNT + self._counts[role])


class _Candidate(NamedTuple):
    span: Span
    doubts: dict[_Role, float]

    def worth(self, seen: Counter[_Role]) -> float:
        """The errors to expect at roles that are new, against the work of reading it."""
        errors = sum(doubt * _REPEAT ** seen[role] for role, doubt in self.doubts.items())
        return errors / sqrt(max(_USUAL_LENGTH, len(self.span)))


def choose(docs: Iterable[Doc], n: int, *, graph_key: str | None = None) -> list[Span]:
    """Up to `n` sentences or whole dialogues of parsed Docs, the most worthwhile first.

    No text comes twice. The Docs are read once, and at most `10 * n` of them are held.
    """
    candidates = (each for doc in docs for each in _candidates(doc, graph_key))
    pool = _least_sure(candidates, _POOL * n, tally := _Tally())
    return _varied([_Candidate(span, tally.weigh(doubts)) for span, doubts in pool], n)


def _candidates(doc: Doc, graph_key: str | None) -> Iterator[_Candidate]:
    sentences = sentence_words(doc)
    if sentences and graph_key is None and (tree := get_tree(doc)):
        yield _Candidate(doc[:], _doubts(tree.edges))
        return
    for words in sentences:
        span = doc[words[0] : words[-1] + 1]
        if (graph := get_graph(span, graph_key)) is None:
            raise SdpError("A Doc has no semantic graph or dialogue tree. Parse it first.")
        yield _Candidate(span, _doubts(graph.edges))


def _doubts(edges: Iterable[Edge]) -> dict[_Role, float]:
    doubts: dict[_Role, float] = defaultdict(float)
    for edge in edges:
        for word, is_head in (edge.head, True), (edge.dependent, False):
            doubts[word.text.lower(), edge.label, is_head] += 1 - edge.score
    return doubts


def _least_sure(candidates: Iterable[_Candidate], size: int, tally: _Tally) -> list[_Candidate]:
    heap: list[tuple[float, int, str]] = []
    kept: dict[str, _Candidate] = {}
    for number, candidate in enumerate(candidates):
        if (text := " ".join(candidate.span.text.lower().split())) not in kept:
            kept[text] = candidate
            tally.add(candidate.doubts)
            heapq.heappush(heap, (candidate.worth(Counter()), -number, text))
            if len(heap) > size:
                del kept[heapq.heappop(heap)[-1]]
    return list(kept.values())


def _varied(pool: list[_Candidate], n: int) -> list[Span]:
    """Take the best again and again. Worth only falls, so only the leader's needs updating."""
    seen: Counter[_Role] = Counter()
    heap = sorted((-candidate.worth(seen), number) for number, candidate in enumerate(pool))
    chosen: list[Span] = []
    while heap and len(chosen) < n:
        _, number = heapq.heappop(heap)
        entry = -pool[number].worth(seen), number
        if heap and entry > heap[0]:
            heapq.heappush(heap, entry)
        else:
            chosen.append(pool[number].span)
            seen.update(pool[number].doubts.keys())
    return chosen
