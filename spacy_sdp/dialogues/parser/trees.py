"""From arc scores to a tree with one root.

Scores are (head node, dependent word), where node 0 is the root and word i is node i + 1. A tree is
each word's head word, and -1 for the root.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy

from spacy_sdp.core import Indices
from spacy_sdp.core.edge import cycles
from spacy_sdp.ml.layers.losses import Floats

_FLOOR = -1e4
_BLOCK = 400  # turns that are decoded together


def best_tree(scores: Floats) -> list[int]:
    """The maximum spanning tree with exactly one root, by Chu, Liu and Edmonds's method.

    Each cycle among the best heads becomes a group, which then chooses one head. While several
    groups choose the root, its price rises until one of them prefers another head.
    """
    n_nodes = len(scores)
    gains = numpy.zeros((2 * n_nodes, n_nodes))  # (word's node or later group, head node)
    gains[1:n_nodes] = numpy.fmin(numpy.fmax(scores.T, _FLOOR), -_FLOOR)
    numpy.fill_diagonal(gains, -numpy.inf)
    heads = gains[:n_nodes].argmax(axis=1).tolist()
    group_of, merged = list(range(n_nodes)), []
    while True:
        outer = {group: group_of[heads[group]] for group in group_of[1:]}
        if cycle := next(cycles(outer), None):
            entering = gains[cycle]
            entering -= entering.max(axis=1, keepdims=True)
            new = len(heads)
            gains[new] = numpy.where(entering.min(axis=0) > -numpy.inf, entering.max(0), -numpy.inf)
            group_of = [new if group in cycle else group for group in group_of]
            heads.append(int(gains[new].argmax()))
            merged.append((new, cycle, entering))
        elif len(roots := [group for group, head in outer.items() if not head]) > 1:
            margins = gains[roots, 0] - gains[roots, 1:].max(axis=1)
            gains[:, 0] -= margins.min()
            weakest = roots[margins.argmin()]
            heads[weakest] = 1 + int(gains[weakest, 1:].argmax())
        else:
            break
    for group, cycle, entering in reversed(merged):
        heads[cycle[entering[:, heads[group]].argmax()]] = heads[group]
    return [head - 1 for head in heads[1:n_nodes]]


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
    from_units = numpy.maximum.reduceat(scores, [0, *(start + 1 for start in starts)])
    heads: list[int] = []
    roots = []
    for node, unit in enumerate(units, start=1):
        from_units[node, unit] = -numpy.inf
        own = scores[unit.start : unit.stop + 1, unit].copy()
        own[0] = from_units[:, unit].max(axis=0)
        subtree = best_tree(own)
        roots.append(unit.start + subtree.index(-1))
        heads += (unit.start + head for head in subtree)
    between = from_units[:, roots]
    for root, head in zip(roots, best_tree(between), strict=True):
        unit = units[head]
        heads[root] = -1 if head < 0 else unit.start + int(scores[1:, root][unit].argmax())
    return heads
