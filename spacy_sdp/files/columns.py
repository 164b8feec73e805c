"""Documents from a column of a CSV file or a workbook, or from a field of JSON Lines."""

from collections.abc import Iterator
from typing import NamedTuple

from spacy_sdp.core import FormatError, warn
from spacy_sdp.files import sheets, workbooks
from spacy_sdp.files.headers import Row, Wanted, as_text
from spacy_sdp.files.json_values import read_values
from spacy_sdp.files.lines import Skip, refuse
from spacy_sdp.files.streams import StrPath, input_name

FORMATS = ("csv", "tsv", "xlsx", "jsonl", "json")


class Entry(NamedTuple):
    text: str
    id: str | None


def read(
    path: StrPath, format: str, text: str, id: str | None = None, *, skip: Skip = refuse
) -> Iterator[Entry]:
    """Each row that has text. A column's name may differ in case, spaces and marks."""
    names = {"text": [text]} | ({"id": [id]} if id else {})
    wanted = Wanted(names, required=names)
    if "json" in format:
        rows = _json_rows(path, wanted, skip)
    else:
        rows = workbooks.read(path, wanted) if format == "xlsx" else sheets.read(path, wanted, skip)
    n_empty = 0
    for row in rows:
        if content := row.get("text"):
            yield Entry(content, row.get("id") or None)
        else:
            n_empty += 1
    if n_empty:
        warn(f"{input_name(path)}: rows with nothing in {text!r} were left out: {n_empty:,}")


def _json_rows(path: StrPath, wanted: Wanted, skip: Skip) -> Iterator[Row]:
    name = input_name(path)
    report: Skip = refuse  # a first record without the fields ends the job
    for line, value in read_values(path, skip):
        for record in value if isinstance(value, list) else [value]:
            keys = list(record) if isinstance(record, dict) else []
            if not (header := wanted.header(keys)):
                report(FormatError(wanted.fault([keys]), name, line))
            elif any(isinstance(record[keys[n]], list | dict) for n in header.places.values()):
                skip(FormatError("the text or the id is a list or an object", name, line))
            else:
                yield Row(line, header, list(map(as_text, record.values())))
            report = skip
