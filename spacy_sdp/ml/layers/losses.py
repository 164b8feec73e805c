"""Summed cross-entropies (Li et al., 2024, eq. 14 and 15) and divergences, with their gradients."""

import numpy
from numpy.typing import NDArray

Floats = NDArray[numpy.float32]


def sigmoid(logits: Floats) -> Floats:
    return numpy.exp(-numpy.logaddexp(0, -logits))


def log_softmax(logits: Floats) -> Floats:
    logits = logits - logits.max(axis=1, keepdims=True)
    return logits - numpy.log(numpy.exp(logits).sum(axis=1, keepdims=True))


def edge_loss(
    logits: Floats, present: NDArray[numpy.bool_], known: NDArray[numpy.bool_]
) -> tuple[float, Floats]:
    """Binary cross-entropy over the `known` pairs."""
    losses = numpy.logaddexp(0, logits) - logits * present
    return float((losses * known).sum()), (sigmoid(logits) - present) * known


def label_loss(logits: Floats, labels: NDArray[numpy.int64]) -> tuple[float, Floats]:
    """Cross-entropy of (pairs, labels) logits, given each pair's label."""
    log_probabilities = log_softmax(logits)
    pairs = numpy.arange(len(labels))
    gradient = numpy.exp(log_probabilities)
    gradient[pairs, labels] -= 1
    return float(-log_probabilities[pairs, labels].sum()), gradient


def edge_divergence(
    logits: Floats, others: Floats, known: NDArray[numpy.bool_]
) -> tuple[float, Floats]:
    """The sum of both KL divergences between two sets of edge logits, and the first's gradient."""
    own, gaps = sigmoid(logits), (logits - others) * known
    excess = (own - sigmoid(others)) * known
    return float((excess * gaps).sum()), excess + own * (1 - own) * gaps


def label_divergence(logits: Floats, others: Floats) -> tuple[float, Floats]:
    """The same for (pairs, labels) logits."""
    own, gaps = numpy.exp(log_softmax(logits)), logits - others
    excess = own - numpy.exp(log_softmax(others))
    return float((excess * gaps).sum()), excess + own * (gaps - (own * gaps).sum(1, keepdims=True))
