"""The four graph networks of Li et al. (2024, eq. 3), from PyTorch Geometric."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, Literal

import torch
from torch import Tensor, nn

from spacy_sdp.graphs.parser.paths import N_RELATIONS

GNNKind = Literal["gcn", "gat", "sage", "ggnn"]


class GNN(nn.Module):
    """`depth` rounds of messages between neighbours.

    With `typed_edges`, a message is scaled by a learned vector for its edge's label and direction.
    """

    def __init__(
        self,
        input_width: int,
        *,
        kind: GNNKind,
        width: int,
        depth: int,
        dropout: float,
        n_heads: int,
        typed_edges: bool = False,
    ) -> None:
        # Imported here because it takes seconds, and spaCy imports this package in every program.
        from torch_geometric.nn import GAT, GCN, GatedGraphConv, GraphSAGE

        super().__init__()
        self.width = width
        self.description = f"{'typed ' * typed_edges}{kind} of width {width} and depth {depth}"
        # A gated network's states, and scaled messages, have the width of the input.
        resizes = (kind == "ggnn" or typed_edges) and input_width != width
        self.project = nn.Linear(input_width, width) if resizes else nn.Identity()
        input_width = width if resizes else input_width
        self.gates = nn.Embedding(2 * N_RELATIONS, width) if typed_edges else None
        if self.gates:
            nn.init.normal_(self.gates.weight, mean=0.5, std=0.5)
        if kind == "ggnn":
            self.layers = GatedGraphConv(width, depth)
        elif kind == "gat":
            self.layers = GAT(input_width, width, depth, dropout=dropout, heads=n_heads)
        else:
            network = {"gcn": GCN, "sage": GraphSAGE}[kind]
            self.layers = network(input_width, width, depth, dropout=dropout)
        self.dropout = nn.Dropout(dropout)

    def forward(self, nodes: Tensor, graph: Tensor) -> Tensor:
        """(batch, nodes, input_width) to (batch, nodes, width).

        graph: (batch, head, dependent), one more than each edge's label, and 0 where there is no
            edge. Messages pass both ways along each edge.
        """
        channels = self._channels(graph)
        directions, sentences, sources, targets = channels.nonzero().T
        edge_index = sentences * nodes.shape[1] + torch.stack([sources, targets])
        types = 2 * (channels[channels > 0] - 1) + directions
        with self._gated(types):
            states = self.layers(self.project(nodes.flatten(0, 1)), edge_index)
        return self.dropout(states).unflatten(0, nodes.shape[:2])

    def sees_change(self, graph: Tensor, other: Tensor) -> Tensor:
        """(batch, nodes): which nodes get other messages from their neighbours."""
        return (self._channels(graph) != self._channels(other)).any(2).any(0)

    def _channels(self, graph: Tensor) -> Tensor:
        """(directions, batch, source, target). Without types, both directions are fused."""
        both = torch.stack([graph, graph.mT]).long()
        return both if self.gates else both.any(0, keepdim=True).long()

    @contextmanager
    def _gated(self, types: Tensor) -> Iterator[None]:
        with ExitStack() as hooks:
            if self.gates:
                gates = self.gates(types)

                def scale(_layer: Any, _inputs: Any, messages: Tensor) -> Tensor:
                    # GCN and GAT put self-loops after the edges.
                    padding = (0, 0, 0, len(messages) - len(gates))
                    return messages * nn.functional.pad(gates, padding, value=1).view_as(messages)

                for layer in getattr(self.layers, "convs", [self.layers]):
                    hooks.enter_context(layer.register_message_forward_hook(scale))
            yield
