"""Dialogues: as views on a Doc and as plain records, and their scores."""

from spacy_sdp.dialogues.conversion import dialogue_to_doc, doc_to_dialogue
from spacy_sdp.dialogues.edus import set_edus
from spacy_sdp.dialogues.extensions import register_extensions
from spacy_sdp.dialogues.records import DISCOURSE_LABELS, Dialogue, Turn
from spacy_sdp.dialogues.scoring import DialogueScores, score_dialogues
from spacy_sdp.dialogues.turns import make_dialogue
from spacy_sdp.dialogues.view import DialogueTree, get_tree, set_tree

__all__ = [
    "DISCOURSE_LABELS",
    "Dialogue",
    "DialogueScores",
    "DialogueTree",
    "Turn",
    "dialogue_to_doc",
    "doc_to_dialogue",
    "get_tree",
    "make_dialogue",
    "score_dialogues",
    "set_edus",
    "set_tree",
]

register_extensions()
