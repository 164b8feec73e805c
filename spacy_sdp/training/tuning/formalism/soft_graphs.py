"""Graphs in which every edge has a chance, as one model gives them for another to learn."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from spacy_sdp.core import Indices
from spacy_sdp.graphs.parser.batch import GraphLogits
from spacy_sdp.graphs.parser.decoding import labelled_chances
from spacy_sdp.ml.layers.losses import Floats, log_softmax, sigmoid

MIN_LOGIT = -4.0  # of a pair that is worth keeping


class SoftGraph(NamedTuple):
    pairs: Indices  # (pairs, 2): head word, dependent word
    chances: Floats  # (pairs, labels): that the edge is there, and has the label
    tops: Floats  # (words,)


def soft_graph(logits: GraphLogits, is_unique: NDArray[numpy.bool_]) -> SoftGraph:
    """From calibrated logits. A head's dependents compete for each label that `is_unique`."""
    edges = logits.edges[0, 1:, 1:][*logits.pairs.T]
    kept = edges > MIN_LOGIT
    pairs, chances = logits.pairs[kept], logits.labels[kept]
    if kept.any():
        chances = labelled_chances(edges[kept], chances, pairs[:, 0], is_unique).astype("float32")
    return SoftGraph(pairs, chances, sigmoid(logits.edges[0, 0, 1:]))


def soft_gradients(
    graphs: Sequence[SoftGraph], scores: Sequence[GraphLogits], weight: float
) -> list[GraphLogits]:
    """Those of the cross-entropy for each word, given logits for the graphs' own pairs."""
    scale = weight / sum(len(graph.tops) for graph in graphs)
    gradients = []
    for (pairs, chances, tops), logits in zip(graphs, scores, strict=True):
        present = chances.sum(1, keepdims=True)
        d_edges = sigmoid(logits.edges) * ~numpy.eye(1 + len(tops), dtype=bool)
        d_edges[:, :, 0] = 0
        d_edges[:, 0, 1:] -= tops
        d_edges[:, 1 + pairs[:, 0], 1 + pairs[:, 1]] -= present[:, 0]
        d_labels = present * numpy.exp(log_softmax(logits.labels)) - chances
        gradients.append(GraphLogits(scale * d_edges, scale * d_labels, pairs))
    return gradients
