"""Semantic graphs and dialogue trees for spaCy. Importing it registers its Doc extensions."""

from importlib.metadata import version

from spacy_sdp import moved
from spacy_sdp.core import Edge, FormatError, SdpError, SdpWarning, lexemes  # noqa: F401 (a callback)
from spacy_sdp.core.schemes import explain
from spacy_sdp.core.storage import prune
from spacy_sdp.dialogues import DialogueTree, make_dialogue, set_tree
from spacy_sdp.dialogues.discourse import QAPair, SpanEdge
from spacy_sdp.graphs import SemanticGraph, set_graph
from spacy_sdp.graphs.facts.fact import Fact
from spacy_sdp.graphs.facts.network import fact_graph
from spacy_sdp.graphs.facts.triples import Triple
from spacy_sdp.matcher import GraphMatcher
from spacy_sdp.ml import streaming_senter  # noqa: F401 (registers the factory)
from spacy_sdp.pipelines import load
from spacy_sdp.rendering import render

__all__ = [
    "DialogueTree", "Edge", "Fact", "FormatError", "GraphMatcher", "QAPair", "SdpError",
    "SdpWarning", "SemanticGraph", "SpanEdge", "Triple", "explain", "fact_graph", "load",
    "make_dialogue", "prune", "render", "set_graph", "set_tree",
]  # fmt: skip
__version__ = version("spacy-sdp")


moved.install()
