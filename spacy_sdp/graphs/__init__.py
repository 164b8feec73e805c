"""Semantic graphs: as views on a Doc and as plain sentences, and their scores."""

from spacy.tokens import Doc, Span, Token

from spacy_sdp.core import Arc, Edge
from spacy_sdp.core.counts import Counts
from spacy_sdp.core.storage import prune
from spacy_sdp.graphs import view
from spacy_sdp.graphs.conversion import to_doc, to_sentences
from spacy_sdp.graphs.records import DEFAULT_KEY, Sentence, Word
from spacy_sdp.graphs.scoring import TOP_LABEL, GraphScores, score_examples, score_graphs
from spacy_sdp.graphs.view import (
    SemanticGraph,
    get_graph,
    gold_key,
    graph_keys,
    set_graph,
    without_graphs,
)

__all__ = [
    "DEFAULT_KEY", "TOP_LABEL", "Arc", "Counts", "Edge", "GraphScores", "SemanticGraph", "Sentence",
    "Word", "get_graph", "gold_key", "graph_keys", "prune", "score_examples", "score_graphs",
    "set_graph", "to_doc", "to_sentences", "without_graphs",
]  # fmt: skip

# Getters are module functions, so that worker processes can pickle them.
for _container in (Doc, Span):
    _container.set_extension("semantic_graph", getter=get_graph, force=True)
    _container.set_extension("semantic_graphs", getter=view.semantic_graphs, force=True)
Token.set_extension("semantic_heads", getter=view.semantic_heads, force=True)
Token.set_extension("semantic_dependents", getter=view.semantic_dependents, force=True)
