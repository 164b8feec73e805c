"""Files of semantic graphs. Each format is a module with `read` and `write`."""

from spacy_sdp.files.detection import detect
from spacy_sdp.graphs.formats.conversion import convert
from spacy_sdp.graphs.formats.dispatch import (
    INPUT_FORMATS,
    OUTPUT_FORMATS,
    input_format,
    output_format,
    read,
    read_docs,
    write,
    write_docs,
)

__all__ = [
    "INPUT_FORMATS",
    "OUTPUT_FORMATS",
    "convert",
    "detect",
    "input_format",
    "output_format",
    "read",
    "read_docs",
    "write",
    "write_docs",
]
