"""The columns of a table, found by their names."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

MAX_TITLE_LINES = 10


class Header(NamedTuple):
    names: list[str]
    places: dict[str, int]  # of the wanted columns


class Row(NamedTuple):
    line: int
    header: Header  # a new one after each time that the file repeats it
    cells: list[str]  # as many as the header has

    def get(self, column: str) -> str:
        place = self.header.places.get(column)
        return "" if place is None else self.cells[place].strip()


@dataclass(frozen=True)
class Wanted:
    """The names that each column may have, with the most telling first."""

    names: Mapping[str, Sequence[str]]
    required: Collection[str]
    advice: str = ""

    def places(self, cells: Sequence[str]) -> dict[str, int]:
        """A name may differ in case, spaces and marks, but one that doesn't is preferred."""
        known = {plain_name(cell): n for n, cell in reversed(list(enumerate(cells)))}
        known.pop("", None)
        found = {}
        for column, choices in self.names.items():
            for name in choices:
                if name in cells or plain_name(name) in known:
                    found[column] = cells.index(name) if name in cells else known[plain_name(name)]
                    break
        return found

    def header(self, cells: list[str]) -> Header | None:
        places = self.places(cells)
        return Header(cells, places) if places.keys() >= set(self.required) else None

    def fault(self, candidates: Iterable[list[str]]) -> str:
        """Why none of these rows is the header."""
        cells = max(candidates, key=lambda c: (len(self.places(c)), sum(map(bool, c))), default=[])
        missing = next(self.names[c][0] for c in self.required if c not in self.places(cells))
        found = ", ".join(repr(name[:30]) for name in cells[:20] if name) or "none"
        return f"found no header with a column {missing!r}; the columns are {found}{self.advice}"


def under(header: Header, rows: Iterable[tuple[int, list[str]]]) -> Iterator[Row]:
    """The rows that aren't empty. Where exports were joined, the header is there again."""
    names = set(_folded(header.names)) | {""}
    for line, cells in rows:
        if len(names) > 2 and {*(again := _folded(cells)), ""} == names:
            old = _folded(header.names)
            header = Header(cells, {key: again.index(old[n]) for key, n in header.places.items()})
        elif "".join(cells).strip():
            yield Row(line, header, cells + [""] * (len(header.names) - len(cells)))


def _folded(cells: list[str]) -> list[str]:
    return [cell.strip().lower() for cell in cells]


@lru_cache(maxsize=1024)
def plain_name(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def as_text(value: Any) -> str:
    """A cell or a JSON value. Workbooks and pandas write whole numbers as 1.0, and a gap as NaN."""
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else "" if value != value else str(value)
    return "" if value is None else str(value)
