"""The semantic parser's network, from word vectors to edge and label scores."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn

from spacy_sdp.graphs.parser.gnn import GNN
from spacy_sdp.graphs.parser.paths import PathScorer, Trees
from spacy_sdp.graphs.parser.second_pass import SecondPass
from spacy_sdp.ml.layers.batching import length_mask
from spacy_sdp.ml.layers.biaffine import EdgeScorer, LabelScorer
from spacy_sdp.ml.layers.embedding import FixedStates
from spacy_sdp.ml.layers.lstm import BiLSTM
from spacy_sdp.ml.precision import autocast

# Bounds the work on labels when an untrained model, or a low threshold, chooses most pairs.
MAX_EDGES_PER_WORD = 8
NO_EDGE = -1  # the relation of a word whose head is hidden, and which then heads itself


class BatchScores(NamedTuple):
    """Node 0 of a sentence is a root whose dependents are the tops; word i is node i + 1."""

    edges: Tensor  # (batch, layers, head, dependent): the final logits, then any draft's
    labels: Tensor  # (pairs, labels)
    pairs: Tensor  # (pairs, 3): sentence, head word, dependent word
    classes: Tensor  # (batch, words, classes)


class GraphScorer(nn.Module):
    """Biaffine scorers over word states and, if there is a GNN, its states too (eq. 4).

    The GNN runs over the syntax tree or, with `predicts_graph`, over a draft of the graph that a
    first edge scorer predicts (DynGL; Li et al., 2022). Tree paths add a term to both scores.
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
        make_path_scorer: Callable[..., PathScorer] | None = None,
        make_lstm: Callable[[int], BiLSTM] | None = None,
        second_pass: bool = False,
        tensor_width: int = 0,
        tensor_dropout: float = 0.4,
        n_classes: int = 0,
        class_width: int = 0,
        mixed_precision: bool = False,
    ) -> None:
        super().__init__()
        self.mixed_precision = mixed_precision
        self.tensor = (
            FixedStates(tensor_width, input_width, tensor_dropout) if tensor_width else None
        )
        self.lstm = make_lstm(input_width) if make_lstm else None
        input_width = self.lstm.width if self.lstm else input_width
        self.root = nn.Parameter(torch.randn(1, 1, input_width))
        self.gnn = make_gnn(input_width) if make_gnn else None
        self.draft_scorer = make_edge_scorer(input_width) if make_gnn and predicts_graph else None
        node_width = input_width + (self.gnn.width if self.gnn else 0)
        self.edge_scorer = make_edge_scorer(node_width)
        self.label_scorer = make_label_scorer(node_width, n_labels=n_labels)
        self.paths = make_path_scorer(node_width, n_labels=n_labels) if make_path_scorer else None
        self.classifier = _classifier(node_width, class_width, n_classes) if n_classes else None
        self.second = SecondPass(node_width, make_edge_scorer) if second_pass else None

    def forward(
        self,
        words: Tensor,
        lengths: Tensor,
        syntax: Tensor | None,
        pairs: Tensor | None,
        threshold: float | None,
        tensor: Tensor | None = None,
    ) -> BatchScores:
        """Score a batch of sentences.

        words: (words, input_width), the sentences one after another.
        syntax: (words, 2), each word's head node and relation, where the tree is needed.
        pairs: the pairs to label; by default, those likelier than `threshold` or, if that is
            None, each word with its best head.
        tensor: (words, tensor_width), another model's states, which are added to the words'.
        """
        with autocast(words.device, self.mixed_precision):
            if self.tensor:
                words = words + self.tensor(tensor)
            if self.lstm:
                words = self.lstm(words, lengths.tolist())
            nodes, is_word = self.pad(words, lengths)
            is_pair = is_word[:, :, None] & is_word[:, None, :]
            drafts = []
            if self.draft_scorer:
                draft, graph = self.draft(nodes, is_word)
                drafts.append(draft)
                nodes = self.with_graph(nodes, graph)
            elif self.gnn:
                assert syntax is not None
                nodes = self.with_graph(nodes, to_graph(syntax, is_word))
            edges = self.edge_scorer(nodes)
            if self.paths:
                assert syntax is not None
                tree = _spread(syntax.clamp(min=0), is_word)
                trees = Trees(*nn.functional.pad(tree, (0, 0, 1, 0)).unbind(-1))
                rows, terms = self.paths(nodes, trees, _scored_pairs(is_word))
                edges = edges + terms[:, 0].index_select(0, rows.ravel()).view_as(edges)
            if self.second:
                drafts.append(edges)
                nodes, edges = self.second(nodes, edges, _scored_pairs(is_word))
            if pairs is None and threshold is not None:
                pairs = _likely_pairs(edges, is_pair, threshold).nonzero()
            elif pairs is None:
                pairs = _best_heads(edges, is_word)
            labels = self.label_scorer(nodes[:, 1:], pairs)
            if self.paths:
                labels = labels + terms[:, 1:].index_select(0, rows[:, 1:, 1:][pairs.unbind(1)])
            classes = self.classifier(nodes[:, 1:]) if self.classifier else nodes[:, 1:, :0]
        layers = torch.stack([edges, *drafts], dim=1)
        return BatchScores(layers.float(), labels.float(), pairs, classes.float())

    def pad(self, words: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """Nodes (batch, 1 + words, width), and which of those after the root are words."""
        is_word = length_mask(lengths, int(lengths.max()))
        roots = self.root.expand(len(lengths), -1, -1)
        return torch.cat([roots, _spread(words, is_word)], dim=1), is_word

    def draft(self, nodes: Tensor, is_word: Tensor) -> tuple[Tensor, Tensor]:
        """The first edge scorer's logits, and the graph of its likely edges."""
        assert self.draft_scorer
        logits = self.draft_scorer(nodes)
        graph = torch.zeros_like(logits, dtype=torch.bool)
        graph[:, 1:, 1:] = _likely_pairs(logits, is_word[:, :, None] & is_word[:, None, :], 0.5)
        graph[:, 0, 1:] = (logits[:, 0, 1:] > 0) & is_word
        return logits, graph

    def with_graph(self, nodes: Tensor, graph: Tensor) -> Tensor:
        assert self.gnn
        return torch.cat([nodes, self.gnn(nodes, graph)], dim=-1)


def _classifier(input_width: int, width: int, n_classes: int) -> nn.Module:
    if not width:
        return nn.Linear(input_width, n_classes)
    return nn.Sequential(nn.Linear(input_width, width, bias=False), nn.Linear(width, n_classes))


def to_graph(edges: Tensor, is_word: Tensor) -> Tensor:
    """An edge for each word, as the GNN takes them. Rows are (head, relation) if the edge ends at
    that word, and otherwise (head, relation, dependent)."""
    sentences, positions = is_word.nonzero().T
    dependents = edges[:, 2] if edges.shape[1] > 2 else positions + 1
    n_nodes = 1 + is_word.shape[1]
    graph = edges.new_zeros(len(is_word), n_nodes, n_nodes)
    return graph.index_put((sentences, edges[:, 0], dependents), 1 + edges[:, 1])


def _spread(rows: Tensor, is_word: Tensor) -> Tensor:
    return rows.new_zeros(*is_word.shape, rows.shape[1]).index_put((is_word,), rows)


def _scored_pairs(is_word: Tensor) -> Tensor:
    """(batch, head, dependent): the root or a word, and a word."""
    heads, dependents = (nn.functional.pad(is_word, (1, 0), value=root) for root in (True, False))
    return heads[:, :, None] & dependents[:, None, :]


def possible_heads(logits: Tensor, is_word: Tensor) -> Tensor:
    """Logits (batch, layers, head, dependent) in which no word can choose itself or padding."""
    is_node = nn.functional.pad(is_word, (1, 0), value=True)
    is_other = ~torch.eye(is_node.shape[1], dtype=torch.bool, device=is_node.device)
    return logits.masked_fill(~(is_node[:, :, None] & is_other)[:, None], -torch.inf)


def _best_heads(logits: Tensor, is_word: Tensor) -> Tensor:
    """Rows of (sentence, head word, dependent word), for the words that don't choose the root."""
    heads = possible_heads(logits[:, None], is_word)[:, 0].argmax(1)[:, 1:] - 1
    sentences, dependents = (is_word & (heads >= 0)).nonzero().T
    return torch.stack([sentences, heads[sentences, dependents], dependents], dim=1)


def _likely_pairs(logits: Tensor, is_pair: Tensor, threshold: float) -> Tensor:
    """(batch, head word, dependent word): pairs of two words whose edge passes the threshold."""
    probabilities = logits.detach()[:, 1:, 1:].float().sigmoid() * is_pair
    probabilities.diagonal(dim1=1, dim2=2).zero_()
    likely = probabilities > threshold
    limits = MAX_EDGES_PER_WORD * is_pair[:, 0].sum(1)
    for sentence in (likely.sum((1, 2)) > limits).nonzero()[:, 0]:
        best = probabilities[sentence].ravel().topk(int(limits[sentence])).values
        likely[sentence] = probabilities[sentence] >= best[-1]
    return likely
