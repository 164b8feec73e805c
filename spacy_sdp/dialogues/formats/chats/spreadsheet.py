"""Chats as CSV, TSV or Excel, with a row for each turn."""

from collections.abc import Iterator

from spacy_sdp.dialogues.formats.chats.fields import Columns
from spacy_sdp.dialogues.formats.chats.grouping import group
from spacy_sdp.dialogues.records import Dialogue
from spacy_sdp.files import Skip, StrPath, input_name, sheets, workbooks


def read_csv(path: StrPath, columns: Columns, skip: Skip) -> Iterator[Dialogue]:
    yield from group(
        list(sheets.read(path, columns.wanted(), skip)), input_name(path), columns, is_sheet=True
    )


def read_workbook(path: StrPath, columns: Columns, skip: Skip) -> Iterator[Dialogue]:
    yield from group(
        list(workbooks.read(path, columns.wanted())), input_name(path), columns, is_sheet=True
    )
