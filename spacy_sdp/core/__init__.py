"""What every other part builds on: edges, words, storage on a Doc, label schemes and errors."""

from spacy_sdp.core.edge import Arc, Edge, Structure
from spacy_sdp.core.errors import FormatError, SdpError, SdpWarning, warn
from spacy_sdp.core.words import Indices, positions_of, sentence_starts, sentence_words

__all__ = [
    "Arc", "Edge", "FormatError", "Indices", "SdpError", "SdpWarning", "Structure", "positions_of",
    "sentence_starts", "sentence_words", "warn",
]  # fmt: skip
