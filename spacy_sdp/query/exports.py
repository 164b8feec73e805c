"""Graphs and trees as NetworkX and PyTorch Geometric have them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from spacy_sdp.core import SdpError, Structure

if TYPE_CHECKING:  # both are slow to import
    from networkx import MultiDiGraph
    from torch_geometric.data import Data


def to_networkx(structure: Structure) -> "MultiDiGraph":
    """Attributes are plain values, so that NetworkX can save them."""
    from networkx import MultiDiGraph

    graph = MultiDiGraph()
    roots = {root.i for root in structure.roots}
    for token in structure.span:
        if not token.text.isspace():
            graph.add_node(token.i, text=token.text, is_top=token.i in roots)
    for head, dependent, label, score in structure.edges:
        graph.add_edge(head.i, dependent.i, label=label, score=score)
    return graph


def to_pyg(structure: Structure, labels: Sequence[str] | None) -> "Data":
    import torch
    from torch_geometric.data import Data

    labels = list(structure.glossary) if labels is None else labels
    ids = {label: number for number, label in enumerate(labels)}
    span, edges = structure.span, structure.edges
    if unknown := sorted({edge.label for edge in edges} - ids.keys()):
        raise SdpError(
            f"There is no id for {', '.join(unknown)}. Give to_pyg a list of all labels, such as "
            "the parser's `labels`."
        )
    ends = torch.tensor([(edge.head.i, edge.dependent.i) for edge in edges], dtype=torch.int64)
    roots = {root.i for root in structure.roots}
    return Data(
        edge_index=ends.view(-1, 2).T.contiguous() - span.start,
        edge_type=torch.tensor([ids[edge.label] for edge in edges], dtype=torch.int64),
        edge_score=torch.tensor([edge.score for edge in edges], dtype=torch.float32),
        is_top=torch.tensor([token.i in roots for token in span], dtype=torch.bool),
        words=[token.text for token in span],
        num_nodes=len(span),
    )
