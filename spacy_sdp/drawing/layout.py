"""Where everything goes in a picture, so that nothing hides anything else.

An arrow leaves and enters a word at a port of its own, and runs along a level that it shares with
no arrow beside it. Its label sits in a gap between two words' ports, which no upright line passes.
A link between rows runs in the channel between them or, past other rows, in the left margin.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import pairwise
from math import floor
from typing import NamedTuple

from rich.cells import cell_len

from spacy_sdp.drawing.figure import Arrow, Figure, Place

WORD_SIZE, LABEL_SIZE = 15, 11  # in pixels, like every length here
_MARGIN, _PORT, _GAP, _EDU_GAP = 12, 8, 10, 24
_LEVEL, _LANE, _WORD_HEIGHT, _LABEL_HEIGHT = 19, 9, 26, 14
_COMPACT_GAP, _COMPACT_LEVEL = 2, 15

Point = tuple[float, float]
End = tuple[int, bool]  # an arrow's number, and whether this is its dependent's end


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


class Route(NamedTuple):
    arrow: Arrow
    points: list[Point]  # from head to dependent
    label: Box


@dataclass
class Layout:
    width: float = 0
    height: float = 0
    words: list[tuple[str, Box]] = field(default_factory=list)
    captions: list[tuple[str, Box]] = field(default_factory=list)
    edus: list[Box] = field(default_factory=list)
    routes: list[Route] = field(default_factory=list)


def text_width(text: str, size: int) -> float:
    """In a monospaced font, with a little room on either side."""
    return round(0.62 * size * cell_len(text)) + 6


def lay_out(figure: Figure, *, compact: bool = False) -> Layout:
    return _Planner(figure, compact).layout


def stack(ranges: dict[int, tuple[float, float]]) -> dict[int, int]:
    """A level from 1 for each range, above all shorter ranges that overlap it."""
    levels: dict[int, int] = {}
    for key, (start, end) in sorted(ranges.items(), key=lambda item: item[1][1] - item[1][0]):
        under = (
            n for other, n in levels.items() if ranges[other][0] < end and start < ranges[other][1]
        )
        levels[key] = 1 + max(under, default=0)
    return levels


def _pack(ranges: dict[int, tuple[float, float]]) -> dict[int, int]:
    """The fewest lanes, from 1, in which no ranges overlap. A long chat has thousands of links."""
    lanes: dict[int, int] = {}
    busy: list[tuple[float, int]] = []  # where each lane is free again
    free: list[int] = []
    for key, (start, end) in sorted(ranges.items(), key=lambda item: item[1]):
        while busy and busy[0][0] <= start:
            heappush(free, heappop(busy)[1])
        lanes[key] = heappop(free) if free else len(busy) + 1
        heappush(busy, (end, lanes[key]))
    return lanes


class _Planner:
    def __init__(self, figure: Figure, compact: bool) -> None:
        self.gap, self.level = (_COMPACT_GAP, _COMPACT_LEVEL) if compact else (_GAP, _LEVEL)
        self.rows, self.arrows, self.layout = figure.rows, figure.arrows, Layout()
        self.arcs: dict[tuple[int, bool], list[int]] = defaultdict(list)  # by row, and if below
        self.stubs: dict[int, list[int]] = defaultdict(list)  # what enters a row from above
        self.exits: dict[int, list[int]] = defaultdict(list)  # links that leave a row
        far = {}
        for number, (head, dependent, *_) in enumerate(self.arrows):
            if head and head.row == dependent.row and head != dependent:
                self.arcs[head.row, self.arrows[number].is_discourse].append(number)
                continue
            self.stubs[dependent.row].append(number)
            if head and head != dependent:
                self.exits[head.row].append(number)
                if dependent.row != head.row + 1:
                    first, last = sorted([head.row + 0.5, dependent.row - 0.5])
                    far[number] = first - 0.1, last + 0.1
        self.margin_lanes = _pack(far)
        self.margin = _MARGIN + _LANE * max(self.margin_lanes.values(), default=0)
        self.levels = {n: level for arcs in self.arcs.values() for n, level in self._stack(arcs)}
        self.ports: dict[End, Point] = {}
        self.lanes: dict[End, float] = {}  # the height at which a link leaves or enters a row
        self.stub_labels: dict[int, Box] = {}
        captions = [text_width(row.caption, WORD_SIZE) for row in self.rows if row.caption]
        self.left = self.margin + (max(captions) + _GAP if captions else 0)

        y: float = _MARGIN
        for row in range(len(self.rows)):
            y = self._place_row(row, y)
        self.layout.height = y + _MARGIN
        self.layout.routes += map(self._link, self.stub_labels)

    def _stack(self, arcs: Iterable[int]) -> Iterable[tuple[int, int]]:
        ends = {number: sorted(self._ends(number)) for number in arcs}
        return stack({n: (first.word, last.word) for n, (first, last) in ends.items()}).items()

    def _ends(self, number: int) -> tuple[Place, Place]:
        head, dependent, *_ = self.arrows[number]
        return head or dependent, dependent

    def _label_width(self, number: int) -> float:
        return text_width(label_text(self.arrows[number]), LABEL_SIZE)

    def _place_row(self, row: int, y: float) -> float:
        """Lay out a row from the height `y` down, and return where it ends."""
        stubs, above, below = self.stubs[row], self.arcs[row, False], self.arcs[row, True]
        for number in stubs:
            if self._ends(number)[0].row != row:
                y = self.lanes[number, True] = y + _LANE
        y += _LANE if any((number, True) in self.lanes for number in stubs) else 0
        stub_top = y
        n_above, n_below = (max([0, *(self.levels[n] for n in arcs)]) for arcs in (above, below))
        top = y + (_LABEL_HEIGHT + 6) * bool(stubs) + self.level * n_above + 10
        boxes = self._place_words(row, top)
        for number in stubs:
            width = self._label_width(number)
            x = self.ports[number, True][0] - width / 2
            self.stub_labels[number] = Box(x, stub_top, width, _LABEL_HEIGHT)
            self.layout.width = max(self.layout.width, x + width + _MARGIN)
        self.layout.routes += (self._arc(number, boxes) for number in above + below)
        y = top + _WORD_HEIGHT + (self.level * n_below + 12 if n_below else 4)
        for number in self.exits[row]:
            if number in self.margin_lanes:
                y = self.lanes[number, False] = y + _LANE
        return y

    def _place_words(self, row: int, top: float) -> list[Box]:
        words, caption, edus = self.rows[row]
        gaps = [_EDU_GAP if word in edus else self.gap for word in range(len(words))]
        for number in self.arcs[row, False] + self.arcs[row, True]:
            gap = self._label_gap(number)
            gaps[gap] = max(gaps[gap], round(self._label_width(number)) + 4)
        upper = self._order_ports(self.arcs[row, False], [(n, True) for n in self.stubs[row]])
        lower = self._order_ports(self.arcs[row, True], [(n, False) for n in self.exits[row]])
        boxes, x = [], self.left + 4
        for index, word in enumerate(words):
            x += gaps[index] if index else 0
            ports = (sum(map(self._port_width, side[index])) for side in (upper, lower))
            boxes.append(box := Box(x, top, max(text_width(word, WORD_SIZE), *ports), _WORD_HEIGHT))
            self._place_ports(upper[index], box, is_lower=False)
            self._place_ports(lower[index], box, is_lower=True)
            x += box.width
        self.layout.words += zip(words, boxes, strict=True)
        self.layout.width = max(self.layout.width, x + 4 + _MARGIN)
        if caption:
            width = text_width(caption, WORD_SIZE)
            self.layout.captions.append((caption, Box(self.margin, top, width, _WORD_HEIGHT)))
        for start, end in pairwise([*edus, len(words)]):
            first, last = boxes[start], boxes[end - 1]
            self.layout.edus.append(
                Box(first.x - 4, top, last.x + last.width - first.x + 8, _WORD_HEIGHT)
            )
        return boxes

    def _port_width(self, end: End) -> float:
        """Several labels above a row need room beside each other."""
        number, is_dependent = end
        stubs = self.stubs[self.arrows[number].dependent.row]
        is_crowded = is_dependent and len(stubs) > 1 and number in stubs
        return _PORT + (self._label_width(number) if is_crowded else 0)

    def _place_ports(self, ends: Sequence[End], word: Box, *, is_lower: bool) -> None:
        """Upper and lower ports are on grids half a step apart, so two links never share a line."""
        shift = _PORT / 2 * is_lower
        x = word.x + (word.width - sum(map(self._port_width, ends))) / 2
        for end in ends:
            steps = floor((x + self._port_width(end) / 2 - shift) / _PORT + 0.5)
            self.ports[end] = _PORT * steps + shift, word.y + word.height * is_lower
            x += self._port_width(end)

    def _order_ports(self, arcs: Sequence[int], upright: Sequence[End]) -> dict[int, list[End]]:
        """Each word's ports on one side, from the left, in the order that lets arcs nest."""
        keyed = [((0, 0), end) for end in upright]
        for number in arcs:
            head, dependent = self._ends(number)
            for is_dependent in (False, True):
                side = 1 if (head < dependent) != is_dependent else -1
                keyed.append(((side, -side * self.levels[number]), (number, is_dependent)))
        ports = defaultdict(list)
        for _, (number, is_dependent) in sorted(keyed):
            ports[self._ends(number)[is_dependent].word].append((number, is_dependent))
        return ports

    def _label_gap(self, number: int) -> int:
        """The word after the gap that holds an arc's label: the gap beside its dependent."""
        head, dependent = self._ends(number)
        return dependent.word + (dependent < head)

    def _arc(self, number: int, boxes: Sequence[Box]) -> Route:
        arrow, start, end = self.arrows[number], self.ports[number, False], self.ports[number, True]
        y = start[1] + self.level * self.levels[number] * (1 if arrow.is_discourse else -1)
        before, after = boxes[self._label_gap(number) - 1], boxes[self._label_gap(number)]
        width = self._label_width(number)
        x = (before.x + before.width + after.x - width) / 2
        label = Box(x, y - _LABEL_HEIGHT / 2, width, _LABEL_HEIGHT)
        return Route(arrow, [start, (start[0], y), (end[0], y), end], label)

    def _link(self, number: int) -> Route:
        label, end = self.stub_labels[number], self.ports[number, True]
        if (number, True) not in self.lanes:
            return Route(self.arrows[number], [(end[0], label.y + label.height), end], label)
        start, y = self.ports[number, False], self.lanes[number, True]
        detour = [(start[0], y)]
        if number in self.margin_lanes:
            x, exit_y = self.margin - _LANE * self.margin_lanes[number], self.lanes[number, False]
            detour = [(start[0], exit_y), (x, exit_y), (x, y)]
        return Route(self.arrows[number], [start, *detour, (end[0], y), end], label)


def label_text(arrow: Arrow) -> str:
    """An edge from a word to itself is drawn like a top."""
    return f"{arrow.label} (self)" if arrow.head == arrow.dependent else arrow.label
