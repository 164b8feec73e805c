"""CSV and TSV as spreadsheets save them: any separator, a title, and columns in any order."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

from spacy_sdp.core import FormatError
from spacy_sdp.files.headers import MAX_TITLE_LINES, Header, Row, Wanted, under
from spacy_sdp.files.lines import MAX_LINE, Skip, read_lines, refuse
from spacy_sdp.files.streams import StrPath, input_name, suffix

_DELIMITERS = "\t,;|"


def read(
    path: StrPath, wanted: Wanted, skip: Skip = refuse, *, needs_header: bool = True
) -> Iterator[Row]:
    """A table that needs no header and has none has just the required columns, in their order."""
    csv.field_size_limit(max(MAX_LINE, csv.field_size_limit()))
    lines, name = read_lines(path, skip), input_name(path)
    top = list(islice(lines, MAX_TITLE_LINES))
    found = find_header(top, wanted, "\t" if suffix(path) == ".tsv" else ",")
    if not (found or needs_header):
        names = list(wanted.required)
        header = Header(names, {name: place for place, name in enumerate(names)})
        found = 0, max(_DELIMITERS, key="".join(top).count), header
    if not found:
        if any(map(str.strip, chain(top, lines))):
            raise FormatError(wanted.fault(cells for *_, cells in _cuts(top, ",")), name, 1)
        return
    number, delimiter, header = found
    body: Iterable[str] = chain(top[number:], lines)
    is_plain = delimiter == "\t" and _quotes_nothing(body := list(body), len(header.names))
    reader = csv.reader(
        (re.sub(r'" +$', '"', line) + "\n" for line in body),
        delimiter=delimiter,
        quoting=csv.QUOTE_NONE if is_plain else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,
    )
    width, least = len(header.names), 1 + max(header.places[key] for key in wanted.required)

    def rows() -> Iterator[tuple[int, list[str]]]:
        line = number + 1
        try:
            for cells in reader:
                is_odd = len(cells) < least or "".join(cells[width:]).strip()
                if is_odd and "".join(cells).strip():
                    cause = f"expected {width} cells, found {len(cells)}"
                    raise FormatError(f"{cause}; quote text that holds the separator", name, line)
                yield line, cells[:width]
                line = number + 1 + reader.line_num
        except csv.Error as error:
            cause = f"a quotation mark is out of place or never closed ({error})"
            if "field limit" in str(error):
                cause = f"a cell has over {MAX_LINE:,} characters, or its quotation never ends"
            raise FormatError(cause, name, line) from None

    yield from under(header, rows())


def find_header(
    lines: Sequence[str], wanted: Wanted, usual: str = ","
) -> tuple[int, str, Header] | None:
    """The number of the first line that has the columns, its separator, and the header."""
    found = ((n, mark, wanted.header(cells)) for n, mark, cells in _cuts(lines, usual))
    return next(((n, mark, header) for n, mark, header in found if header), None)


def _cuts(lines: Sequence[str], usual: str) -> Iterator[tuple[int, str, list[str]]]:
    """Each line as each separator cuts it, with the most cells first."""
    for number, line in enumerate(lines[:MAX_TITLE_LINES], start=1):
        cuts = {}
        for mark in usual + _DELIMITERS:
            with suppress(csv.Error):
                cuts[mark] = next(csv.reader([line], delimiter=mark, skipinitialspace=True), [])
        yield from ((number, m, cuts[m]) for m in sorted(cuts, key=lambda m: -len(cuts[m])))


def _quotes_nothing(lines: list[str], width: int) -> bool:
    """Many TSV files don't quote, so a cell may start with a quotation mark that is just text."""
    closes_early = any(
        re.search(r'(?:^|\t)"(?:[^"\t]|"")*+"[^\t]', each.rstrip()) for each in lines
    )
    are_rows = all(line.count("\t") >= width - 1 for line in lines if line.strip())
    return closes_early or (are_rows and any(line.count('"') % 2 for line in lines))
