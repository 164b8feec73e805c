"""Telling a dialogue file's format from its content and its name."""

import re
from pathlib import Path

from spacy_sdp.core import FormatError
from spacy_sdp.dialogues.formats import conllu, docbin, spreadsheet
from spacy_sdp.files import StrPath, input_name, suffix
from spacy_sdp.files.detection import detect as detect_file
from spacy_sdp.files.lines import peek_lines

_CODT_LABELS = ("punc", "adjct", "sasubj", "dfsubj", "att")  # as UD and SemEval have none
_SUFFIXES = {".json": "cddt", ".jsonl": "messages", ".ndjson": "messages", ".csv": "csv"}


def detect(path: StrPath) -> str:
    """Name the format of an input. What fits no other is a `transcript`."""
    if suffix(path) == ".rsd":
        return "rsd"
    graph_format = detect_file(path)
    if graph_format == "spacy":
        return "spacy"
    if graph_format in ("conllu", "semeval16", "text"):
        lines = [line for line in peek_lines(path) if line.strip()]
        if any(conllu.SPEAKERS_COMMENT.match(line) for line in lines):
            return "conllu"
        if graph_format != "text" or (lines and _is_treebank_row(lines[0])):
            return "codt"
        return _detect_chat(lines, suffix(path))
    raise FormatError("this holds semantic graphs, not dialogues", input_name(path))


def is_dialogue_file(path: StrPath) -> bool:
    """Whether an input holds dialogues or CODT's trees, as opposed to graphs or plain text."""
    if Path(path).is_dir() or (suffix(path) != ".rsd" and detect_file(path) in ("sdp", "mrp")):
        return False
    match detect(path):
        case "spacy":
            return docbin.has_dialogues(path)
        case "codt":
            rows = [line.split() for line in peek_lines(path)]
            return any(row[7] in _CODT_LABELS and row[8] == "_" for row in rows if len(row) == 10)
        case format:
            return format != "transcript"


def _is_treebank_row(line: str) -> bool:
    cells = line.split()
    return len(cells) == 10 and cells[0] == "1" and re.fullmatch(r"-?\d+", cells[6]) is not None


def _detect_chat(lines: list[str], file_suffix: str) -> str:
    start = "\n".join(lines).lstrip()
    if re.match(r'(\[\s*)*\{\s*"', start):
        return "cddt" if re.search(r'"(dialog|utterance)"\s*:', start) else "messages"
    if file_suffix == ".tsv" or spreadsheet.find_header(lines):
        return "csv"
    return _SUFFIXES.get(file_suffix, "transcript")
