"""The four graph networks of Li et al. (2024, eq. 3), from PyTorch Geometric."""

from typing import Literal

import torch
from torch import Tensor, nn

GNNKind = Literal["gcn", "gat", "sage", "ggnn"]


class GNN(nn.Module):
    """`depth` rounds of messages between neighbours."""

    def __init__(
        self,
        input_width: int,
        *,
        kind: GNNKind,
        width: int,
        depth: int,
        dropout: float,
        n_heads: int,
    ) -> None:
        # Imported here because it takes seconds, and spaCy imports this package in every program.
        from torch_geometric.nn import GAT, GCN, GatedGraphConv, GraphSAGE

        super().__init__()
        self.width = width
        # A gated network's states have the width of its input.
        resizes = kind == "ggnn" and input_width != width
        self.project = nn.Linear(input_width, width) if resizes else nn.Identity()
        if kind == "ggnn":
            self.layers = GatedGraphConv(width, depth)
        elif kind == "gat":
            self.layers = GAT(input_width, width, depth, dropout=dropout, heads=n_heads)
        else:
            network = {"gcn": GCN, "sage": GraphSAGE}[kind]
            self.layers = network(input_width, width, depth, dropout=dropout)
        self.dropout = nn.Dropout(dropout)

    def forward(self, nodes: Tensor, adjacent: Tensor) -> Tensor:
        """(batch, nodes, input_width) to (batch, nodes, width).

        adjacent: (batch, nodes, nodes), boolean. Messages pass both ways along each edge.
        """
        sentences, sources, targets = (adjacent | adjacent.mT).nonzero().T
        edge_index = sentences * nodes.shape[1] + torch.stack([sources, targets])
        states = self.layers(self.project(nodes.flatten(0, 1)), edge_index)
        return self.dropout(states).unflatten(0, nodes.shape[:2])
