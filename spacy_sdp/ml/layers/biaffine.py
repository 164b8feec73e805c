"""Scorers of word pairs (Dozat and Manning, 2018; Li et al., 2024, eq. 6 to 11)."""

import torch
from torch import Tensor, nn

from spacy_sdp.ml.layers.lstm import SharedDropout

_MAX_DISTANCE_BUCKET = 12
_N_DISTANCE_BUCKETS = 2 * _MAX_DISTANCE_BUCKET + 2


def distance_buckets(n_nodes: int, device: torch.device) -> Tensor:
    """(head, dependent): signed distance on a log scale. Node 0, the root, has its own bucket."""
    positions = torch.arange(n_nodes, device=device)
    distances = positions - positions[:, None]
    sizes = (2 * torch.log2(1 + distances.abs())).round().long().clamp(max=_MAX_DISTANCE_BUCKET)
    buckets = distances.sign() * sizes + _MAX_DISTANCE_BUCKET
    buckets[0] = _N_DISTANCE_BUCKETS - 1
    return buckets


def _feed_forward(input_width: int, width: int, dropout: float) -> nn.Sequential:
    return nn.Sequential(nn.Linear(input_width, width), nn.LeakyReLU(0.1), SharedDropout(dropout))


class EdgeScorer(nn.Module):
    """s(h, d) = hᵀ U d + u·h + v·d + b. With `distances`, u, v and b vary with d's offset."""

    def __init__(self, input_width: int, width: int, *, dropout: float, distances: bool) -> None:
        super().__init__()
        n_buckets = _N_DISTANCE_BUCKETS if distances else 1
        self.head = _feed_forward(input_width, width, dropout)
        self.dependent = _feed_forward(input_width, width, dropout)
        self.bilinear = nn.Linear(width, width, bias=False)
        self.head_term = nn.Linear(width, n_buckets)
        self.dependent_term = nn.Linear(width, n_buckets, bias=False)
        nn.init.constant_(self.head_term.bias, -3.0)  # most pairs have no edge
        self.scale = width**-0.5
        self.distances = distances

    def forward(self, nodes: Tensor) -> Tensor:
        """(batch, nodes, input_width) to logits (batch, head, dependent)."""
        heads, dependents = self.head(nodes), self.dependent(nodes)
        logits = self.scale * self.bilinear(heads) @ dependents.mT
        head_terms, dependent_terms = self.head_term(heads), self.dependent_term(dependents).mT
        if self.distances:
            buckets = distance_buckets(nodes.shape[1], nodes.device).expand_as(logits)
            head_terms = head_terms.gather(2, buckets)
            dependent_terms = dependent_terms.gather(1, buckets)
        return logits + head_terms + dependent_terms


class LabelScorer(nn.Module):
    """The same form with one U for each label, for chosen pairs only. U may be `diagonal`."""

    def __init__(
        self, input_width: int, width: int, n_labels: int, *, dropout: float, diagonal: bool
    ) -> None:
        super().__init__()
        self.head = _feed_forward(input_width, width, dropout)
        self.dependent = _feed_forward(input_width, width, dropout)
        self.linear = nn.Linear(2 * width, n_labels)
        shape = (n_labels, width) if diagonal else (n_labels, width, width)
        self.bilinear = nn.Parameter(torch.zeros(shape))
        self.scale = width**-0.5

    def forward(self, nodes: Tensor, pairs: Tensor) -> Tensor:
        """Nodes, and rows of (sentence, head, dependent), to logits (pairs, labels)."""
        first_nodes = pairs[:, 0] * nodes.shape[1]
        heads = self.head(nodes).flatten(0, 1).index_select(0, first_nodes + pairs[:, 1])
        dependents = self.dependent(nodes).flatten(0, 1).index_select(0, first_nodes + pairs[:, 2])
        if self.bilinear.ndim == 2:
            products = (heads * dependents) @ self.bilinear.T
        else:
            products = self.scale * torch.einsum("ph,lhd,pd->pl", heads, self.bilinear, dependents)
        return products + self.linear(torch.cat([heads, dependents], dim=-1))
