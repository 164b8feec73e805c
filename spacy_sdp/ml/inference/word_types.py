"""Embeds each word type once."""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any

import numpy
from spacy.attrs import IDS

from spacy_sdp.ml.inference import layers, lstm
from spacy_sdp.ml.inference.groups import Words
from spacy_sdp.ml.inference.program import Graph
from spacy_sdp.ml.layers.embedding import WordEmbedding

_MAX_BYTES = 12_000_000  # about 12,000 types at the usual width
_BATCH_TYPES = 96
_MIXERS = numpy.uint64(0x9E3779B97F4A7C15) ** numpy.arange(len(IDS), dtype="uint64")


class _Table:
    """Vectors by type. Threads may share it, since a row is given out once and never changes."""

    def __init__(self, n_rows: int, width: int) -> None:
        self.vectors = numpy.empty((n_rows, width), "float32")
        self.rows: dict[int, int] = {}
        self._free = iter(range(n_rows))

    def add(self, keys: list[int], embed: Callable[[list[int]], Any]) -> bool:
        """Add the words that are new, if there is room. `embed` takes their places."""
        new = {key: place for place, key in enumerate(keys) if key not in self.rows}
        if len(free := list(islice(self._free, len(new)))) < len(new):
            return False
        if new:
            self.vectors[free] = embed(list(new.values()))
            self.rows.update(zip(new, free, strict=True))
        return True


class TypeEmbedder:
    """A `WordEmbedding` in float32, with a cache that starts again when it is full.

    A type's vector has the same bits in any company, so the cache never changes a result.
    """

    def __init__(self, embedding: WordEmbedding) -> None:
        self._tables = [table.detach().numpy() for table in embedding.tables.parameters()]
        buffers = embedding.vectors.named_buffers() if embedding.vectors else ()
        self._vectors = {name: tensor.numpy() for name, tensor in buffers}
        self._has_chars = embedding.chars is not None
        self._width = embedding.width
        self._cache = _Table(_MAX_BYTES // (4 * self._width), self._width)
        graph = Graph()
        parts = [graph.input() for _ in self._tables]
        fixed = [graph.input()] if embedding.vectors else []
        if embedding.chars:
            chars, lengths = graph.input("int64"), graph.input("int32")
            parts.append(lstm.char_lstm(graph, embedding.chars, chars, lengths))
        whole = graph.op("Concat", *parts, *fixed, axis=1)
        self._program = graph.compile(layers.apply(graph, embedding.project, whole))

    def __call__(self, words: numpy.ndarray, read: Callable[[Any], Sequence[Any]]) -> Words:
        """Embed words, given as rows of attributes, from which `read` makes the inputs."""

        def embed(places: list[int]) -> Any:
            return self._embed(*read(words.take(places, axis=0)))

        keys, table = type_keys(words).tolist(), self._cache
        if not table.add(keys, embed):
            n_usual, n_types = len(table.vectors), len(set(keys))
            table = _Table(max(n_usual, n_types), self._width)
            table.add(keys, embed)
            if n_types <= n_usual:
                self._cache = table
        return Words(table.vectors, numpy.fromiter(map(table.rows.__getitem__, keys), int))

    def _embed(self, rows: Any, spellings: Any, _: Any, chars: Any, lengths: Any) -> Any:
        """From the inputs of `WordEmbedding`, in which each word has a form of its own."""
        parts = [table.take(own, axis=0) for table, own in zip(self._tables, rows.T, strict=True)]
        parts += [_look_up(spellings, **self._vectors)] if self._vectors else []
        if not self._has_chars:
            return self._program(*parts)[0]
        lengths = numpy.array(lengths)
        padded = numpy.zeros((len(lengths), lengths.max()), "int64")
        padded[numpy.arange(padded.shape[1]) < lengths[:, None]] = chars
        if len(rows) <= _BATCH_TYPES:
            return self._program(*parts, padded.T, lengths)[0]
        order, vectors = lengths.argsort(), numpy.empty((len(rows), self._width), "float32")
        for start in range(0, len(order), _BATCH_TYPES):  # of like lengths, for little padding
            own = order[start : start + _BATCH_TYPES]
            spelled = padded[own, : lengths[own[-1]]].T, lengths[own]
            (vectors[own],) = self._program(*(part.take(own, axis=0) for part in parts), *spelled)
        return vectors


def type_keys(words: numpy.ndarray) -> numpy.ndarray:
    """A hash of each row of attributes, which is as unlikely to collide as a word's."""
    return words @ _MIXERS[: words.shape[1]]


def _look_up(spellings: numpy.ndarray, keys: Any, rows: Any, table: Any) -> numpy.ndarray:
    """As `FixedVectors` does. PyTorch's idle threads would spin on the cores that programs need."""
    places = keys[:-1].searchsorted(spellings)
    is_known = keys[places] == spellings
    firsts = numpy.where(is_known[:, 0], *places.T)
    return table.take(rows[firsts], axis=0) * is_known.any(axis=1, keepdims=True)
