"""Comparing predicted graphs and dialogue trees with gold ones."""

from spacy_sdp.scoring.dialogues import DialogueScores, score_dialogues
from spacy_sdp.scoring.examples import score_examples
from spacy_sdp.scoring.graphs import TOP_LABEL, Counts, GraphScores, score_graphs

__all__ = [
    "TOP_LABEL",
    "Counts",
    "DialogueScores",
    "GraphScores",
    "score_dialogues",
    "score_examples",
    "score_graphs",
]
