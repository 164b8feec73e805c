"""The semantic parser's network, from word vectors to edge and label scores."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn

from spacy_sdp.nn.batching import length_mask
from spacy_sdp.nn.biaffine import EdgeScorer, LabelScorer
from spacy_sdp.nn.gnn import GNN

# Bounds the work on labels when an untrained model, or a low threshold, chooses most pairs.
MAX_EDGES_PER_WORD = 8


class BatchScores(NamedTuple):
    """Node 0 of a sentence is a root whose dependents are the tops; word i is node i + 1."""

    edges: Tensor  # (batch, layers, head, dependent): the final logits, then any draft's
    labels: Tensor  # (pairs, labels)
    pairs: Tensor  # (pairs, 3): sentence, head word, dependent word


class GraphScorer(nn.Module):
    """Biaffine scorers over word states and, if there is a GNN, its states too (eq. 4).

    The GNN runs over the syntax tree or, with `predicts_graph`, over a draft of the graph that a
    first edge scorer predicts (DynGL; Li et al., 2022).
    """

    def __init__(
        self,
        input_width: int,
        n_labels: int,
        *,
        make_edge_scorer: Callable[[int], EdgeScorer],
        make_label_scorer: Callable[..., LabelScorer],
        make_gnn: Callable[[int], GNN] | None,
        predicts_graph: bool,
    ) -> None:
        super().__init__()
        self.root = nn.Parameter(torch.randn(1, 1, input_width))
        self.gnn = make_gnn(input_width) if make_gnn else None
        self.draft_scorer = make_edge_scorer(input_width) if make_gnn and predicts_graph else None
        node_width = input_width + (self.gnn.width if self.gnn else 0)
        self.edge_scorer = make_edge_scorer(node_width)
        self.label_scorer = make_label_scorer(node_width, n_labels=n_labels)

    def forward(
        self,
        words: Tensor,
        lengths: Tensor,
        syntax_heads: Tensor | None,
        pairs: Tensor | None,
        threshold: float,
    ) -> BatchScores:
        """Score a batch of sentences.

        words: (words, input_width), the sentences one after another.
        syntax_heads: (words,), each word's head node, where the GNN needs the tree.
        pairs: the pairs to label; by default, those likelier than `threshold`.
        """
        is_word = length_mask(lengths, int(lengths.max()))
        padded = words.new_zeros(*is_word.shape, words.shape[1]).index_put((is_word,), words)
        nodes = torch.cat([self.root.expand(len(lengths), -1, -1), padded], dim=1)
        is_pair = is_word[:, :, None] & is_word[:, None, :]
        drafts = []
        if self.gnn:
            adjacent = nn.functional.pad(torch.zeros_like(is_pair), (1, 0, 1, 0))
            if self.draft_scorer:
                drafts.append(self.draft_scorer(nodes))
                adjacent[:, 1:, 1:] = _likely_pairs(drafts[0], is_pair, 0.5)
                adjacent[:, 0, 1:] = (drafts[0][:, 0, 1:] > 0) & is_word
            else:
                sentences, positions = is_word.nonzero().T
                adjacent[sentences, syntax_heads, positions + 1] = True
            nodes = torch.cat([nodes, self.gnn(nodes, adjacent)], dim=-1)
        edges = self.edge_scorer(nodes)
        if pairs is None:
            pairs = _likely_pairs(edges, is_pair, threshold).nonzero()
        labels = self.label_scorer(nodes[:, 1:], pairs)
        return BatchScores(torch.stack([edges, *drafts], dim=1), labels, pairs)


def _likely_pairs(logits: Tensor, is_pair: Tensor, threshold: float) -> Tensor:
    """(batch, head word, dependent word): pairs of two words whose edge passes the threshold."""
    probabilities = logits.detach()[:, 1:, 1:].sigmoid() * is_pair
    probabilities.diagonal(dim1=1, dim2=2).zero_()
    likely = probabilities > threshold
    limits = MAX_EDGES_PER_WORD * is_pair[:, 0].sum(1)
    for sentence in (likely.sum((1, 2)) > limits).nonzero()[:, 0]:
        best = probabilities[sentence].ravel().topk(int(limits[sentence])).values
        likely[sentence] = probabilities[sentence] >= best[-1]
    return likely
