"""CSV and TSV as spreadsheets save them: any separator, a title, and columns in any order."""

import csv
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from spacy_sdp.errors import FormatError

DELIMITERS = "\t,;|"
_MAX_TITLE_LINES = 10


class Header(NamedTuple):
    line: int  # from 0
    delimiter: str
    width: int
    columns: dict[str, int]


def find_header(
    lines: Sequence[str], names: Mapping[str, str], required: Collection[str]
) -> Header | None:
    """`names` has each column's names: the most telling first, in lower case, with only letters."""
    for number, line in enumerate(lines[:_MAX_TITLE_LINES]):
        for delimiter in DELIMITERS:
            cells = [re.sub(r"[\W_]", "", cell).lower() for cell in line.split(delimiter)]
            columns = {
                column: cells.index(name)
                for column, choices in names.items()
                for name in reversed(choices.split())
                if name in cells
            }
            if all(column in columns for column in required):
                return Header(number, delimiter, len(cells), columns)
    return None


def read_rows(lines: list[str], header: Header, name: str) -> Iterator[tuple[int, dict[str, str]]]:
    """The line and the named cells of each row that isn't empty."""
    body = lines[header.line + 1 :]
    # Many TSV files quote nothing, so a cell may start with a quotation mark that never closes.
    is_plain = header.delimiter == "\t" and not all(map(_is_quoted_properly, body))
    reader = csv.reader(
        (line + "\n" for line in body),
        delimiter=header.delimiter,
        quoting=csv.QUOTE_NONE if is_plain else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
    )
    while True:
        first = reader.line_num
        line = header.line + 2 + first
        try:
            cells = next(reader, None)
        except csv.Error as error:
            raise FormatError(f"this row can't be read: {error}", name, line) from None
        if cells is None:
            return
        if reader.line_num > first + 1 and "".join(body[first : reader.line_num]).count('"') % 2:
            raise FormatError("a quoted cell is never closed", name, line)
        if "".join(cells).strip():
            if len(cells) < header.width - 1 or "".join(cells[header.width :]).strip():
                cause = f"expected {header.width} cells, found {len(cells)}"
                raise FormatError(f"{cause}; quote text that holds the separator", name, line)
            cells.append("")
            yield line, {key: cells[column].strip() for key, column in header.columns.items()}


def _is_quoted_properly(line: str) -> bool:
    """Whether every cell that opens a quotation closes it at its end, or on a later line."""
    return not re.search(r'(?:^|\t)"(?:[^"\t]|"")*+"[^\t]', line.rstrip())
