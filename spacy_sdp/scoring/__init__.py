"""Comparing predicted graphs with gold ones."""

from spacy_sdp.scoring.examples import score_examples
from spacy_sdp.scoring.graphs import TOP_LABEL, Counts, GraphScores, score_graphs

__all__ = ["TOP_LABEL", "Counts", "GraphScores", "score_examples", "score_graphs"]
