"""Documents from a column of a CSV file or a workbook, or from a field of JSON Lines."""

import csv
import warnings
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple
from zipfile import BadZipFile

from spacy_sdp.core import FormatError, warn
from spacy_sdp.files import sheets
from spacy_sdp.files.json_values import read_values
from spacy_sdp.files.lines import Skip, read_lines, refuse
from spacy_sdp.files.streams import StrPath, input_name

FORMATS = ("csv", "tsv", "xlsx", "jsonl", "json")
_MAX_CELL = 1 << 30

Names = dict[str, str]  # the columns that are wanted, as "text" and "id"
Rows = Iterator[tuple[int, dict[str, Any]]]  # each row's number, and its wanted cells


class Entry(NamedTuple):
    text: str
    id: str | None


def read(
    path: StrPath, format: str, text: str, id: str | None = None, *, skip: Skip = refuse
) -> Iterator[Entry]:
    """Each row that has text. A column's name may differ in case, spaces and marks."""
    names, name = {"text": text} | ({"id": id} if id else {}), input_name(path)
    if format == "xlsx":
        rows = _workbook_rows(path, names)
    else:
        rows = (
            _json_rows(path, names, skip) if "json" in format else _sheet_rows(path, names, format)
        )
    n_empty = 0
    for number, row in rows:
        if any(isinstance(value, list | dict) for value in row.values()):
            skip(FormatError("the text or the id is a list or an object", name, number))
        elif content := _as_text(row["text"]):
            yield Entry(content, _as_text(row.get("id")) or None)
        else:
            n_empty += 1
    if n_empty:
        warn(f"{name}: rows with nothing in {text!r} were left out: {n_empty:,}")


def _sheet_rows(path: StrPath, names: Names, format: str) -> Rows:
    """The header is the first line that has the columns, cut at the mark that gives most cells."""
    lines = list(read_lines(path))
    first: list[str] = []
    csv.field_size_limit(_MAX_CELL)
    marks = ("\t" if format == "tsv" else ",") + sheets.DELIMITERS
    for number, line in enumerate(lines[: sheets.MAX_TITLE_LINES]):
        cuts = {d: next(csv.reader([line], delimiter=d, skipinitialspace=True), []) for d in marks}
        for mark, cells in sorted(cuts.items(), key=lambda cut: -len(cut[1])):
            first = first or cells
            if places := _find(names, cells):
                header = sheets.Header(number, mark, len(cells), 1 + max(places.values()), places)
                return sheets.read_rows(lines, header, input_name(path))
    if any(map(str.strip, lines)):
        raise _no_column(path, names, first)
    return iter(())


def _json_rows(path: StrPath, names: Names, skip: Skip) -> Rows:
    is_first = True
    for line, value in read_values(path, skip):
        for record in value if isinstance(value, list) else [value]:
            keys = list(record) if isinstance(record, dict) else []
            if places := _find(names, keys):
                yield line, {key: record[keys[place]] for key, place in places.items()}
            elif is_first:
                raise _no_column(path, names, keys, line)
            else:
                skip(_no_column(path, names, keys, line))
            is_first = False


def _workbook_rows(path: StrPath, names: Names) -> Rows:
    """Of every sheet that has the columns. A formula gives the value that was saved with it."""
    from openpyxl import load_workbook  # it is slow to import
    from openpyxl.utils.exceptions import InvalidFileException

    try:
        with warnings.catch_warnings(action="ignore"):  # of styles, which don't matter here
            workbook = load_workbook(path, read_only=True, data_only=True)
    except (BadZipFile, InvalidFileException, KeyError, ValueError) as error:
        raise FormatError("not an Excel workbook, or a damaged one", path) from error
    first_rows, is_found = [], False
    for sheet in workbook.worksheets:
        sheet.reset_dimensions()
        rows = enumerate(sheet.iter_rows(values_only=True), start=1)
        for _, header in islice(rows, sheets.MAX_TITLE_LINES):
            first_rows.append([_as_text(cell) for cell in header])
            if places := _find(names, first_rows[-1]):
                is_found = True
                for number, row in (each for each in rows if any(each[1])):
                    cells = dict(enumerate(row))
                    yield number, {key: cells.get(place) for key, place in places.items()}
                break
    workbook.close()
    if not is_found:
        raise _no_column(path, names, next(filter(any, first_rows), []))


def _find(names: Names, header: list[str]) -> dict[str, int] | None:
    plain = [sheets.plain_name(name) or None for name in header]
    try:
        return {
            key: header.index(name) if name in header else plain.index(sheets.plain_name(name))
            for key, name in names.items()
        }
    except ValueError:
        return None


def _no_column(
    path: StrPath, names: Mapping[str, str], header: list[str], line: int = 1
) -> FormatError:
    missing = [name for key, name in names.items() if not _find({key: name}, header)]
    found = ", ".join(repr(name[:30]) for name in header[:20] if name) or "none"
    cause = f"there is no column {(missing or [names['text']])[0]!r}; the columns are {found}"
    return FormatError(cause, input_name(path), line)


def _as_text(value: Any) -> str:
    is_whole = isinstance(value, float) and value.is_integer()  # as a workbook holds an id
    return "" if value is None else str(int(value) if is_whole else value).strip()
