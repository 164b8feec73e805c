"""Semantic graphs and dialogue trees for spaCy. Importing it registers its Doc extensions."""

from importlib.metadata import version

from spacy_sdp.annotations import Edge, SemanticGraph, prune, set_graph
from spacy_sdp.annotations.dialogue import DialogueTree, make_dialogue, set_tree
from spacy_sdp.errors import FormatError, SdpError, SdpWarning
from spacy_sdp.pipelines import load

__all__ = [
    "DialogueTree",
    "Edge",
    "FormatError",
    "SdpError",
    "SdpWarning",
    "SemanticGraph",
    "load",
    "make_dialogue",
    "prune",
    "set_graph",
    "set_tree",
]
__version__ = version("spacy-sdp")
