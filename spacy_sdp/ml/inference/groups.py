"""Programs over sequences, which run in padded groups of like length.

A step of an LSTM reads all its weights, and a group shares that cost.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

import numpy

from spacy_sdp.ml.inference.program import Graph, Program, Value

_MAX_WORDS = 256  # after padding; their gates fit a CPU's cache
_MAX_PADDING = 32  # words, which cost about as much as another group
_SHORT = 16


class Group(NamedTuple):
    """Inside a program. A sequence is padded with its last word."""

    graph: Graph
    words: Value  # (steps, sequences, width)
    lengths: Value  # (sequences,)
    steps: Value  # 0, 1 and so on

    def rows(self, states: Value) -> Value:
        """From the shape of `words` to a row for each word, one sequence after another."""
        return self.graph.op("Flatten", self.graph.op("Transpose", states, perm=[1, 0, 2]), axis=2)


class SequenceGraph(Graph):
    """Its program takes concatenated sequences, their lengths, none of them 0, and its inputs."""

    def __init__(self) -> None:
        super().__init__()
        self._words = self.input()
        self._layout = [self.input("int64") for _ in range(4)]
        self._max_words = _MAX_WORDS

    def by_groups(self, body: Callable[[Group], list[Value]], *, alone: bool) -> list[Value]:
        """What `body` gives for each group's `rows`, without padding and in the words' order.

        alone: make each sequence a group of its own.
        """

        def run(graph: Graph, starts: Value, lengths: Value) -> list[Value]:
            steps = graph.op("Range", 0, graph.op("Gather", lengths, -1), 1)
            places = graph.op("Min", graph.op("Unsqueeze", steps, [1]), graph.op("Sub", lengths, 1))
            words = graph.op("Gather", self._words, graph.op("Add", starts, places))
            return body(Group(graph, words, lengths, steps))

        self._max_words = 0 if alone else _MAX_WORDS
        sizes, starts, lengths, places = self._layout
        return [self.op("Gather", rows, places) for rows in self.each(run, sizes, starts, lengths)]

    def compile(self, *outputs: Value) -> Program:
        return partial(_run, super().compile(*outputs), self._max_words)


def _run(program: Program, max_words: int, words: Any, lengths: list[int], *inputs: Any) -> Any:
    starts = list(accumulate(lengths, initial=0))
    groups = list(_groups(lengths, max_words))
    shifts, n_rows = [0] * len(lengths), 0
    for group in groups:
        for index in group:
            shifts[index] = n_rows - starts[index]
            n_rows += lengths[group[-1]]
    columns = ([own[index] for group in groups for index in group] for own in (starts, lengths))
    places = numpy.arange(len(words)) + numpy.array(shifts).repeat(lengths)
    return program(words, list(map(len, groups)), *columns, places, *inputs)


def _groups(lengths: Sequence[int], max_words: int) -> Iterator[list[int]]:
    """The indices of each group's sequences, from the shortest up."""
    group: list[int] = []
    n_words = 0
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        length = lengths[index]
        fits = length * (len(group) + 1) <= min(max_words, n_words + length + _MAX_PADDING)
        if group and not (fits and _octave(length) == _octave(lengths[group[0]])):
            yield group
            group, n_words = [], 0
        group.append(index)
        n_words += length
    yield group


def _octave(length: int) -> int:
    """The order of a float product's sums, and so its last bits, can change at a power of two."""
    return (max(length, _SHORT) - 1).bit_length()
