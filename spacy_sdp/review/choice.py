"""Choosing the parses that are most worth correcting: unsure, and unlike each other."""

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
_REPEAT = 0.5  # what a word's doubt is still worth, each time that a chosen parse has the word


class _Candidate(NamedTuple):
    span: Span
    doubts: dict[str, float]  # by word

    def worth(self, seen: Counter[str]) -> float:
        """The errors to expect at words that are new, against the work of reading it."""
        errors = sum(doubt * _REPEAT ** seen[word] for word, doubt in self.doubts.items())
        return errors / sqrt(len(self.span))


def choose(docs: Iterable[Doc], n: int, *, graph_key: str | None = None) -> list[Span]:
    """Up to `n` sentences or whole dialogues of parsed Docs, the most worthwhile first.

    No text comes twice. The Docs are read once, and at most `10 * n` of them are held.
    """
    candidates = (each for doc in docs for each in _candidates(doc, graph_key))
    return _varied(_least_sure(candidates, _POOL * n), n)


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


def _doubts(edges: Iterable[Edge]) -> dict[str, float]:
    doubts: dict[str, float] = defaultdict(float)
    for edge in edges:
        for word in (edge.head, edge.dependent):
            doubts[word.text.lower()] += 1 - edge.score
    return doubts


def _least_sure(candidates: Iterable[_Candidate], size: int) -> list[_Candidate]:
    heap: list[tuple[float, int, str]] = []
    kept: dict[str, _Candidate] = {}
    for number, candidate in enumerate(candidates):
        if (text := " ".join(candidate.span.text.lower().split())) not in kept:
            kept[text] = candidate
            heapq.heappush(heap, (candidate.worth(Counter()), -number, text))
            if len(heap) > size:
                del kept[heapq.heappop(heap)[-1]]
    return list(kept.values())


def _varied(pool: list[_Candidate], n: int) -> list[Span]:
    """Take the best again and again. Worth only falls, so only the leader's needs updating."""
    seen: Counter[str] = Counter()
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
