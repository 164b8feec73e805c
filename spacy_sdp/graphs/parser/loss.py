"""The semantic parser's loss (Li et al., 2024, eq. 16)."""

from collections.abc import Sequence

from spacy_sdp.graphs.parser.batch import GraphLogits
from spacy_sdp.graphs.parser.gold import Target
from spacy_sdp.ml.layers.losses import edge_loss, label_loss


def graph_loss(
    targets: Sequence[Target], scores: Sequence[GraphLogits], edge_weight: float
) -> tuple[float, list[GraphLogits]]:
    """The weighted edge and label losses, divided by the number of words, and their gradients."""
    n_words = sum(len(target.words) for target in targets)
    edge_scale, label_scale = edge_weight / n_words, (1 - edge_weight) / n_words
    loss = 0.0
    gradients = []
    for target, logits in zip(targets, scores, strict=True):
        on_edges, d_edges = edge_loss(logits.edges, target.present, target.known)
        on_labels, d_labels = label_loss(logits.labels, target.labels)
        loss += edge_scale * on_edges + label_scale * on_labels
        gradients.append(GraphLogits(edge_scale * d_edges, label_scale * d_labels, target.pairs))
    return loss, gradients
