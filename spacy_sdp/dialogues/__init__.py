"""Dialogues: as views on a Doc and as plain records, and their scores."""

from functools import partial

from spacy.tokens import Doc, Span, Token

from spacy_sdp.dialogues import edus, signals, turns, view
from spacy_sdp.dialogues.conversion import dialogue_to_doc, doc_to_dialogue
from spacy_sdp.dialogues.edus import set_edus
from spacy_sdp.dialogues.records import DISCOURSE_LABELS, Dialogue, Turn
from spacy_sdp.dialogues.scoring import DialogueScores, score_dialogues
from spacy_sdp.dialogues.turns import make_dialogue
from spacy_sdp.dialogues.view import DialogueTree, get_tree, set_tree

__all__ = [
    "DISCOURSE_LABELS", "Dialogue", "DialogueScores", "DialogueTree", "Turn", "dialogue_to_doc",
    "doc_to_dialogue", "get_tree", "make_dialogue", "score_dialogues", "set_edus", "set_tree",
]  # fmt: skip

# Getters are module functions, so that worker processes can pickle them.
for _container in (Doc, Span):
    _container.set_extension("dialogue_tree", getter=view.get_tree, force=True)
Doc.set_extension("dialogue_id", getter=turns.get_dialogue_id, force=True)
Doc.set_extension("turns", getter=turns.get_turns, force=True)
Doc.set_extension("edus", getter=edus.get_edus, setter=edus.set_edus, force=True)
for _part in (Span, Token):
    _part.set_extension("speaker", getter=turns.get_speaker, force=True)
    _part.set_extension("turn_number", getter=turns.get_turn_number, force=True)
for _name in turns.DETAILS:
    Span.set_extension(_name, getter=partial(turns.get_detail, _name), force=True)
Span.set_extension("signal", getter=signals.get_signal, force=True)
Span.set_extension("signal_scores", getter=signals.get_signal_scores, force=True)
Token.set_extension("dialogue_edge", getter=view.get_edge, force=True)
