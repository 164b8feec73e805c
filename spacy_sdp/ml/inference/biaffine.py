"""What the scorers of word pairs compute, as ONNX operators. Both parsers' programs have them."""

from functools import cache
from typing import Any

import torch
from torch import Tensor

from spacy_sdp.core import Indices
from spacy_sdp.ml.inference.layers import apply
from spacy_sdp.ml.inference.program import Graph, Value
from spacy_sdp.ml.layers.biaffine import EdgeScorer, LabelScorer, distance_buckets

_USUAL_LENGTH = 250


def edge_parts(
    graph: Graph, scorer: EdgeScorer, root: Tensor, heads: Value, dependents: Value, *, int8: bool
) -> tuple[Value, list[Value]]:
    """Each word's logit of hanging from the root, (words, 1), and its parts of `edge_table`.

    heads, dependents: the words, through the scorer's `head` and its `dependent`.
    """
    root = scorer.head[:-1](root[0])  # without dropout; it has the last bucket
    weights = scorer.scale * scorer.bilinear(root) + scorer.dependent_term.weight[-1]
    tops = graph.op("Gemm", dependents, weights, scorer.head_term(root)[:, -1], transB=1)
    return tops, [
        apply(graph, scorer.bilinear, heads, int8=int8),
        apply(graph, scorer.head_term, heads),
        dependents,
        apply(graph, scorer.dependent_term, dependents),
    ]


def edge_table(graph: Graph, scorer: EdgeScorer, buckets: Value, *parts: Value) -> Value:
    """One sentence's logits, (head, dependent). `buckets` are from `buckets_for`."""
    heads, head_terms, dependents, dependent_terms = parts
    dependent_terms = graph.op("Transpose", dependent_terms)
    logits = graph.op("Gemm", heads, dependents, alpha=scorer.scale, transB=1)
    if scorer.distances:
        own = graph.op("Slice", buckets, [0, 0], graph.op("Shape", logits))
        head_terms = graph.op("GatherElements", head_terms, own, axis=1)
        dependent_terms = graph.op("GatherElements", dependent_terms, own, axis=0)
    return graph.op("Sum", logits, head_terms, dependent_terms)


def label_logits(graph: Graph, scorer: LabelScorer, heads: Value, dependents: Value) -> Value:
    """Of a diagonal scorer, for rows that have been through its `head` and its `dependent`."""
    factors = heads, dependents, graph.op("Mul", heads, dependents)
    logits: Any = scorer.linear.bias
    for rows, weights in zip(
        factors, (*scorer.linear.weight.chunk(2, 1), scorer.bilinear), strict=True
    ):
        logits = graph.op("Gemm", rows, weights, logits, transB=1)
    return logits


def buckets_for(lengths: list[int]) -> Indices:
    longest = max(lengths)
    return _usual_buckets() if longest <= _USUAL_LENGTH else _buckets(longest)


@cache
def _usual_buckets() -> Indices:
    return _buckets(_USUAL_LENGTH)


def _buckets(n_words: int) -> Indices:
    return distance_buckets(1 + n_words, torch.device("cpu"))[1:, 1:].contiguous().numpy()
