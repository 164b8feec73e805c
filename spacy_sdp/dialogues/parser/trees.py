"""From arc scores to a tree with one root.

Scores are (head node, dependent word), where node 0 is the root and word i is node i + 1. A tree is
each word's head word, and -1 for the root.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy
from numpy.typing import NDArray

from spacy_sdp.core import Indices
from spacy_sdp.core.edge import cycles
from spacy_sdp.ml.layers.losses import Floats

_FLOOR = -1e4
_BLOCK = 400  # turns that are decoded together


def best_tree(scores: Floats) -> list[int]:
    """The maximum spanning tree with exactly one root."""
    n_words = scores.shape[1]
    matrix = numpy.zeros((n_words + 1, n_words + 1))
    matrix[:, 1:] = numpy.nan_to_num(scores, nan=_FLOOR).clip(_FLOOR, -_FLOOR)
    numpy.fill_diagonal(matrix[1:, 1:], -numpy.inf)
    heads = _chu_liu_edmonds(matrix)[1:]
    if numpy.count_nonzero(heads == 0) > 1:
        matrix[0, 1:] += 2 * _FLOOR * n_words  # no tree gains enough to pay for a second root
        heads = _chu_liu_edmonds(matrix)[1:]
    return (heads - 1).tolist()


def best_links(dependents: Indices, heads: Indices, scores: Floats) -> list[int]:
    """Choose among candidate links, which are sorted by dependent, so that they form a tree.

    Turns are numbered through one dialogue, and each but the first has a candidate before it. A
    turn that heads itself is the root. To keep the cost linear, a long dialogue is decoded in
    blocks, each of which hangs from those before it by one link.
    """
    chosen: list[int] = []
    n_turns = int(dependents[-1]) + 1
    for start in range(0, n_turns, _BLOCK):
        size = min(_BLOCK, n_turns - start)
        links = numpy.arange(*dependents.searchsorted([start, start + size]))
        is_loop = heads[links] == dependents[links]
        links = links[(heads[links] < start + size) & ~(is_loop & (start > 0))]
        links = links[scores[links].argsort(kind="stable")]  # the best of a pair is written last
        nodes = (heads[links] - start + 1).clip(min=0) * (heads[links] != dependents[links])
        best = numpy.full((size + 1, size), -1)
        best[nodes, dependents[links] - start] = links
        usable = numpy.nan_to_num(scores[best], nan=_FLOOR).clip(min=_FLOOR / (2 * _BLOCK))
        tree = numpy.array(best_tree(numpy.where(best < 0, _FLOOR, usable)))
        chosen += best[tree + 1, numpy.arange(size)].tolist()
    return chosen


def best_tree_of_units(scores: Floats, starts: Sequence[int]) -> list[int]:
    """A tree in which each run of words has one word whose head is outside it.

    Each run gets its best subtree first, and then the best tree joins the runs.
    """
    units = [slice(*pair) for pair in pairwise([*starts, scores.shape[1]])]
    heads: list[int] = []
    roots = []
    for unit in units:
        nodes = slice(unit.start + 1, unit.stop + 1)
        outside = numpy.delete(scores[:, unit], nodes, axis=0).max(axis=0)
        subtree = best_tree(numpy.vstack([outside, scores[nodes, unit]]))
        roots.append(unit.start + subtree.index(-1))
        heads += (unit.start + head for head in subtree)
    to_roots = scores[1:, roots]
    between = numpy.vstack([scores[0, roots], *(to_roots[unit].max(axis=0) for unit in units)])
    for root, head in zip(roots, best_tree(between), strict=True):
        unit = units[head]
        heads[root] = -1 if head < 0 else unit.start + int(scores[1:, root][unit].argmax())
    return heads


def _chu_liu_edmonds(scores: NDArray[numpy.float64]) -> Indices:
    """Each node's head in the best tree under node 0. Each cycle among the best heads becomes one
    node until none is left, and is then opened where the tree enters it."""
    merged, heads = [], scores.argmax(axis=0)
    while found := next(cycles(dict(enumerate(heads[1:].tolist(), start=1))), None):
        cycle, rest = numpy.array(found), numpy.delete(numpy.arange(len(scores)), found)
        entering = scores[rest[:, None], cycle] - scores[heads[cycle], cycle]
        leaving = scores[cycle[:, None], rest]
        merged.append((heads, rest, cycle[entering.argmax(axis=1)], cycle[leaving.argmax(axis=0)]))
        scores = numpy.pad(scores[rest[:, None], rest], (0, 1), constant_values=-numpy.inf)
        scores[:-1, -1], scores[-1, :-1] = entering.max(axis=1), leaving.max(axis=0)
        heads = scores.argmax(axis=0)
    for outer, rest, entries, exits in reversed(merged):
        outer[rest] = numpy.where(heads[:-1] == len(rest), exits, numpy.append(rest, 0)[heads[:-1]])
        outer[entries[heads[-1]]] = rest[heads[-1]]
        heads = outer
    return heads
