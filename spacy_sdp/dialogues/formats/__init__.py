"""Files of dialogues: treebanks, and chats as people keep them. Each format is a module."""

from spacy_sdp.dialogues.formats.detection import detect, is_dialogue_file
from spacy_sdp.dialogues.formats.dispatch import (
    INPUT_FORMATS,
    OUTPUT_FORMATS,
    convert,
    output_format,
    read,
    write,
    write_docs,
)

__all__ = [
    "INPUT_FORMATS",
    "OUTPUT_FORMATS",
    "convert",
    "detect",
    "is_dialogue_file",
    "output_format",
    "read",
    "write",
    "write_docs",
]
