"""MODDP: an utterance a row, in eight columns with tabs between them and no header."""

import re
from collections.abc import Iterator
from itertools import groupby

from spacy_sdp.dialogues.formats.sdrt import make_link
from spacy_sdp.dialogues.records import Dialogue, Turn
from spacy_sdp.files import StrPath, input_name, read_lines, tables

_N_COLUMNS = 8
_ENDS = re.compile(r"(\d{1,9}),(\d{1,9})")
_ROW = re.compile(r'(?:[^\t]*\t){5}"?\d+"?\t"?\d+,\d+"?\t[^\t]+')
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')


def recognizes(lines: list[str]) -> bool:
    """By most rows, so that a bad first one is reported as such."""
    rows = list(filter(None, map(str.strip, lines)))
    return 2 * sum(bool(_ROW.fullmatch(row)) for row in rows) > len(rows)


def read(path: StrPath) -> Iterator[Dialogue]:
    """Each utterance is a turn."""
    lines = enumerate(map(str.strip, read_lines(path)), start=1)
    rows = (tables.Row(line, input_name(path), number) for number, line in lines if line)
    for name, group in groupby(rows, key=lambda row: _cells(row)[0]):
        own = [(row, _cells(row)) for row in group]
        dialogue = Dialogue([Turn(cells[3] or None, cells[4]) for _, cells in own], id=name)
        for position, (row, cells) in enumerate(own, start=1):
            if cells[5] != str(position):
                raise row.error(f"expected utterance {position} of {name!r}, found {cells[5]!r}")
            ends = [int(end) for end in m.groups()] if (m := _ENDS.fullmatch(cells[6])) else []
            if not ends or not ends[1] or ends[0] == ends[1] or max(ends) > len(own):
                raise row.error(f"expected two of the {len(own)} utterances, found {cells[6]!r}")
            if ends[0]:
                link = make_link(dialogue.turns, (ends[0] - 1, ends[1] - 1), cells[7])
                dialogue.links.append(link)
        yield dialogue


def _cells(row: tables.Row) -> list[str]:
    """A spreadsheet may have put a cell in quotation marks."""
    return [
        quoted[1].replace('""', '"') if (quoted := _QUOTED.fullmatch(cell)) else cell
        for cell in map(str.strip, row.cells(_N_COLUMNS))
    ]
