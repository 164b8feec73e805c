"""Summed cross-entropies (Li et al., 2024, eq. 14 and 15), each with its gradient."""

import numpy
from numpy.typing import NDArray

Floats = NDArray[numpy.float32]


def sigmoid(logits: Floats) -> Floats:
    return numpy.exp(-numpy.logaddexp(0, -logits))


def edge_loss(
    logits: Floats, present: NDArray[numpy.bool_], known: NDArray[numpy.bool_]
) -> tuple[float, Floats]:
    """Binary cross-entropy over the `known` pairs."""
    losses = numpy.logaddexp(0, logits) - logits * present
    return float((losses * known).sum()), (sigmoid(logits) - present) * known


def label_loss(logits: Floats, labels: NDArray[numpy.int64]) -> tuple[float, Floats]:
    """Cross-entropy of (pairs, labels) logits, given each pair's label."""
    log_probabilities = logits - numpy.logaddexp.reduce(logits, axis=1, keepdims=True)
    pairs = numpy.arange(len(labels))
    gradient = numpy.exp(log_probabilities)
    gradient[pairs, labels] -= 1
    return float(-log_probabilities[pairs, labels].sum()), gradient
