"""Chats as CSV or TSV, with a row for each turn."""

from collections.abc import Iterator, Sequence

from spacy_sdp.core import FormatError
from spacy_sdp.dialogues.formats import fields
from spacy_sdp.dialogues.records import Dialogue, Turn
from spacy_sdp.files import StrPath, input_name, read_lines, sheets


def read(path: StrPath) -> Iterator[Dialogue]:
    """Rows are grouped by their id. A row with a blank id has the id of the row above."""
    lines = list(read_lines(path))
    if not any(line.strip() for line in lines):
        return
    if (header := find_header(lines)) is None:
        cause = "found no header that names the columns, such as dialogue_id, speaker and text"
        raise FormatError(cause, input_name(path), 1)
    dialogues: dict[str | None, Dialogue] = {}
    id = None
    rows = [row for _, row in sheets.read_rows(lines, header, input_name(path))]
    numbers_rows = len(rows) > 1 and len({row.get("id") for row in rows}) == len(rows)
    key = "dialogue" if "dialogue" in header.columns or numbers_rows else "id"
    if key not in header.columns:
        fields.warn_of_unused_ids(lines[header.line].split(header.delimiter), input_name(path))
    for values in rows:
        id = values.get(key) or id
        turn = Turn(values["speaker"] or None, values["text"])
        dialogues.setdefault(id, Dialogue([], id=id)).turns.append(turn)
    yield from dialogues.values()


def find_header(lines: Sequence[str]) -> sheets.Header | None:
    return sheets.find_header(lines, fields.NAMES, ("speaker", "text"))
