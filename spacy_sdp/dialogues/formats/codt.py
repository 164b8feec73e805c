"""CODT, or any treebank in CoNLL-X: each sentence is a dialogue of one turn."""

from collections.abc import Iterator

from spacy_sdp.core import Arc
from spacy_sdp.dialogues.formats import masking
from spacy_sdp.dialogues.records import Dialogue, Turn, join_words
from spacy_sdp.files import StrPath, tables

_UNKNOWN_HEADS = ("-1", tables.BLANK)


def read(path: StrPath) -> Iterator[Dialogue]:
    """Stream sentences. A word with the head `-1` is not annotated."""
    for block in tables.read_blocks(path):
        rows = [row.cells(10) for row in block.rows]
        for number, (row, cells) in enumerate(zip(block.rows, rows, strict=True), start=1):
            row.check_word(cells, number)
        words = [cells[1] for cells in rows]
        dialogue = Dialogue([Turn(None, join_words(words), words)])
        for word, (row, cells) in enumerate(zip(block.rows, rows, strict=True)):
            if cells[6] in _UNKNOWN_HEADS:
                continue
            if head := row.head(cells[6], len(words)):
                dialogue.arcs.append(Arc(head - 1, word, cells[7]))
            else:
                dialogue.turn_roots.append(word)
        place = f"{block.rows[0].path}, line {block.rows[0].line}"
        masking.report(place, masking.mask_errors(dialogue, lambda word: f"word {word + 1}"))
        yield dialogue
