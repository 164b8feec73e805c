"""MODDP: an utterance a row, in eight columns with tabs between them and no header."""

import re
from collections.abc import Iterator
from itertools import groupby

from spacy_sdp.dialogues.formats.sdrt import make_link
from spacy_sdp.dialogues.records import Dialogue, Turn
from spacy_sdp.files import StrPath, input_name, read_lines, tables

_N_COLUMNS = 8
_ROW = re.compile(r"(?:[^\t]*\t){5}\d+\t\"?\d+,\d+\"?\t[^\t]+")


def recognizes(lines: list[str]) -> bool:
    return _ROW.fullmatch(next(filter(str.strip, lines), "").strip()) is not None


def read(path: StrPath) -> Iterator[Dialogue]:
    """Each utterance is a turn."""
    lines = enumerate(map(str.strip, read_lines(path)), start=1)
    rows = (tables.Row(line, input_name(path), number) for number, line in lines if line)
    for name, group in groupby(rows, key=lambda row: row.cells(_N_COLUMNS)[0]):
        own = [(row, row.cells(_N_COLUMNS)) for row in group]
        dialogue = Dialogue([Turn(cells[3], cells[4]) for _, cells in own], id=name)
        for row, cells in own:
            ends = re.fullmatch(r'"?(\d{1,9}),(\d{1,9})"?', cells[6])
            if not ends or not int(ends[2]) or max(map(int, ends.groups())) > len(own):
                raise row.error(f"expected two of the {len(own)} utterances, found {cells[6]!r}")
            if head := int(ends[1]):
                link = make_link(dialogue.turns, (head - 1, int(ends[2]) - 1), cells[7])
                dialogue.links.append(link)
        yield dialogue
