"""What semantic graphs and dialogue trees can both do.

The work is in `query` and `drawing`, which need these classes, so the methods import it late.
"""

from collections.abc import Sequence
from functools import cached_property
from statistics import fmean
from typing import TYPE_CHECKING

from spacy.tokens import Doc, Span, Token

from spacy_sdp.annotations.edge import Edge
from spacy_sdp.errors import SdpError

if TYPE_CHECKING:
    from networkx import MultiDiGraph
    from torch_geometric.data import Data

    from spacy_sdp.query.walking import Hierarchy


class Structure:
    edges: list[Edge]
    text: Doc | Span | None

    @property
    def roots(self) -> list[Token]:
        """The words from which the rest is reached: a graph's tops, or a tree's root."""
        raise NotImplementedError

    @property
    def scheme(self) -> str | None:
        """The name of the labels' glossary, if they have one."""
        raise NotImplementedError

    @property
    def span(self) -> Span:
        """The text that this is about."""
        if self.text is None:
            raise SdpError(f"This {type(self).__name__} has no text. Read it from a Doc or a Span.")
        return self.text[:]

    @property
    def confidence(self) -> float:
        """The mean score of the edges, and 1 if there are none."""
        return fmean([edge.score for edge in self.edges] or [1.0])

    @cached_property
    def _hierarchy(self) -> "Hierarchy":
        from spacy_sdp.query.walking import Hierarchy

        return Hierarchy(self)

    def arguments(self, word: Token | Span, *labels: str | Sequence[str]) -> list[Token]:
        """The dependents of a word or a Span, outside it, with any of the labels or with any."""
        from spacy_sdp.query import walking

        wanted = [label for each in labels for label in ([each] if isinstance(each, str) else each)]
        return walking.arguments(self, word, wanted)

    def path(
        self, source: Token | Span, target: Token | Span, *, directed: bool = False
    ) -> list[Edge] | None:
        """The fewest edges that lead from source to target, or None if none do."""
        from spacy_sdp.query import walking

        return walking.shortest_path(self, source, target, directed=directed)

    def phrase(self, word: Token) -> Span:
        """The word with its arguments and modifiers."""
        from spacy_sdp.query import walking

        return walking.phrase(self, word)

    def to_networkx(self) -> "MultiDiGraph":
        """The words by `Token.i`, and the edges with their `label` and `score`."""
        from spacy_sdp.query import exports

        return exports.to_networkx(self)

    def to_pyg(self, labels: Sequence[str] | None = None) -> "Data":
        """A node for each token. A label's id is its place in `labels`, or in the glossary."""
        from spacy_sdp.query import exports

        return exports.to_pyg(self, labels)

    def _repr_html_(self) -> str | None:
        from spacy_sdp.drawing import render

        return None if self.text is None else render(self, page=False)
