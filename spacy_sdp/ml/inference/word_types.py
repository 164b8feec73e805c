"""Embeds each word type once."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy

from spacy_sdp.ml.inference import layers, lstm
from spacy_sdp.ml.inference.program import Graph
from spacy_sdp.ml.layers.embedding import WordEmbedding

_MAX_BYTES = 12_000_000  # about 12,000 types at the usual width
_BATCH_TYPES = 96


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
        self._cache: dict[bytes, bytes] = {}
        graph = Graph()
        parts = [graph.input() for _ in self._tables]
        fixed = [graph.input()] if embedding.vectors else []
        if embedding.chars:
            chars, lengths = graph.input("int64"), graph.input("int32")
            parts.append(lstm.char_lstm(graph, embedding.chars, chars, lengths))
        whole = graph.op("Concat", *parts, *fixed, axis=1)
        self._program = graph.compile(layers.apply(graph, embedding.project, whole))

    def __call__(self, words: numpy.ndarray, read: Callable[[Any], Sequence[Any]]) -> numpy.ndarray:
        """Embed words, given as rows of attributes, from which `read` makes the inputs."""
        keys = _row_bytes(words)
        cache = self._cache  # which another thread may replace, but never takes from
        if new := {key: row for row, key in enumerate(keys) if key not in cache}:
            vectors = self._embed(*read(words[list(new.values())]))
            cache.update(zip(new, _row_bytes(vectors), strict=True))
            if len(cache) * vectors[0].nbytes > _MAX_BYTES:
                self._cache = {}
        found = bytearray().join(map(cache.__getitem__, keys))
        return numpy.frombuffer(found, "float32").reshape(len(keys), -1)

    def _embed(self, rows: Any, spellings: Any, _: Any, chars: Any, lengths: Any) -> Any:
        """From the inputs of `WordEmbedding`, in which each word has a form of its own."""
        parts = [table[rows[:, feature]] for feature, table in enumerate(self._tables)]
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
            (vectors[own],) = self._program(*(part[own] for part in parts), *spelled)
        return vectors


def _row_bytes(rows: numpy.ndarray) -> list[bytes]:
    return numpy.ascontiguousarray(rows).view(f"V{rows[0].nbytes}").ravel().tolist()


def _look_up(spellings: numpy.ndarray, keys: Any, rows: Any, table: Any) -> numpy.ndarray:
    """As `FixedVectors` does. PyTorch's idle threads would spin on the cores that programs need."""
    places = keys[:-1].searchsorted(spellings)
    is_known = keys[places] == spellings
    firsts = places[numpy.arange(len(places)), is_known.argmax(axis=1)]
    return table[rows[firsts]] * is_known.any(axis=1, keepdims=True)
