"""Annotated files as they are written, finished or not, with each word's place."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count, repeat
from pathlib import Path
from typing import NamedTuple

from spacy_sdp.core import FormatError
from spacy_sdp.dialogues import Dialogue
from spacy_sdp.dialogues import formats as dialogue_formats
from spacy_sdp.dialogues.formats import conllu as dialogue_conllu
from spacy_sdp.files import Skip, StrPath, input_name, read_lines, refuse, reviewed, suffix, tables
from spacy_sdp.files.lines import peek_lines
from spacy_sdp.graphs import Sentence
from spacy_sdp.graphs import formats as graph_formats
from spacy_sdp.graphs.formats import conllu as graph_conllu
from spacy_sdp.review.items import Item

# A quoted comment, number or last cell, or a mark with nine empty cells after it.
_FROM_SPREADSHEET = re.compile(r'"#|"\d+"|\d.*\t"[^\t]+"$|# reviewed.*[,;]{9}$')


class Origin(NamedTuple):
    """Where an item stands."""

    file: str
    number: int
    lines: Sequence[int]  # each word's, one for all, or none if the format has no lines

    def place(self, word: int = 0) -> str:
        if self.lines:
            return f"{self.file}, line {self.lines[min(word, len(self.lines) - 1)]}"
        return f"{self.file}, item {self.number}, word {word + 1}"


def is_under_review(path: StrPath) -> bool:
    """Whether `review` or the editor wrote the file."""
    with suppress(FormatError):
        if graph_formats.detect(path) == "conllu":
            return any(line[:1] == "#" and reviewed.is_mark(line) for line in _look(path))
    return False


def read_items(
    path: StrPath, skip: Skip = refuse, skip_draft: Skip = refuse, *, graph_key: str | None = None
) -> Iterator[tuple[Item, Origin]]:
    """The graphs or dialogues of a file.

    `skip` is told of the finished ones that CoNLL-U gets wrong, and `skip_draft` of the others.
    """
    name = input_name(path)
    if suffix(path) in (".html", ".htm"):
        raise FormatError(
            "the editor's page holds no corrections; give the file that it saves", name
        )
    if suffix(path) == ".conllu":
        _refuse_spreadsheet(path)
    has_dialogues = graph_key is None and dialogue_formats.is_dialogue_file(path)
    format = dialogue_formats.detect(path) if has_dialogues else graph_formats.input_format(path)
    if format == "conllu":
        yield from _read_conllu(path, has_dialogues, skip, skip_draft)
        return
    parses: Iterator[Sentence | Dialogue] = (
        dialogue_formats.read(path, format)
        if has_dialogues
        else graph_formats.read(path, format, graph_key=graph_key)
    )
    for number, parse, lines in zip(count(1), parses, _find_lines(path, format)):
        yield Item(parse, is_finished=True), Origin(name, number, lines)


def read_finished(path: StrPath) -> Iterator[tuple[Item, Origin]]:
    """The items that count as gold. A fault in another one doesn't matter."""
    found = read_items(path, skip_draft=lambda error: None)
    return ((item, origin) for item, origin in found if item.is_finished)


def _look(path: StrPath) -> Iterable[str]:
    """All of a file's lines, or the first of a pipe's, which can be read only once."""
    return read_lines(path) if Path(path).is_file() else peek_lines(path)


def _refuse_spreadsheet(path: StrPath) -> None:
    for number, line in enumerate(_look(path), start=1):
        if _FROM_SPREADSHEET.match(line):
            cause = (
                "a spreadsheet seems to have saved this, with quotation marks or commas of its "
                "own; edit CoNLL-U in a text editor, or on the page that `review` writes"
            )
            raise FormatError(cause, input_name(path), number)


def _read_conllu(
    path: StrPath, has_dialogues: bool, skip: Skip, skip_draft: Skip
) -> Iterator[tuple[Item, Origin]]:
    name = input_name(path)
    blocks = dialogue_conllu.read_blocks(path) if has_dialogues else tables.read_blocks(path)
    for number, block in enumerate(blocks, start=1):
        is_finished = reviewed.is_finished(block)
        try:
            item = Item(_parse(block, name), is_finished, block)
        except FormatError as error:
            (skip if is_finished else skip_draft)(error)
        else:
            yield item, Origin(name, number, _word_lines(block))


def _parse(block: tables.Block, name: str) -> Sentence | Dialogue:
    if isinstance(block, dialogue_conllu.DialogueBlock):
        return dialogue_conllu.parse_block(block, name)
    return graph_conllu.parse_block(block, Counter())


def _find_lines(path: StrPath, format: str) -> Iterator[Sequence[int]]:
    """This reads the file a second time, which a pipe doesn't allow."""
    if Path(path).is_file() and format in ("sdp", "semeval16", "codt"):
        yield from map(_word_lines, tables.read_blocks(path))
    elif Path(path).is_file() and format == "mrp":
        yield from ([n] for n, line in enumerate(read_lines(path), start=1) if line.strip())
    yield from repeat([])


def _word_lines(block: tables.Block) -> list[int]:
    lines: dict[str, int] = {}
    for row in block.rows:
        if (id := row.text.split(maxsplit=1)[0]).isdecimal():
            lines.setdefault(id, row.line)
    return list(lines.values())
