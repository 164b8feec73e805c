"""Programs over sequences, which run in padded groups of like length.

A step of an LSTM reads all its weights, and a group shares that cost.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, pairwise, zip_longest
from operator import itemgetter
from typing import Any, NamedTuple

import numpy

from spacy_sdp.core import Indices
from spacy_sdp.ml.inference.program import Graph, Program, Value

_MAX_WORDS = 256  # after padding; their gates fit a CPU's cache
_MAX_PADDING = 32  # words, which cost about as much as another group
_SHORT = 16


@dataclass(frozen=True)
class Words:
    """Concatenated sequences, whose vectors stay in their table until a group needs them."""

    table: Any
    rows: Indices

    @classmethod
    def of(cls, vectors: Any) -> "Words":
        return cls(vectors, numpy.arange(len(vectors)))

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, words: slice) -> "Words":
        return Words(self.table, self.rows[words])

    def vectors(self) -> Any:
        return self.table.take(self.rows, axis=0)


class Group(NamedTuple):
    """Inside a program. A sequence is padded with its last word."""

    graph: Graph
    words: Value  # (steps, sequences, width)
    lengths: Value  # (sequences,)
    steps: Value  # 0, 1 and so on

    def rows(self, states: Value) -> Value:
        """From the shape of `words` to a row for each word, one sequence after another."""
        return self.graph.op("Flatten", self.graph.op("Transpose", states, perm=[1, 0, 2]), axis=2)


@dataclass(frozen=True)
class SequenceProgram:
    """It takes concatenated sequences, their lengths, none of them 0, and its graph's inputs."""

    program: Program
    max_words: int  # of a group

    def __call__(self, words: Words, lengths: Sequence[int], *inputs: Any) -> list[Any]:
        return self.task(words, lengths, *inputs)()

    def task(self, words: Words, lengths: Sequence[int], *inputs: Any) -> Callable[[], list[Any]]:
        """The call, with nothing left to do in Python. Copies, as chats have, run once."""
        starts = list(accumulate(lengths, initial=0))
        sources = _first_copies(words, starts)
        groups = list(_groups({source: lengths[source] for source in sources}, self.max_words))
        rows, n_rows = {}, 0
        for group in groups:
            for index in group:
                rows[index] = n_rows
                n_rows += lengths[group[-1]]
        shifts = numpy.array([rows[source] - starts[index] for index, source in enumerate(sources)])
        places = numpy.arange(len(words)) + shifts.repeat(lengths)
        columns = ([own[index] for index in rows] for own in (starts, lengths))
        layout = list(map(len, groups)), *columns, places
        return partial(self.program, words.table, words.rows, *layout, *inputs)


class SequenceGraph(Graph):
    def __init__(self, *, alone: bool = False) -> None:
        """alone: make each sequence a group of its own."""
        super().__init__()
        self._table, self._rows = self.input(), self.input("int64")
        self._layout = [self.input("int64") for _ in range(4)]
        self._max_words = 0 if alone else _MAX_WORDS

    def by_groups(
        self, body: Callable[[Group], list[Value]], types: Sequence[str] = ()
    ) -> list[Value]:
        """What `body` gives for each group's `rows`, without padding and in the words' order.

        types: of the results, unless all are float32.
        """

        def run(graph: Graph, starts: Value, lengths: Value) -> dict[Value, str]:
            steps = graph.op("Range", 0, graph.op("Gather", lengths, -1), 1)
            places = graph.op("Min", graph.op("Unsqueeze", steps, [1]), graph.op("Sub", lengths, 1))
            own = graph.op("Gather", self._rows, graph.op("Add", starts, places))
            words = graph.op("Gather", self._table, own)
            rows = body(Group(graph, words, lengths, steps))
            return dict(zip_longest(rows, types, fillvalue="float32"))

        sizes, starts, lengths, places = self._layout
        return [self.op("Gather", rows, places) for rows in self.each(run, sizes, starts, lengths)]

    def compile(self, *outputs: Value) -> SequenceProgram:
        return SequenceProgram(super().compile(*outputs), self._max_words)


def _first_copies(words: Words, starts: list[int]) -> list[int]:
    """For each sequence, the index of itself or of an earlier one that is equal."""
    firsts: dict[bytes, int] = {}
    spans = [slice(*ends) for ends in pairwise(starts)]
    sources, column = [], words.table[words.rows, 0]  # one feature tells nearly all sequences apart
    for index, span in enumerate(spans):
        first = firsts.setdefault(column[span].tobytes(), index)
        is_copy = first < index and (words[span].vectors() == words[spans[first]].vectors()).all()
        sources.append(first if is_copy else index)
    return sources


def _groups(lengths: Mapping[int, int], max_words: int) -> Iterator[list[int]]:
    """Each group's sequences, from the shortest up."""
    group: list[int] = []
    n_words = longest = 0
    for index, length in sorted(lengths.items(), key=itemgetter(1)):
        n_padded = length * (len(group) + 1)
        if length > longest or n_padded > min(max_words, n_words + length + _MAX_PADDING):
            yield from [group] if group else []
            group, n_words, longest = [], 0, _next_power(length)
        group.append(index)
        n_words += length
    yield group


def _next_power(length: int) -> int:
    """The order of a float product's sums, and so its last bits, can change at a power of two."""
    return 1 << (max(length, _SHORT) - 1).bit_length()
