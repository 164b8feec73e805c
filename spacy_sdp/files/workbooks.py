"""Excel workbooks."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from spacy_sdp.core import FormatError, warn
from spacy_sdp.files import archives
from spacy_sdp.files.headers import MAX_TITLE_LINES, Row, Wanted, as_text, under
from spacy_sdp.files.streams import StrPath, input_name

MAX_BYTES = 250_000_000  # of its sheets and strings, once unpacked
_MAX_ROWS = 1_048_576
_NOT_A_WORKBOOK = "not an Excel workbook, or a damaged or old one; save it as .xlsx or as CSV"


def is_workbook(path: StrPath) -> bool:
    """Whether an archive is one."""
    with archives.open_archive(path) as archive:
        return "xl/workbook.xml" in archive.namelist()


def read(path: StrPath, wanted: Wanted) -> Iterator[Row]:
    """Of every sheet that has the columns."""
    tops: list[list[str]] = []
    others, is_found = [], False
    for title, rows in _sheets(path):
        n_before = len(tops)
        for _, cells in islice(rows, MAX_TITLE_LINES):
            if header := wanted.header(cells):
                is_found = True
                yield from under(header, ((n, cells[: len(header.names)]) for n, cells in rows))
                break
            tops.append(cells)
        else:
            others += [title] * any(map(any, tops[n_before:]))
    if not is_found:
        raise FormatError(wanted.fault(tops), input_name(path), 1)
    if others:
        warn(f"{input_name(path)}: sheets without the columns were left out: {', '.join(others)}")


def _sheets(path: StrPath) -> Iterator[tuple[str, Iterator[tuple[int, list[str]]]]]:
    """A formula gives the value that was saved with it."""
    from openpyxl import load_workbook  # it is slow to import
    from openpyxl.utils.escape import unescape

    def rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
        sheet.reset_dimensions()
        with _reporting_damage(path):
            for number, row in enumerate(sheet.iter_rows(values_only=True), start=1):
                if number > _MAX_ROWS:
                    raise ValueError("more rows than Excel has")
                yield number, [unescape(as_text(cell)).replace("\r\n", "\n") for cell in row]

    if not archives.is_archive(path):
        raise FormatError(_NOT_A_WORKBOOK, input_name(path))
    with archives.open_archive(path) as archive:
        files = [file for file in archive.infolist() if "/media/" not in file.filename]
        archives.check_size(files, path, MAX_BYTES)
    with Path(path).open("rb") as stream:
        with _reporting_damage(path), warnings.catch_warnings(action="ignore"):  # of styles
            workbook = load_workbook(stream, read_only=True, data_only=True)
        yield from ((sheet.title, rows(sheet)) for sheet in workbook.worksheets)


@contextmanager
def _reporting_damage(path: StrPath) -> Iterator[None]:
    try:
        yield
    except (*archives.DAMAGE, LookupError, SyntaxError, TypeError, ValueError) as error:
        raise FormatError(_NOT_A_WORKBOOK, input_name(path)) from error
