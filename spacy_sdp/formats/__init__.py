"""Files of semantic graphs. Each format is a module with `read` and `write`."""

from spacy_sdp.formats import text
from spacy_sdp.formats.conversion import convert
from spacy_sdp.formats.detection import detect
from spacy_sdp.formats.dispatch import (
    INPUT_FORMATS,
    OUTPUT_FORMATS,
    input_format,
    output_format,
    read,
    read_docs,
    write,
    write_docs,
)
from spacy_sdp.formats.folders import corpus_files
from spacy_sdp.formats.lines import read_lines
from spacy_sdp.formats.streams import atomic_output

__all__ = [
    "INPUT_FORMATS",
    "OUTPUT_FORMATS",
    "atomic_output",
    "convert",
    "corpus_files",
    "detect",
    "input_format",
    "output_format",
    "read",
    "read_docs",
    "read_lines",
    "text",
    "write",
    "write_docs",
]
