"""Bytes to records and back: streams, lines, tables and folders."""

from spacy_sdp.files.detection import corpus_files
from spacy_sdp.files.lines import Skip, read_lines, refuse
from spacy_sdp.files.streams import StrPath, atomic_output, input_name, suffix

__all__ = [
    "Skip", "StrPath", "atomic_output", "corpus_files", "input_name", "read_lines", "refuse",
    "suffix",
]  # fmt: skip
