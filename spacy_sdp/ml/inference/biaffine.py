"""What the scorers of word pairs compute, as ONNX operators. Both parsers' programs have them."""

from functools import cache
from typing import Any, Literal

import numpy
import torch
from torch import Tensor

from spacy_sdp.core import Indices
from spacy_sdp.ml.inference.groups import Group
from spacy_sdp.ml.inference.layers import apply
from spacy_sdp.ml.inference.program import Graph, Value
from spacy_sdp.ml.layers.biaffine import EdgeScorer, LabelScorer, distance_buckets

Role = Literal["head", "dependent"]

_USUAL_NODES = 256
_VECTOR = 16  # rows of whole vectors are summed alike, whatever their padding


def root_logits(graph: Graph, scorer: EdgeScorer, root: Tensor, dependents: Value) -> Value:
    """Each word's logit of hanging from the root, (words, 1), given the scorer's `dependent`."""
    root = scorer.head[:-1](root[0])  # without dropout; it has the last bucket
    weights = scorer.scale * scorer.bilinear(root) + scorer.dependent_term.weight[-1]
    return graph.op("Gemm", dependents, weights, scorer.head_term(root)[:, -1], transB=1)


def edge_logits(
    group: Group, scorer: EdgeScorer, buckets: Value, heads: Value, dependents: Value, *, by: Role
) -> Value:
    """A row for each word in that role, and a column for each place in its sentence.

    The logit is -inf at the word's own place, and past the sentence's end.

    buckets: from `buckets_for`. They tell the number of columns.
    heads, dependents: the group's rows, through the scorer's `head` and its `dependent`.
    """
    op = group.graph.op
    logits, n_steps = _tables(group, scorer, buckets, heads, dependents), op("Shape", group.steps)
    logits = logits if by == "head" else op("Transpose", logits, perm=[0, 2, 1])
    is_word = op("Less", group.steps, op("Unsqueeze", group.lengths, [1, 2]))
    is_itself = op("Equal", group.steps, op("Unsqueeze", group.steps, [1]))
    never = numpy.float32("-inf")
    logits = op("Flatten", op("Where", op("Xor", is_word, is_itself), logits, never), axis=2)
    padding = op("Concat", [0], op("Sub", op("Shape", buckets, start=1), n_steps), axis=0)
    return op("Pad", logits, padding, never, [1])


def _tables(
    group: Group, scorer: EdgeScorer, buckets: Value, heads: Value, dependents: Value
) -> Value:
    """(sequences, head, dependent)."""
    graph, op = group.graph, group.graph.op
    parts = (
        apply(graph, scorer.bilinear, heads),
        dependents,
        apply(graph, scorer.head_term, heads),
        apply(graph, scorer.dependent_term, dependents),
    )
    shape = op("Concat", op("Shape", group.lengths), op("Shape", group.steps), [-1], axis=0)
    heads, dependents, head_terms, dependent_terms = (op("Reshape", each, shape) for each in parts)
    logits = op("com.microsoft.FusedMatMul", heads, dependents, alpha=scorer.scale, transB=1)
    dependent_terms = op("Transpose", dependent_terms, perm=[0, 2, 1])
    if scorer.distances:
        own = op("Slice", buckets, [0, 0], op("Shape", logits, start=1))
        own = op("Expand", own, op("Shape", logits))
        head_terms = op("GatherElements", head_terms, own, axis=2)
        dependent_terms = op("GatherElements", dependent_terms, own, axis=1)
    return op("Sum", logits, head_terms, dependent_terms)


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
    """(head, dependent), for enough words to fill whole vectors, together with the root."""
    size = _VECTOR * (1 + max(lengths) // _VECTOR) - 1
    return (_usual_buckets() if size < _USUAL_NODES else _buckets(1 + size))[:size, :size].copy()


@cache
def _usual_buckets() -> Indices:
    return _buckets(_USUAL_NODES)


def _buckets(n_nodes: int) -> Indices:
    return distance_buckets(n_nodes, torch.device("cpu"))[1:, 1:].contiguous().numpy()
