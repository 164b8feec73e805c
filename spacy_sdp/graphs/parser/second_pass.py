"""A second look at each pair of words, once they have seen their neighbours in a draft graph."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from spacy_sdp.ml.layers.biaffine import EdgeScorer

_WIDTH = 192


class SecondPass(nn.Module):
    """Each node sums messages from its heads and from its dependents, weighted by the draft's
    chances. A pair's score can then depend on its siblings, its co-parents and its grandparents."""

    def __init__(self, width: int, make_edge_scorer: Callable[[int], EdgeScorer]) -> None:
        super().__init__()
        self.send = nn.Linear(width, _WIDTH)
        self.own = nn.Linear(width, _WIDTH)
        self.receive = nn.Linear(_WIDTH, width)
        self.scorer = make_edge_scorer(width)
        nn.init.zeros_(self.scorer.head_term.bias)  # it starts by agreeing with the draft

    def forward(self, nodes: Tensor, draft: Tensor, is_scored: Tensor) -> tuple[Tensor, Tensor]:
        """The informed nodes, and the corrected logits (batch, head, dependent)."""
        chances = draft.detach().sigmoid() * is_scored
        chances.diagonal(dim1=1, dim2=2).zero_()
        upward, downward = self.send(nodes).chunk(2, dim=-1)
        messages = torch.cat([chances @ upward, chances.mT @ downward], dim=-1)
        nodes = nodes + self.receive(torch.relu(messages + self.own(nodes)))
        return nodes, draft + self.scorer(nodes)
