"""The semantic parser's model: an encoder, then the network that scores graphs."""

from collections.abc import Sequence
from copy import deepcopy
from functools import partial
from typing import Any, Literal

from spacy import registry
from spacy.tokens import Doc
from thinc.api import Model
from thinc.types import Floats2d
from torch import Tensor

from spacy_sdp.core import SdpError
from spacy_sdp.graphs.parser.batch import read_tensor
from spacy_sdp.graphs.parser.gnn import GNN, GNNKind
from spacy_sdp.graphs.parser.network import GraphScorer
from spacy_sdp.graphs.parser.paths import N_RELATIONS, PathScorer
from spacy_sdp.graphs.parser.repair import Repairer
from spacy_sdp.ml.encoders.bilstm import check_width
from spacy_sdp.ml.encoders.encoding import Segmented
from spacy_sdp.ml.encoders.vocabulary import Vocabulary
from spacy_sdp.ml.layers.biaffine import EdgeScorer, LabelScorer
from spacy_sdp.ml.layers.lstm import BiLSTM
from spacy_sdp.ml.parser_model import parser_model
from spacy_sdp.ml.shim import TorchShim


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
    repair_trees: bool = False,
    tensor_dropout: float = 0.4,
    lstm_depth: int = 0,
    second_pass: bool = False,
    class_width: int = 0,
) -> Model[Segmented, Tensor]:
    """Biaffine edge and label scorers over `tok2vec`, with or without a GNN between them.

    diagonal_labels: keep only the diagonal of each label's matrix, which is far smaller.
    distances: let edge scores depend on the distance between the words.
    gnn_graph: what the GNN runs over: the Doc's syntax tree, or a graph that the model predicts.
    learn_rate_scale: how many times as fast as a pre-trained `tok2vec` the new layers learn.
    typed_edges: the GNN's messages depend on each edge's direction and syntactic label.
    path_width: the size of the features of the tree path between two words; 0 leaves them out.
    mixed_precision: multiply matrices in bfloat16, on a GPU or CPU that has it.
    doc_tensor: add the states that an earlier component left in `Doc.tensor` to the words' own.
    repair_trees: in parsing, read each tree as a frozen copy of the pre-trained network mends it.
    tensor_dropout: the rate for those states.
    lstm_depth: BiLSTM layers before the scorers, which unlike `tok2vec` see those states too.
    second_pass: score the pairs again, knowing each word's neighbours in the first pass's graph.
    class_width: narrow a word's state to this before scoring frames and tags, for speed; 0 doesn't.
    """
    if typed_edges and not gnn:
        raise SdpError("typed_edges needs a gnn.")
    if gnn == "gat" and gnn_width % gat_heads:
        raise SdpError(f"gnn_width ({gnn_width}) must be a multiple of gat_heads ({gat_heads}).")
    gnn_size: Any = {"width": gnn_width, "depth": gnn_depth, "n_heads": gat_heads}
    make_gnn = partial(GNN, dropout=gnn_dropout, typed_edges=typed_edges, **gnn_size)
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
        make_lstm=partial(_make_lstm, depth=lstm_depth, dropout=dropout) if lstm_depth else None,
        second_pass=second_pass,
        class_width=class_width,
        tensor_dropout=tensor_dropout,
        mixed_precision=mixed_precision,
    )
    attrs: dict[str, Any] = {"reads_syntax": bool(path_width or (gnn and gnn_graph == "syntax"))}
    if path_width or (typed_edges and gnn_graph == "syntax"):
        attrs["relations"] = Vocabulary(N_RELATIONS, min_count=1)

    def assemble(encoder: Model) -> Model[Segmented, Tensor]:
        shim = TorchShim(make_module, learn_rate_scale)
        options: Any = {"dims": {"nO": None}, "attrs": deepcopy(attrs)}
        return parser_model("graph_parser", encoder, shim, _sizes, mixed_precision, **options)

    model = assemble(tok2vec)
    if doc_tensor:
        model.attrs["reads_tensor"] = True
    if repair_trees:
        if "relations" not in attrs:
            raise SdpError("repair_trees needs typed_edges or a path_width.")
        model.attrs["repairer"] = Repairer(assemble(tok2vec.copy()))
    return model


def _make_lstm(width: int, *, depth: int, dropout: float) -> BiLSTM:
    check_width(width)
    return BiLSTM(width, width=width, depth=depth, dropout=dropout, residual=True)


def _sizes(model: Model, docs: Sequence[Doc]) -> dict[str, int]:
    sizes = {"n_classes": n} if (n := model.attrs.get("n_classes")) else {}
    if "reads_tensor" in model.attrs:
        sizes["tensor_width"] = read_tensor(docs[0]).shape[1]
    return sizes
