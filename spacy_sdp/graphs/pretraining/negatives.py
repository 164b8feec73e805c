"""Wrong graphs over a sentence's words, each with as many edges as its tree.

Node 0 is the root and word i is node i + 1. An edge is (head, dependent), and edge i stands in for
the tree's edge to word i, whose label it keeps.
"""

from collections.abc import Callable
from random import Random
from typing import Literal

Edges = list[tuple[int, int]]
NegativeKind = Literal["random", "reversed", "moved", "one_edge"]

MIN_WORDS = 3  # a shorter sentence has too few wrong edges


def random_edges(tree: Edges, rng: Random) -> Edges:
    """Edges between nodes that the tree doesn't join."""
    joined = {frozenset(edge) for edge in tree}
    edges: Edges = []
    while len(edges) < len(tree):
        head, dependent = rng.sample(range(len(tree) + 1), 2)
        if (pair := frozenset((head, dependent))) not in joined:
            joined.add(pair)
            edges.append((head, dependent))
    return edges


def reversed_edges(tree: Edges, rng: Random) -> Edges:
    return [(dependent, head) for head, dependent in tree]


def moved_edges(tree: Edges, rng: Random) -> Edges:
    """Each edge keeps its head, and gets another dependent."""
    successors: dict[int, dict[int, int]] = {}
    for head in dict.fromkeys(head for head, _ in tree):
        words = [word for word in range(1, len(tree) + 1) if word != head]
        rng.shuffle(words)
        successors[head] = dict(zip(words, words[1:] + words[:1], strict=True))
    return [(head, successors[head][dependent]) for head, dependent in tree]


def one_wrong_edge(tree: Edges, rng: Random) -> Edges:
    """One word gets another head."""
    head, word = rng.choice(tree)
    taken = {head, word, *(dependent for other, dependent in tree if other == word)}
    if not (heads := [node for node in range(len(tree) + 1) if node not in taken]):
        return one_wrong_edge(tree, rng)
    return [(rng.choice(heads), word) if edge == (head, word) else edge for edge in tree]


NEGATIVES: dict[NegativeKind, Callable[[Edges, Random], Edges]] = {
    "random": random_edges,
    "reversed": reversed_edges,
    "moved": moved_edges,
    "one_edge": one_wrong_edge,
}
