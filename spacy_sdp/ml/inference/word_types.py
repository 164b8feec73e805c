"""Embeds each word type once."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy

from spacy_sdp.ml.inference import layers
from spacy_sdp.ml.inference.program import Graph
from spacy_sdp.ml.layers.embedding import FixedVectors, WordEmbedding

_MAX_BYTES = 12_000_000  # about 12,000 types at the usual width


class TypeEmbedder:
    """A `WordEmbedding` in float32, with a cache that starts again when it is full.

    A type's vector has the same bits in any company, so the cache never changes a result.
    """

    def __init__(self, embedding: WordEmbedding) -> None:
        self._tables = [table.detach().numpy() for table in embedding.tables.parameters()]
        self._vectors = embedding.vectors
        self._has_chars = embedding.chars is not None
        self._capacity = _MAX_BYTES // (4 * embedding.width)
        self._cache: dict[bytes, bytes] = {}
        graph = Graph()
        parts = [graph.input() for _ in self._tables]
        if embedding.chars:
            chars, lengths = graph.input("int64"), graph.input("int32")
            parts.append(layers.char_lstm(graph, embedding.chars, chars, lengths))
        if embedding.vectors:
            parts.append(graph.input())
        whole = graph.op("Concat", *parts, axis=1)
        self._program = graph.compile(layers.apply(graph, embedding.project, whole))

    def __call__(self, words: numpy.ndarray, read: Callable[[Any], Sequence[Any]]) -> numpy.ndarray:
        """Embed a row of attributes for each word. `read` makes the module's inputs of such rows."""
        keys = words.view(f"V{words[0].nbytes}").ravel().tolist()
        cache = self._cache  # which another thread may replace, but never takes from
        if new := {key: row for row, key in enumerate(keys) if key not in cache}:
            vectors = self._embed(*read(words[list(new.values())]))
            cache.update(zip(new, map(bytes, vectors), strict=True))
            if len(cache) > self._capacity:
                self._cache = {}
        found = bytearray().join(map(cache.__getitem__, keys))
        return numpy.frombuffer(found, "float32").reshape(len(keys), -1)

    def _embed(self, rows: Any, spellings: Any, forms: Any, chars: Any, lengths: Any) -> Any:
        inputs = [table[rows[:, feature]] for feature, table in enumerate(self._tables)]
        if self._has_chars:
            lengths = numpy.array(lengths)
            padded = numpy.zeros((len(lengths), lengths.max()), "int64")
            padded[numpy.arange(padded.shape[1]) < lengths[:, None]] = chars
            inputs += padded[forms].T, lengths[forms]
        if self._vectors:
            inputs.append(_look_up(self._vectors, spellings))
        return self._program(*inputs)[0]


def _look_up(vectors: FixedVectors, spellings: numpy.ndarray) -> numpy.ndarray:
    """As the layer does. PyTorch's idle threads would spin on the cores that programs need."""
    keys, rows, table = vectors.keys.numpy(), vectors.rows.numpy(), vectors.table.numpy()
    places = keys.searchsorted(spellings).clip(max=len(keys) - 1)
    is_known = keys[places] == spellings
    firsts = places[numpy.arange(len(places)), is_known.argmax(axis=1)]
    return table[rows[firsts]] * is_known.any(axis=1, keepdims=True)
