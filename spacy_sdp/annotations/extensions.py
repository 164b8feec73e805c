"""The `._` attributes. Getters are module functions, so that worker processes can pickle them."""

from spacy.tokens import Doc, Span, Token

from spacy_sdp.annotations import storage
from spacy_sdp.annotations.dialogue import edus, signals, tree, turns
from spacy_sdp.annotations.edge import Edge
from spacy_sdp.annotations.graph import SemanticGraph, edges_at, get_graph, graph_keys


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
        container.set_extension("dialogue_tree", getter=tree.get_tree, force=True)
    Token.set_extension("semantic_heads", getter=semantic_heads, force=True)
    Token.set_extension("semantic_dependents", getter=semantic_dependents, force=True)
    Doc.set_extension("dialogue_id", getter=turns.get_dialogue_id, force=True)
    Doc.set_extension("turns", getter=turns.get_turns, force=True)
    Doc.set_extension("edus", getter=edus.get_edus, setter=edus.set_edus, force=True)
    Span.set_extension("speaker", getter=turns.get_speaker, force=True)
    Span.set_extension("signal", getter=signals.get_signal, force=True)
    Span.set_extension("signal_scores", getter=signals.get_signal_scores, force=True)
    Token.set_extension("speaker", getter=turns.get_speaker, force=True)
    Token.set_extension("dialogue_edge", getter=tree.get_edge, force=True)
    Doc.set_extension("sdp_data", getter=storage.dump, setter=storage.restore, force=True)
