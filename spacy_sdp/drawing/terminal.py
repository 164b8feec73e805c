"""Figures as plain text: a word on each line, so that a sentence of any length fits a terminal.

Each head has an upright line. `o` marks the head's row on it, and `<` points at each dependent.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rich.cells import cell_len, set_cell_size

from spacy_sdp.drawing.figure import Arrow, Figure
from spacy_sdp.drawing.layout import stack

_MARKS = {"plain": "", "extra": "+", "missing": "-"}


def draw_text(figure: Figure) -> str:
    arrows = defaultdict(list)
    for arrow in figure.arrows:
        arrows[arrow.dependent.row].append(arrow)
    rows = (_row(figure, row, arrows[row]) for row in range(len(figure.rows)))
    return "".join(f"{line.rstrip()}\n" for lines in rows for line in lines)


def _row(figure: Figure, row: int, arrows: Sequence[Arrow]) -> Iterator[str]:
    words, caption, edus = figure.rows[row]
    dependents: dict[int, set[int]] = defaultdict(set)
    notes = defaultdict(list)
    for arrow in arrows:
        head, word = arrow.head, arrow.dependent.word
        note = _MARKS[arrow.status] + arrow.label
        if head:
            turn = "" if head.row == row else f"({figure.rows[head.row].caption.split()[0]}) "
            note += f" of {turn}{figure.rows[head.row].words[head.word]}"
            if head.row == row and head.word != word:
                dependents[head.word].add(word)
        notes[word].append(note)
    if caption:
        number, _, speaker = caption.partition(" ")
        yield f"({number}) {speaker}"
    width = max(map(cell_len, words), default=0)
    for index, line in enumerate(_arcs(len(words), dependents)):
        indent = ("| " if index in edus[1:] else "  ") if caption else ""
        yield f"{indent}{set_cell_size(words[index], width)} {line}  {', '.join(notes[index])}"


def _arcs(n_words: int, dependents: dict[int, set[int]]) -> Iterator[str]:
    extents = {head: (min(head, *own), max(head, *own)) for head, own in dependents.items()}
    lanes = stack({head: (first - 0.1, last + 0.1) for head, (first, last) in extents.items()})
    for word in range(n_words):
        cells = [" "] * (1 + 2 * max(lanes.values(), default=0))
        touching = [head for head, own in dependents.items() if word == head or word in own]
        reach = 2 * max((lanes[head] for head in touching), default=0)
        cells[:reach] = "─" * reach
        for head, (first, last) in extents.items():
            column = 2 * lanes[head]
            if word == head:
                cells[column] = "o"
            elif word in dependents[head]:
                shapes = "╮╯┤" if column == reach else "┬┴┼"
                cells[column] = shapes[0 if word == first else 1 if word == last else 2]
                cells[0] = "<"
            elif first < word < last:
                cells[column] = "│"
        yield "".join(cells)
