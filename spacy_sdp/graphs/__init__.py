"""Semantic graphs: as views on a Doc and as plain sentences, and their scores."""

from spacy_sdp.core.counts import Counts
from spacy_sdp.core.edge import Arc, Edge
from spacy_sdp.core.storage import prune
from spacy_sdp.graphs.conversion import to_doc, to_sentences
from spacy_sdp.graphs.extensions import register_extensions
from spacy_sdp.graphs.records import DEFAULT_KEY, Sentence, Word
from spacy_sdp.graphs.scorers import score_examples
from spacy_sdp.graphs.scoring import TOP_LABEL, GraphScores, score_graphs
from spacy_sdp.graphs.view import (
    SemanticGraph,
    get_graph,
    gold_key,
    graph_keys,
    set_graph,
    without_graphs,
)

__all__ = [
    "DEFAULT_KEY",
    "TOP_LABEL",
    "Arc",
    "Counts",
    "Edge",
    "GraphScores",
    "SemanticGraph",
    "Sentence",
    "Word",
    "get_graph",
    "gold_key",
    "graph_keys",
    "prune",
    "score_examples",
    "score_graphs",
    "set_graph",
    "to_doc",
    "to_sentences",
    "without_graphs",
]

register_extensions()
