"""Dialogues: as views on a Doc, and as plain records."""

from spacy_sdp.annotations.dialogue.conversion import dialogue_to_doc, doc_to_dialogue
from spacy_sdp.annotations.dialogue.edus import set_edus
from spacy_sdp.annotations.dialogue.records import DISCOURSE_LABELS, Dialogue, Turn
from spacy_sdp.annotations.dialogue.tree import DialogueTree, get_tree, set_tree
from spacy_sdp.annotations.dialogue.turns import make_dialogue

__all__ = [
    "DISCOURSE_LABELS",
    "Dialogue",
    "DialogueTree",
    "Turn",
    "dialogue_to_doc",
    "doc_to_dialogue",
    "get_tree",
    "make_dialogue",
    "set_edus",
    "set_tree",
]
