"""Slips in a text editor that leave CoNLL-U readable, but not as it was meant."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, zip_longest

from spacy_sdp.dialogues import Dialogue
from spacy_sdp.files import tables
from spacy_sdp.files.spelling import standard
from spacy_sdp.review.faults import Fault, Kind
from spacy_sdp.review.items import Item, letters

_HEAD, _DEPS = 6, 8
_RUN_ON = re.compile(r"[\s,;，；/]\d+:")


def label_slip(label: str) -> str | None:
    """Why a cell's label can't be one, though training would learn it."""
    if not tables.optional(label):
        return "the edge has no label"
    if _RUN_ON.search(label):
        return f"{label!r} is read as one label; put | between edges"
    if re.search(r"[\s|]", label):
        return f"{label!r}: a label has no spaces or bars"
    return None


def slips(item: Item) -> Iterator[Fault]:
    if not (item.source and item.words):
        return
    for arc in item.parse.arcs:
        if message := label_slip(arc.label):
            yield Fault(Kind.MALFORMED, arc.dependent, message)
    rows = [row.cells(10) for row in item.source.rows]
    words = [cells for cells in rows if cells[0].isdecimal()]
    yield from _stray_cells(words, isinstance(item.parse, Dialogue))
    text = tables.parse_comments(item.source.comments).get("text")
    if text and not any("-" in cells[0] for cells in rows):  # a multiword token is spelled anew
        yield from _text_slips([cells[1] for cells in words], text)


def _stray_cells(words: list[list[str]], is_dialogue: bool) -> Iterator[Fault]:
    """A column that is filled throughout is an annotation of its own."""
    column, message = (
        (_DEPS, "DEPS is ignored; a dialogue's arcs go in columns 7 and 8")
        if is_dialogue
        else (_HEAD, "HEAD is ignored; a graph's edges go in column 9")
    )
    filled = [word for word, cells in enumerate(words) if tables.optional(cells[column])]
    if 0 < len(filled) < len(words):
        yield Fault(Kind.SLIP, filled[0], message)


def _text_slips(forms: list[str], text: str) -> Iterator[Fault]:
    own, given = _spelling("".join(forms)), _spelling(text)
    if own != given:
        at = next(n for n, (a, b) in enumerate(zip_longest(own, given)) if a != b)
        word = bisect_right(list(accumulate(map(len, map(_spelling, forms)))), at)
        message = f"the words go on with {own[at : at + 20]!r}" if own[at:] else "the words end"
        rest = f"has {given[at : at + 20]!r}" if given[at:] else "ends"
        yield Fault(Kind.SLIP, word, f"{message} where `# text` {rest}")


def _spelling(text: str) -> str:
    """A word that CoNLL-U can't show is a blank in its row."""
    return standard(letters(text)).replace(tables.BLANK, "")
