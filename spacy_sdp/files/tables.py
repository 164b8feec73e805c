"""What the formats with one row a word have in common."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from spacy_sdp.core import Arc, FormatError
from spacy_sdp.core.errors import warn_of_losses
from spacy_sdp.files.lines import read_lines
from spacy_sdp.files.spelling import Speller, is_plain
from spacy_sdp.files.streams import StrPath, input_name

BLANK = "_"


@dataclass(slots=True)
class Row:
    """A line that describes a word, and where it stands."""

    text: str
    path: str
    line: int

    def error(self, cause: str) -> FormatError:
        return FormatError(cause, self.path, self.line)

    def cells(self, n_columns: int) -> list[str]:
        """Exactly `n_columns` cells, set apart by tabs or, failing that, by spaces."""
        for cells in splits(self.text):
            if len(cells) == n_columns:
                return cells
        found = len(next(splits(self.text)))
        raise self.error(f"expected {n_columns} columns set apart by tabs, found {found}")

    def check_word(self, cells: list[str], expected_id: int) -> None:
        """Check the two cells that every row starts with: the word's number and its form."""
        if cells[0] != str(expected_id):
            hint = "; sentences need a blank line between them" if cells[0] == "1" else ""
            raise self.error(f"expected word number {expected_id}, found {cells[0]!r}{hint}")
        if not cells[1].strip():
            raise self.error("the word is empty")

    def head(self, cell: str, n_words: int) -> int:
        """The word that a cell points at, from 1, or 0 for the root."""
        if not is_number(cell):
            raise self.error(f"head {cell!r} is not a word number")
        if int(cell) > n_words:
            raise self.error(f"there is no word {cell}: the sentence ends at word {n_words}")
        return int(cell)


@dataclass(slots=True)
class Block:
    """The lines of one sentence. Comments are without their `#`."""

    comments: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)


def read_blocks(path: StrPath) -> Iterator[Block]:
    """Stream the sentences of a file. Comments belong to the rows that follow them."""
    name = input_name(path)
    block = Block()
    for number, line in enumerate(read_lines(path), 1):
        line = line.strip()
        if block.rows and (not line or line.startswith("#")):
            yield block
            block = Block()
        if line.startswith("#"):
            block.comments.append(line[1:])
        elif line:
            block.rows.append(Row(line, name, number))
    if block.rows:
        yield block


def parse_blocks(path: StrPath, parse: Callable[[Block, Counter[str]], Any]) -> Iterator[Any]:
    """Stream what each block gives, then warn of all that `parse` counted as left out."""
    dropped: Counter[str] = Counter()
    yield from (parse(block, dropped) for block in read_blocks(path))
    warn_of_losses(f"{input_name(path)}: left out of the graphs", dropped)


def splits(line: str) -> Iterator[list[str]]:
    """The ways to cut a line into cells, the proper one first. The later ones are more lenient."""
    if "\t" in line:
        yield [cell.strip(" ") for cell in line.split("\t")]
    yield re.split(r"[ \t]+", line)
    yield re.split(r" *\t[ \t]*| {2,}", line)


def parse_comments(comments: Iterable[str]) -> dict[str, str | None]:
    """Read `key = value` and bare comments. The values of a repeated key are joined by newlines."""
    metadata: dict[str, str | None] = {}
    for comment in comments:
        key, equals, value = (part.strip() for part in comment.partition("="))
        if equals:
            metadata[key] = f"{metadata[key]}\n{value}" if metadata.get(key) else value
        elif key:
            metadata.setdefault(key, None)
    return metadata


def is_number(cell: str) -> bool:
    return cell.isdecimal() and len(cell) < 10


def optional(cell: str) -> str | None:
    return None if cell in (BLANK, "") else cell


def format_row(spell: Speller, *cells: object) -> str:
    texts = [BLANK if cell is None else str(cell) or BLANK for cell in cells]
    if not is_plain("".join(texts)):
        texts = [spell(text) or BLANK for text in texts]
    return "\t".join(texts) + "\n"


def check_labels(arcs: Iterable[Arc], path: StrPath, format_name: str) -> None:
    """Refuse labels that would read back as something else."""
    for label in {arc.label for arc in arcs}:
        if label == BLANK or not re.fullmatch(r"[^\s|]+", label):
            cause = f"{format_name} can't hold the label {label!r}; MRP and .spacy hold any label"
            raise FormatError(cause, path)
