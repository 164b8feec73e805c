"""Telling a dialogue file's format from its content and its name."""

import re
from pathlib import Path

from spacy_sdp.core import FormatError
from spacy_sdp.dialogues.formats import conllu, docbin, irc, moddp, stac
from spacy_sdp.dialogues.formats.chats import detection as chats
from spacy_sdp.dialogues.formats.chats.fields import Columns
from spacy_sdp.files import StrPath, archives, input_name, suffix, workbooks
from spacy_sdp.files.detection import detect as detect_file
from spacy_sdp.files.lines import peek_lines
from spacy_sdp.files.streams import as_source

_CODT_LABELS = ("punc", "adjct", "sasubj", "dfsubj", "att")  # as UD and SemEval have none
_WEB_PAGE = re.compile(r"(?i)\s*<(?:!doctype html|html)\b")


def detect(path: StrPath, columns: Columns | None = None) -> str:
    """Name the format of an input, or `zip`. What fits no other is a `transcript`."""
    if as_source(path).parts:
        return "slack"
    if suffix(path) in (".rsd", ".xlsx", ".xls"):
        return "rsd" if suffix(path) == ".rsd" else "xlsx"
    if not Path(path).is_dir() and archives.is_archive(path):
        return "xlsx" if workbooks.is_workbook(path) else "zip"
    graph_format = detect_file(path)
    if graph_format == "spacy":
        return "spacy"
    if graph_format not in ("conllu", "semeval16", "text"):
        raise FormatError("this holds semantic graphs, not dialogues", input_name(path))
    lines = peek_lines(path)
    first = next(filter(str.strip, lines), "")
    if any(conllu.SPEAKERS_COMMENT.match(line) for line in lines):
        return "conllu"
    for name, corpus in {"stac": stac, "moddp": moddp, "irc": irc}.items():
        if corpus.recognizes(lines):
            return name
    if graph_format != "text" or _is_treebank_row(first):
        return "codt"
    if _WEB_PAGE.match(first):
        raise FormatError("this is a web page; export the chat as JSON or text", input_name(path))
    return chats.detect(lines, suffix(path), columns or Columns())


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
