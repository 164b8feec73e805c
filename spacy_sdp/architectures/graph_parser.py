"""The semantic parser's model: an encoder, then the network that scores graphs."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy
import torch
from spacy import registry
from spacy.tokens import Doc
from thinc.api import Model, xp2torch
from thinc.types import Floats2d

from spacy_sdp.annotations.words import Indices
from spacy_sdp.architectures.encoding import Segment, encode, initialize_encoder
from spacy_sdp.architectures.precision import with_precision
from spacy_sdp.architectures.shim import TorchShim, get_shim, split_rows
from spacy_sdp.architectures.syntax import read_syntax
from spacy_sdp.architectures.vocabulary import Vocabulary
from spacy_sdp.errors import SdpError
from spacy_sdp.nn.batching import length_batches
from spacy_sdp.nn.biaffine import EdgeScorer, LabelScorer
from spacy_sdp.nn.gnn import GNN, GNNKind
from spacy_sdp.nn.graph_scorer import GraphScorer
from spacy_sdp.nn.losses import Floats
from spacy_sdp.nn.paths import N_RELATIONS, PathScorer


class ParserInput(NamedTuple):
    docs: Sequence[Doc]
    segments: Sequence[Segment]
    pairs: Sequence[Indices] | None = None  # each segment's (head, dependent) rows to label
    threshold: float = 0.5  # chooses the pairs, if none are given


class GraphScores(NamedTuple):
    """One segment's logits, or their gradients. Node 0 is the root and word i is node i + 1."""

    edges: Floats  # (layers, head node, dependent node): the final scores, then any draft's
    labels: Floats  # (pairs, labels)
    pairs: Indices  # (pairs, 2): head word, dependent word


@registry.architectures("spacy_sdp.GraphParser.v1")
def build_graph_parser(
    tok2vec: Model[list[Doc], list[Floats2d]],
    edge_width: int = 256,
    label_width: int = 128,
    diagonal_labels: bool = True,
    distances: bool = True,
    dropout: float = 0.2,
    gnn: GNNKind | None = None,
    gnn_graph: Literal["syntax", "predicted"] = "syntax",
    gnn_width: int = 192,
    gnn_depth: int = 3,
    gnn_dropout: float = 0.25,
    gat_heads: int = 3,
    learn_rate_scale: float = 1.0,
    typed_edges: bool = False,
    path_width: int = 0,
    mixed_precision: bool = False,
    doc_tensor: bool = False,
) -> Model[ParserInput, list[GraphScores]]:
    """Biaffine edge and label scorers over `tok2vec`, with or without a GNN between them.

    diagonal_labels: keep only the diagonal of each label's matrix, which is far smaller.
    distances: let edge scores depend on the distance between the words.
    gnn_graph: what the GNN runs over: the Doc's syntax tree, or a graph that the model predicts.
    learn_rate_scale: how many times as fast as a pre-trained `tok2vec` the new layers learn.
    typed_edges: the GNN's messages depend on each edge's direction and syntactic label.
    path_width: the size of the features of the tree path between two words; 0 leaves them out.
    mixed_precision: multiply matrices in bfloat16, on a GPU or CPU that has it.
    doc_tensor: add the states that an earlier component left in `Doc.tensor` to the words' own.
    """
    if typed_edges and not gnn:
        raise SdpError("typed_edges needs a gnn.")
    if gnn == "gat" and gnn_width % gat_heads:
        raise SdpError(f"gnn_width ({gnn_width}) must be a multiple of gat_heads ({gat_heads}).")
    make_gnn = partial(
        GNN,
        width=gnn_width,
        depth=gnn_depth,
        dropout=gnn_dropout,
        n_heads=gat_heads,
        typed_edges=typed_edges,
    )
    make_path_scorer = partial(PathScorer, width=path_width, dropout=dropout)
    make_module = partial(
        GraphScorer,
        make_edge_scorer=partial(
            EdgeScorer, width=edge_width, dropout=dropout, distances=distances
        ),
        make_label_scorer=partial(
            LabelScorer, width=label_width, dropout=dropout, diagonal=diagonal_labels
        ),
        make_gnn=partial(make_gnn, kind=gnn) if gnn else None,
        predicts_graph=gnn_graph == "predicted",
        make_path_scorer=make_path_scorer if path_width else None,
    )
    attrs: dict[str, Any] = {"reads_syntax": bool(path_width or (gnn and gnn_graph == "syntax"))}
    if doc_tensor:
        attrs["reads_tensor"] = True
    if path_width or (typed_edges and gnn_graph == "syntax"):
        attrs["relations"] = Vocabulary(N_RELATIONS, min_count=1)
    return Model(
        "graph_parser",
        with_precision(_forward, mixed_precision),
        init=_init,
        layers=[tok2vec],
        refs={"tok2vec": tok2vec},
        dims={"nO": None},
        attrs=attrs,
        shims=[TorchShim(make_module, learn_rate_scale)],
    )


def _init(model: Model, X: ParserInput | None = None, Y: Any = None) -> None:
    width = initialize_encoder(model.get_ref("tok2vec"), X.docs if X else [])
    sizes = {"input_width": width, "n_labels": model.get_dim("nO")}
    if X and model.attrs.get("reads_tensor"):
        sizes["tensor_width"] = _tensor(X.docs[0]).shape[1]
    get_shim(model).build(**sizes)


def _tensor(doc: Doc, width: int | None = None) -> Any:
    if not doc.tensor.size or len(doc.tensor) != len(doc):
        raise SdpError(
            "A model with doc_tensor needs Doc.tensor. Put a tok2vec or a transformer_tensor "
            "before it, and in training list that in annotating_components."
        )
    if width and doc.tensor.shape[1] != width:
        raise SdpError(
            f"The model was trained on a Doc.tensor of width {width}, not {doc.tensor.shape[1]}."
        )
    return doc.tensor


def _forward(model: Model, X: ParserInput, is_train: bool) -> tuple[list[GraphScores], Callable]:
    vectors, backprop_encode = encode(model.get_ref("tok2vec"), X.docs, X.segments, is_train)
    trees = (
        read_syntax(model, X.docs, X.segments, is_train) if model.attrs["reads_syntax"] else None
    )
    width = get_shim(model).cfg.get("tensor_width")
    tensors = [_tensor(X.docs[doc], width)[words] for doc, words in X.segments] if width else None
    scores: dict[int, GraphScores] = {}
    callbacks = []
    for batch in length_batches([len(segment.words) for segment in X.segments]):
        batch_scores, backprop = _score_batch(
            model,
            [vectors[index] for index in batch],
            [trees[index] for index in batch] if trees else None,
            [tensors[index] for index in batch] if tensors else None,
            [X.pairs[index] for index in batch] if X.pairs else None,
            X.threshold,
            is_train,
        )
        scores.update(zip(batch, batch_scores, strict=True))
        if is_train:
            callbacks.append((batch, backprop))

    def backprop_parser(d_scores: list[GraphScores]) -> None:
        d_vectors: dict[int, Floats2d] = {}
        for batch, backprop in callbacks:
            d_vectors.update(zip(batch, backprop([d_scores[i] for i in batch]), strict=True))
        backprop_encode([d_vectors[index] for index in range(len(vectors))])

    return [scores[index] for index in range(len(vectors))], backprop_parser


def _score_batch(
    model: Model,
    vectors: list[Floats2d],
    trees: list[Indices] | None,
    tensors: list[Floats2d] | None,
    pairs: list[Indices] | None,
    threshold: float,
    is_train: bool,
) -> tuple[list[GraphScores], Callable]:
    """Run the network on segments of similar length, and take the padding off its scores."""
    shim, xp = get_shim(model), model.ops.xp
    lengths = [len(words) for words in vectors]
    numbered = [numpy.insert(rows, 0, index, axis=1) for index, rows in enumerate(pairs or [])]
    output, backprop = shim.run(
        xp2torch(xp.concatenate(vectors), requires_grad=is_train, device=shim.device),
        shim.tensor(lengths),
        shim.tensor(numpy.concatenate(trees)) if trees else None,
        shim.tensor(numpy.concatenate(numbered)) if pairs else None,
        threshold,
        xp2torch(xp.concatenate([*map(xp.asarray, tensors)]), device=shim.device)
        if tensors
        else None,
        is_train=is_train,
    )
    edges, labels, rows = (tensor.numpy(force=True) for tensor in output)
    bounds = numpy.searchsorted(rows[:, 0], numpy.arange(len(lengths) + 1)).tolist()
    scores = [
        GraphScores(edges[i, :, : n + 1, : n + 1], labels[start:end], rows[start:end, 1:])
        for i, (n, start, end) in enumerate(zip(lengths, bounds, bounds[1:], strict=False))
    ]

    def backprop_batch(d_scores: list[GraphScores]) -> list[Floats2d]:
        d_edges = numpy.zeros_like(edges)
        for i, (n, gradient) in enumerate(zip(lengths, d_scores, strict=True)):
            d_edges[i, :, : n + 1, : n + 1] = gradient.edges
        d_labels = numpy.concatenate([gradient.labels for gradient in d_scores])
        gradients = [torch.as_tensor(each, device=shim.device) for each in (d_edges, d_labels)]
        d_words, *_ = backprop([output.edges, output.labels], gradients)
        return split_rows(d_words, lengths)

    return scores, backprop_batch
