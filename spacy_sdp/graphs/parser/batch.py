"""Runs the network over segments, in batches of similar length."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy
import torch
from spacy.tokens import Doc
from thinc.api import Model, xp2torch

from spacy_sdp.core import Indices, SdpError
from spacy_sdp.graphs.parser.network import BatchScores
from spacy_sdp.graphs.parser.syntax import read_syntax
from spacy_sdp.ml.encoders.encoding import Segment, Segmented
from spacy_sdp.ml.layers.batching import length_batches
from spacy_sdp.ml.layers.losses import Floats
from spacy_sdp.ml.shim import get_shim


class ParserInput(NamedTuple):
    docs: Sequence[Doc]
    segments: Sequence[Segment]
    pairs: Sequence[Indices] | None = None  # each segment's (head, dependent) rows to label
    threshold: float | None = 0.5  # chooses the pairs, if none are given; None takes best heads


class GraphLogits(NamedTuple):
    """One segment's logits, or their gradients. Node 0 is the root and word i is node i + 1."""

    edges: Floats  # (layers, head node, dependent node): the final scores, then any draft's
    labels: Floats  # (pairs, labels)
    pairs: Indices  # (pairs, 2): head word, dependent word
    classes: Floats = numpy.zeros((0, 0), "float32")  # (words, classes), if the network has any


def read_tensor(doc: Doc, width: int | None = None) -> Any:
    if not doc.tensor.size or len(doc.tensor) != len(doc):
        raise SdpError(
            "A model with doc_tensor needs Doc.tensor. Put a tok2vec or a transformer_tensor "
            "before it, and in training list that in annotating_components. A parser of a _trf "
            "pipeline reads all of the transformer's layers: open it with spacy_sdp.load."
        )
    if width and doc.tensor.shape[1] != width:
        raise SdpError(
            f"The model was trained on a Doc.tensor of width {width}, not {doc.tensor.shape[1]}."
        )
    return doc.tensor


def score_segments(
    model: Model, X: ParserInput, *, is_train: bool = False
) -> tuple[list[GraphLogits], Callable[[list[GraphLogits]], None]]:
    """Each segment's logits, without padding, and the callback for their gradients."""
    words, backprop = model(Segmented(X.docs, X.segments), is_train)
    shim, lengths = get_shim(model), [len(segment.words) for segment in X.segments]
    rows = numpy.split(numpy.arange(len(words)), numpy.cumsum(lengths[:-1], dtype=int))
    trees = _trees(model, X, is_train) if model.attrs["reads_syntax"] else []
    states = None
    if width := shim.cfg.get("tensor_width"):
        found = [model.ops.xp.asarray(read_tensor(X.docs[doc], width)[i]) for doc, i in X.segments]
        states = xp2torch(model.ops.xp.concatenate(found), device=shim.device)
    logits: dict[int, GraphLogits] = {}
    outputs = []
    for batch in length_batches(lengths):
        chosen = shim.tensor(numpy.concatenate([rows[i] for i in batch]))
        pairs = [numpy.insert(X.pairs[i], 0, n, axis=1) for n, i in enumerate(batch) if X.pairs]
        with torch.set_grad_enabled(is_train):
            output = shim.module(
                words.index_select(0, chosen),
                shim.tensor([lengths[i] for i in batch]),
                shim.tensor(numpy.concatenate([trees[i] for i in batch])) if trees else None,
                shim.tensor(numpy.concatenate(pairs)) if pairs else None,
                X.threshold,
                None if states is None else states[chosen],
            )
        logits.update(zip(batch, _unpad(output, [lengths[i] for i in batch]), strict=True))
        outputs += [(batch, output)] * is_train

    def backprop_logits(gradients: list[GraphLogits]) -> None:
        for batch, output in outputs:
            _backward(output, [gradients[i] for i in batch])
        backprop(words.grad)

    return [logits[index] for index in range(len(lengths))], backprop_logits


def _trees(model: Model, X: ParserInput, is_train: bool) -> list[Indices]:
    """Training keeps the Docs' own trees, which saves running a repairer in every epoch."""
    repairer = model.attrs.get("repairer")  # only its bytes, if repair_trees has been turned off
    if callable(repairer) and not is_train:
        return repairer(X.docs, X.segments)
    return read_syntax(model, X.docs, X.segments, is_train)


def _unpad(output: BatchScores, lengths: list[int]) -> Iterator[GraphLogits]:
    edges, labels, pairs, classes = (tensor.numpy(force=True) for tensor in output)
    bounds = pairwise(numpy.searchsorted(pairs[:, 0], numpy.arange(len(lengths) + 1)).tolist())
    for padded, own, n, (start, end) in zip(edges, classes, lengths, bounds, strict=True):
        rows = slice(start, end)
        yield GraphLogits(padded[:, : n + 1, : n + 1], labels[rows], pairs[rows, 1:], own[:n])


def _backward(output: BatchScores, gradients: list[GraphLogits]) -> None:
    d_edges = numpy.zeros(output.edges.shape, dtype="float32")
    d_classes = numpy.zeros(output.classes.shape, dtype="float32")
    for index, (edges, _, _, classes) in enumerate(gradients):
        d_edges[index, :, : edges.shape[1], : edges.shape[2]] = edges
        d_classes[index, : classes.shape[0], : classes.shape[1]] = classes
    d_labels = numpy.concatenate([gradient.labels for gradient in gradients])
    arrays = d_edges, d_labels, d_classes
    tensors = [torch.as_tensor(each, device=output.edges.device) for each in arrays]
    torch.autograd.backward([output.edges, output.labels, output.classes], tensors)
