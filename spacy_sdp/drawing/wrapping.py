"""Breaks rows that are too wide into several, where few arrows have to cross."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from spacy_sdp.drawing.figure import Figure, Place, Row
from spacy_sdp.drawing.layout import Box, Layout, lay_out

_N_TRIES = 6
_SHRINK = 0.85  # links between rows need room too, so a try may come out too wide
_MIN_FILL = 0.6


def lay_out_within(figure: Figure, width: float | None, *, compact: bool) -> Layout:
    """The first layout that fits, or else the narrowest."""
    layouts = [lay_out(figure, compact=compact)]
    boxes = [box for _, box in layouts[0].words]
    for n in range(_N_TRIES):
        if width is None or layouts[-1].width <= width:
            break
        layouts.append(lay_out(_wrap(figure, boxes, width * _SHRINK**n), compact=compact))
    return min(layouts, key=lambda layout: layout.width)


def _wrap(figure: Figure, boxes: Sequence[Box], width: float) -> Figure:
    changes = [[0] * (len(row.words) + 1) for row in figure.rows]
    for head, dependent, *_ in figure.arrows:
        if head and head.row == dependent.row:
            changes[head.row][min(head, dependent).word + 1] += 1
            changes[head.row][max(head, dependent).word + 1] -= 1
    rows: list[Row] = []
    places: dict[Place, Place] = {}
    offset = 0
    for number, (words, caption, edus) in enumerate(figure.rows):
        own, crossings = boxes[offset : offset + len(words)], list(accumulate(changes[number]))
        offset += len(words)
        for start, end in pairwise([0, *_cuts(own, crossings, width), len(words)]):
            places |= {Place(number, w): Place(len(rows), w - start) for w in range(start, end)}
            starts = [0, *(edu - start for edu in edus if start < edu < end)] if edus else []
            rows.append(Row(words[start:end], "" if start else caption, starts))
    arrows = [
        arrow._replace(head=arrow.head and places[arrow.head], dependent=places[arrow.dependent])
        for arrow in figure.arrows
    ]
    return replace(figure, rows=rows, arrows=arrows)


def _cuts(boxes: Sequence[Box], crossings: Sequence[int], width: float) -> Iterator[int]:
    """`crossings` has the number of arrows that pass before each word."""
    start = end = 0
    while (end := end + 1) < len(boxes):
        if boxes[end].x + boxes[end].width - boxes[start].x + boxes[0].x > width:
            choices = range(end, start + int(_MIN_FILL * (end - start)), -1)
            yield (start := min(choices, key=crossings.__getitem__))
            end = start
