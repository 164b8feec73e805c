"""What a semantic graph and a dialogue tree have in common."""

from collections.abc import Mapping
from statistics import fmean

from spacy.tokens import Doc, Span, Token

from spacy_sdp.core.edge import Edge
from spacy_sdp.core.errors import SdpError
from spacy_sdp.core.schemes import find_scheme


class Structure:
    edges: list[Edge]
    text: Doc | Span | None

    @property
    def roots(self) -> list[Token]:
        """The words from which the rest is reached: a graph's tops, or a tree's root."""
        raise NotImplementedError

    @property
    def scheme(self) -> str | None:
        """The name of the label scheme, if it is a known one."""
        raise NotImplementedError

    @property
    def glossary(self) -> Mapping[str, str]:
        """The meaning of each of the scheme's labels."""
        return scheme.glossary if (scheme := find_scheme(self.scheme)) else {}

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
