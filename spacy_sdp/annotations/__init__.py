"""Semantic graphs: as views on a Doc, and as plain sentences."""

from spacy_sdp.annotations.conversion import to_doc, to_sentences
from spacy_sdp.annotations.edge import Edge
from spacy_sdp.annotations.extensions import register_extensions
from spacy_sdp.annotations.graph import (
    DEFAULT_KEY,
    SemanticGraph,
    get_graph,
    gold_key,
    graph_keys,
    set_graph,
    without_graphs,
)
from spacy_sdp.annotations.sentence import Arc, Sentence, Word
from spacy_sdp.annotations.storage import prune

__all__ = [
    "DEFAULT_KEY",
    "Arc",
    "Edge",
    "SemanticGraph",
    "Sentence",
    "Word",
    "get_graph",
    "gold_key",
    "graph_keys",
    "prune",
    "set_graph",
    "to_doc",
    "to_sentences",
    "without_graphs",
]

register_extensions()
