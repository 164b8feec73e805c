"""The tables of an [incr tsdb()] profile, joined into items. This module needs PyDelphin."""

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from delphin import tsdb

from spacy_sdp.core import FormatError
from spacy_sdp.graphs.formats.redwoods.tokens import Token, parse_tokens


class Item(NamedTuple):
    """A sentence of a profile. `mrs` is empty unless an analysis of it was accepted."""

    id: str
    text: str
    is_grammatical: bool
    tokens: list[Token]
    mrs: str


class _Row(NamedTuple):
    values: list[str]
    path: Path
    line: int


def read_items(folder: Path) -> Iterator[Item]:
    """The items with an accepted analysis, in the order of the results, and then the others."""
    profile = _Profile(folder)
    items = {row.values[0]: row.values for row in profile.rows("item", "i-id", "i-input", "i-wf")}
    parses = {row.values[0]: row for row in profile.rows("parse", "parse-id", "i-id", "p-input")}
    # Annotators' decisions are appended, so the last row for a parse is the one that holds.
    active = dict(row.values for row in profile.rows("tree", "parse-id", "t-active"))
    preferred = {}
    if profile.has("preference"):
        preferred = dict(row.values for row in profile.rows("preference", "parse-id", "result-id"))

    done = set()
    for result in profile.rows("result", "parse-id", "result-id", "mrs"):
        parse_id, result_id, mrs = result.values
        if parse_id not in parses:
            raise FormatError(f"parse {parse_id} is not in the parse table", *result[1:])
        (_, item_id, column), path, line = parses[parse_id]
        if item_id not in items:
            raise FormatError(f"item {item_id} is not in the item table", path, line)
        is_accepted = active.get(parse_id) == "1" and preferred.get(parse_id) in (None, result_id)
        if is_accepted and item_id not in done:
            done.add(item_id)
            try:
                tokens = parse_tokens(column)
            except ValueError as error:
                raise FormatError(f"in p-input, {error}", path, line) from None
            _, text, well_formed = items[item_id]
            yield Item(item_id, text, well_formed != "0", tokens, mrs)
    for item_id, text, well_formed in items.values():
        if item_id not in done:
            yield Item(item_id, text, well_formed != "0", [], "")


class _Profile:
    """Reads tables row by row, so that an error can name its line."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            self.schema = tsdb.read_schema(folder)
        except (tsdb.TSDBError, OSError, UnicodeError) as error:
            raise FormatError(f"can't read the schema ({error})", folder / "relations") from None

    def has(self, table: str) -> bool:
        files = [self.folder / table, self.folder / f"{table}.gz"]
        return table in self.schema and any(file.is_file() for file in files)

    def rows(self, table: str, *columns: str) -> Iterator[_Row]:
        names = [field.name for field in self.schema.get(table, [])]
        for column in columns:
            if column not in names:
                raise FormatError(f"the {table} table has no {column}", self.folder / "relations")
        if not self.has(table):
            raise FormatError(f"the {table} table is missing", self.folder)
        indices = [names.index(column) for column in columns]
        path = tsdb.get_path(self.folder, table)
        line = 1
        try:
            with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
                for data in file:
                    values = data.decode().rstrip("\r\n").split("@")
                    if len(values) != len(names):
                        cause = f"expected {len(names)} columns, but found {len(values)}"
                        raise FormatError(cause, path, line)
                    yield _Row([tsdb.unescape(values[index]) for index in indices], path, line)
                    line += 1
        except (tsdb.TSDBError, OSError, EOFError, UnicodeError, zlib.error) as error:
            raise FormatError(f"can't read the row ({error})", path, line) from None
