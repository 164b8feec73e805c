"""CSV and TSV as spreadsheets save them: any separator, a title, and columns in any order."""

import csv
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from spacy_sdp.core import FormatError

DELIMITERS = "\t,;|"
MAX_TITLE_LINES = 10


class Header(NamedTuple):
    line: int  # from 0
    delimiter: str
    width: int
    min_width: int  # up to the last required column
    columns: dict[str, int]


def plain_name(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def find_header(
    lines: Sequence[str], names: Mapping[str, str], required: Collection[str]
) -> Header | None:
    """`names` has each column's names: the most telling first, in lower case, with only letters."""
    for number, line in enumerate(lines[:MAX_TITLE_LINES]):
        for delimiter in DELIMITERS:
            cells = [plain_name(cell) for cell in line.split(delimiter)]
            columns = {
                column: cells.index(name)
                for column, choices in names.items()
                for name in reversed(choices.split())
                if name in cells
            }
            if all(column in columns for column in required):
                min_width = 1 + max(columns[column] for column in required)
                return Header(number, delimiter, len(cells), min_width, columns)
    return None


def read_rows(lines: list[str], header: Header, name: str) -> Iterator[tuple[int, dict[str, str]]]:
    """The line and the named cells of each row that isn't empty."""
    body = lines[header.line + 1 :]
    is_plain = header.delimiter == "\t" and _quotes_nothing(body, header.width)
    reader = csv.reader(
        (re.sub(r'" +$', '"', line) + "\n" for line in body),
        delimiter=header.delimiter,
        quoting=csv.QUOTE_NONE if is_plain else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,
    )
    while True:
        line = header.line + 2 + reader.line_num
        try:
            cells = next(reader, None)
        except csv.Error as error:
            cause = f"a quotation mark is out of place or never closed ({error})"
            raise FormatError(cause, name, line) from None
        if cells is None:
            return
        if "".join(cells).strip():
            if len(cells) < header.min_width or "".join(cells[header.width :]).strip():
                cause = f"expected {header.width} cells, found {len(cells)}"
                raise FormatError(f"{cause}; quote text that holds the separator", name, line)
            cells += [""] * header.width
            yield line, {key: cells[column].strip() for key, column in header.columns.items()}


def _quotes_nothing(lines: list[str], width: int) -> bool:
    """Many TSV files don't quote, so a cell may start with a quotation mark that is just text."""
    closes_early = any(
        re.search(r'(?:^|\t)"(?:[^"\t]|"")*+"[^\t]', each.rstrip()) for each in lines
    )
    are_rows = all(line.count("\t") >= width - 1 for line in lines if line.strip())
    return closes_early or (are_rows and any(line.count('"') % 2 for line in lines))
