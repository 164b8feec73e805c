"""Semantic graphs and dialogue trees for spaCy. Importing it registers its Doc extensions."""

from importlib.metadata import version

from spacy_sdp.annotations import Edge, SemanticGraph, prune, set_graph
from spacy_sdp.annotations.dialogue import DialogueTree, make_dialogue, set_tree
from spacy_sdp.annotations.glossary import explain
from spacy_sdp.drawing import render
from spacy_sdp.errors import FormatError, SdpError, SdpWarning
from spacy_sdp.pipelines import load
from spacy_sdp.query.discourse import QAPair, SpanEdge
from spacy_sdp.query.matcher import GraphMatcher
from spacy_sdp.query.triples import Triple

__all__ = [
    "DialogueTree",
    "Edge",
    "FormatError",
    "GraphMatcher",
    "QAPair",
    "SdpError",
    "SdpWarning",
    "SemanticGraph",
    "SpanEdge",
    "Triple",
    "explain",
    "load",
    "make_dialogue",
    "prune",
    "render",
    "set_graph",
    "set_tree",
]
__version__ = version("spacy-sdp")
