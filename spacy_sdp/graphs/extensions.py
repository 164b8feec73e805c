"""The graphs' `._` attributes. Getters are module functions, so that workers can pickle them."""

from spacy.tokens import Doc, Span, Token

from spacy_sdp.core.edge import Edge
from spacy_sdp.graphs.view import SemanticGraph, edges_at, get_graph, graph_keys


def semantic_graphs(text: Doc | Span) -> dict[str, SemanticGraph]:
    return {key: graph for key in graph_keys(text.doc) if (graph := get_graph(text, key))}


def semantic_heads(token: Token) -> list[Edge]:
    return [edge for edge in edges_at(token) if edge.dependent.i == token.i]


def semantic_dependents(token: Token) -> list[Edge]:
    return [edge for edge in edges_at(token) if edge.head.i == token.i]


def register_extensions() -> None:
    for container in (Doc, Span):
        container.set_extension("semantic_graph", getter=get_graph, force=True)
        container.set_extension("semantic_graphs", getter=semantic_graphs, force=True)
    Token.set_extension("semantic_heads", getter=semantic_heads, force=True)
    Token.set_extension("semantic_dependents", getter=semantic_dependents, force=True)
