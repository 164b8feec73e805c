"""Semantic dependency graphs for spaCy. Importing the package registers its Doc extensions."""

from importlib.metadata import version

from spacy_sdp.annotations import Edge, SemanticGraph, prune, set_graph
from spacy_sdp.errors import FormatError, SdpError, SdpWarning
from spacy_sdp.pipelines import load

__all__ = [
    "Edge",
    "FormatError",
    "SdpError",
    "SdpWarning",
    "SemanticGraph",
    "load",
    "prune",
    "set_graph",
]
__version__ = version("spacy-sdp")
