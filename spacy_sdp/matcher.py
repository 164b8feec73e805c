"""`spacy_sdp.GraphMatcher`, which takes a graph or a tree."""

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from spacy_sdp.core import Edge, SdpError
from spacy_sdp.dialogues import get_tree
from spacy_sdp.graphs import get_graph, graph_keys
from spacy_sdp.query.matcher import EdgeMatcher


class GraphMatcher(EdgeMatcher):
    """Finds patterns in a Doc's semantic graph or, if it has none, in its dialogue tree.

    graph_key: which of several graphs.
    dialogue: use the tree, even where there is a graph.
    validate: accepted as `DependencyMatcher` does, but patterns are always checked.
    """

    def __init__(
        self,
        vocab: Vocab,
        *,
        graph_key: str | None = None,
        dialogue: bool = False,
        validate: bool = True,
    ) -> None:
        if dialogue and graph_key is not None:
            raise SdpError("Give graph_key for a graph or dialogue for a tree, not both.")
        super().__init__(vocab)
        self.graph_key, self.dialogue = graph_key, dialogue

    def _edges(self, text: Doc | Span) -> list[Edge]:
        keys = graph_keys(text.doc)
        uses_tree = self.dialogue or (self.graph_key is None and not keys)
        if found := get_tree(text) if uses_tree else get_graph(text, self.graph_key):
            return found.edges
        if self.graph_key is not None:
            raise SdpError(f"The Doc has no graph {self.graph_key!r}, only: {', '.join(keys)}.")
        wanted = "dialogue tree" if self.dialogue else "semantic graph or dialogue tree"
        raise SdpError(f"The Doc has no {wanted} to match. Run a parser on it first.")
