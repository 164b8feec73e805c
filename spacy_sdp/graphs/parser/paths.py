"""The path between two words in the syntax tree, as a feature of the pair."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

N_RELATIONS = 96  # rows for syntactic labels; any further labels share the first
_MAX_CLIMB = 3  # steps from either word to their lowest common ancestor
_MAX_STEPS = 4


class Trees(NamedTuple):
    """(batch, nodes). Node 0 is the root; it and the padding have head 0."""

    heads: Tensor
    relations: Tensor


class Paths(NamedTuple):
    """(batch, head, dependent): each word's steps up to the lowest common ancestor."""

    from_head: Tensor
    from_dependent: Tensor
    is_short: Tensor


def find_ancestors(heads: Tensor) -> Tensor:
    """(batch, nodes, steps): each node, its head, that one's head, and so on."""
    chain = [torch.arange(heads.shape[1], device=heads.device).expand_as(heads)]
    for _ in range(_MAX_CLIMB):
        chain.append(heads.gather(1, chain[-1]))
    return torch.stack(chain, dim=-1)


def find_paths(ancestors: Tensor) -> Paths:
    """A path that isn't short has no steps."""
    batch_size, n_nodes, _ = ancestors.shape
    ups, downs = ancestors.new_zeros(2, batch_size, n_nodes, n_nodes)
    climbs = [(up, down) for up in range(_MAX_CLIMB + 1) for down in range(_MAX_CLIMB + 1)]
    for up, down in sorted(climbs, key=sum, reverse=True):  # the shortest is written last
        if up + down <= _MAX_STEPS:
            meet = ancestors[:, :, None, up] == ancestors[:, None, :, down]
            ups.masked_fill_(meet, up)
            downs.masked_fill_(meet, down)
    return Paths(ups, downs, ups + downs > 0)


class PathScorer(nn.Module):
    """Terms for edge and label scores, from the relations and the words along a short path."""

    def __init__(self, input_width: int, width: int, n_labels: int, *, dropout: float) -> None:
        super().__init__()
        n_places = 2 * (_MAX_CLIMB + 1)  # a side of the path, and a height on it
        self.words = nn.Linear(input_width, 4 * width)  # either end, on the way, or at the peak
        self.relations = nn.Embedding(N_RELATIONS, n_places * width)
        self.shapes = nn.Embedding(2 * (_MAX_CLIMB + 1) ** 2, width)
        for table in (self.relations, self.shapes):
            nn.init.normal_(table.weight, std=0.3)
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(width, 1 + n_labels)

    def forward(self, nodes: Tensor, trees: Trees, is_pair: Tensor) -> tuple[Tensor, Tensor]:
        """Each pair's row (batch, head, dependent) in the terms (rows, 1 + labels), the edge's
        first. Pairs that are far apart, or not `is_pair`, share a row of zeros."""
        ancestors = find_ancestors(trees.heads)
        paths = find_paths(ancestors)
        is_scored = paths.is_short & is_pair
        sentences, heads, dependents = is_scored.nonzero().T
        ups, downs = paths.from_head[is_scored], paths.from_dependent[is_scored]
        head_sides, dependent_sides, peaks = self._climb(nodes, trees.relations, ancestors)

        def pick(table: Tensor, words: Tensor, heights: Tensor) -> Tensor:
            rows = (sentences * nodes.shape[1] + words) * (_MAX_CLIMB + 1) + heights
            return table.flatten(0, 2).index_select(0, rows)

        hidden = self.shapes(2 * (ups * (_MAX_CLIMB + 1) + downs) + (heads < dependents))
        hidden = hidden + pick(head_sides, heads, ups) + pick(dependent_sides, dependents, downs)
        terms = self.output(torch.relu(hidden + pick(peaks, heads, ups)))
        rows = is_scored.ravel().cumsum(0).view_as(is_scored) * is_scored
        return rows, nn.functional.pad(terms, (0, 0, 1, 0))

    def _climb(self, nodes: Tensor, relations: Tensor, ancestors: Tensor) -> tuple[Tensor, ...]:
        """(batch, nodes, height, width): what a climb to each height passes, from a head and from
        a dependent, and the word that it reaches."""
        as_head, as_dependent, passed, peak = self.words(self.dropout(nodes)).chunk(4, dim=-1)
        sentences = torch.arange(len(nodes), device=nodes.device)[:, None, None]
        rows = sentences * nodes.shape[1] + ancestors
        passed, peaks = (nn.functional.embedding(rows, t.flatten(0, 1)) for t in (passed, peak))
        table = self.relations.weight.view(-1, peak.shape[-1])
        places = torch.arange(2 * ancestors.shape[2], device=nodes.device).view(2, -1)
        labels = relations.ravel()[rows] * places.numel()
        sides = []
        for own, heights in zip((as_head, as_dependent), places, strict=True):
            steps = nn.functional.embedding(labels + heights, table)[:, :, :-1]
            steps = steps + nn.functional.pad(passed[:, :, 1:-1], (0, 0, 1, 0))
            sides.append(torch.cat([own[:, :, None], steps], dim=2).cumsum(2))
        return *sides, peaks
