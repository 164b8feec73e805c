"""Correcting parses: choosing them, the editor's page, and checking the corrected file."""

from spacy_sdp.review.choice import choose

__all__ = ["choose"]
