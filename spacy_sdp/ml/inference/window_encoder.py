"""spaCy's usual encoder, as a sentence splitter has it: hashed embeddings and maxout windows.

It is small, so Thinc spends most of its time between the products. This stays in float32.
"""

import re
import sys
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, repeat
from typing import Any

import numpy
from spacy.tokens import Doc
from thinc.api import Model

from spacy_sdp.ml.inference.compiling import is_enabled
from spacy_sdp.ml.inference.program import Graph, Program, Value
from spacy_sdp.ml.inference.word_types import type_keys
from spacy_sdp.ml.layers.batching import split_array

_LAYER = "maxout>>layernorm>>dropout"
_NAME = re.compile(  # Thinc names a model for its structure
    r"extract_features>>list2ragged>>with_array\((ints-getitem>>hashembed\|?)+\)"
    rf">>with_array\({_LAYER}\)>>ragged2list"
    rf">>with_array\((residual\(expand_window>>{_LAYER}\)(>>)?)+\)"
)
_is_known = lru_cache(_NAME.fullmatch)
_KEPT = "window_encoder"
_EPSILON = 1e-8  # Thinc's
_MIN_SORTED = 200  # fewer words are quicker to embed than to sort
_BLOCK_WORDS = 2400  # holds a part of a stream; more would only take memory


class WindowEncoder:
    """A view of such a model's layers, and a program made from their weights."""

    def __init__(self, tok2vec: Model) -> None:
        self._layers: dict[str, list[Any]] = {}
        for layer in (nodes := _nodes(tok2vec)):
            self._layers.setdefault(layer.name, []).append(layer)
        self.attrs: list[Any] = self._layers["extract_features"][0].attrs["columns"]
        self._windows = [layer.attrs["window_size"] for layer in self._layers["expand_window"]]
        self._children = [node.layers for node in nodes if node.layers]
        self._first = self._state()
        self._program = _compile(self._windows, self._weights())

    @classmethod
    def of(cls, tok2vec: Model) -> "WindowEncoder | None":
        """The same one for as long as the model stays the same."""
        if not (_is_known(tok2vec.name) and tok2vec.ops.device_type == "cpu" and is_enabled()):
            return None
        kept = tok2vec.attrs.setdefault(_KEPT, _Kept())
        if not (encoder := kept.encoder) or encoder._state() != encoder._first:
            encoder = kept.encoder = cls(tok2vec)
        return encoder

    def __call__(self, values: Any, lengths: Sequence[int]) -> Any:
        """Concatenated sequences, from a row of `attrs` for each word to its vector."""
        gap = sum(self._windows)  # Thinc's zeros around a sequence
        places = numpy.arange(len(values)) + (gap * numpy.arange(len(lengths))).repeat(lengths)
        blocks = []
        for start in range(0, len(values), _BLOCK_WORDS):
            seen = slice(max(0, start - gap), start + _BLOCK_WORDS + gap)
            types, numbers = _distinct(values[seen])
            parts = list(map(_embed, self._layers["hashembed"], repeat(types.T.copy())))
            own = places[seen] - places[seen.start]
            rows = numpy.full(gap + own[-1] + 1 + gap, -1)
            rows[gap:][own] = numbers
            wanted = own[start - seen.start :][:_BLOCK_WORDS]
            blocks += self._program(numpy.concatenate(parts, axis=1), rows, wanted)
        return numpy.concatenate(blocks) if len(blocks) > 1 else blocks[0]

    def _weights(self) -> list[list[Any]]:
        return [
            [maxout.get_param("W"), maxout.get_param("b"), norm.get_param("G"), norm.get_param("b")]
            for maxout, norm in zip(self._layers["maxout"], self._layers["layernorm"], strict=True)
        ]

    def _state(self) -> list[Any]:
        """Thinc changes weights in place, but these are few enough to compare."""
        return [*chain(*self._children), *map(numpy.ndarray.tobytes, chain(*self._weights()))]


class _Kept:
    """In a model's attrs. Thinc doesn't save it, and a copy of the model gets an empty one."""

    encoder: WindowEncoder | None = None

    def __reduce__(self) -> tuple[type, tuple]:
        return _Kept, ()


def predict(tok2vec: Model, docs: Sequence[Doc]) -> list[Any]:
    """As `tok2vec.predict`, and faster if the model is of this kind."""
    lengths = [len(doc) for doc in docs]
    if not (any(lengths) and (encoder := WindowEncoder.of(tok2vec))):
        return tok2vec.predict(docs)
    values = numpy.concatenate([doc.to_array(encoder.attrs) for doc in docs])
    return split_array(encoder(values.reshape(sum(lengths), -1), lengths), lengths)


def _distinct(values: Any) -> tuple[Any, Any]:
    """The rows without their copies, and each one's number among those."""
    if len(values) < _MIN_SORTED:
        return values, numpy.arange(len(values))
    _, firsts, numbers = numpy.unique(type_keys(values), return_index=True, return_inverse=True)
    return values[firsts], numbers


def _embed(layer: Any, columns: Any) -> Any:
    table = layer.get_param("E")
    keys = layer.ops.hash(columns[layer.attrs["column"]], layer.attrs["seed"])
    return table.take(keys.T % len(table), axis=0).sum(axis=0)  # three times as fast as gather_add


def _nodes(model: Model) -> list[Model]:
    """In order. Unlike Thinc's `walk`, this gives a shared layer each time."""
    return [model, *(node for layer in model.layers for node in _nodes(layer))]


def _compile(windows: list[int], weights: list[list[Any]]) -> Program:
    """The first layer has no window, and mixes a word's embeddings."""
    graph, (first, *others) = Graph(), weights
    words, rows, places = graph.input(), graph.input("int64"), graph.input("int64")
    mixed = _maxout(graph, words, *first)
    states = graph.op("Gather", graph.op("Pad", mixed, [0, 0, 1, 0]), rows)  # row -1 is zeros
    for size, own in zip(windows, others, strict=True):
        # A window is shifted copies side by side, so it loses `size` rows of the gap at each end.
        ends = [*range(-2 * size, 0), sys.maxsize]
        shifted = [graph.op("Slice", states, [start], [end]) for start, end in enumerate(ends)]
        window = graph.op("Concat", *shifted, axis=1)
        states = graph.op("Add", shifted[size], _maxout(graph, window, *own))
    return graph.compile(graph.op("Gather", states, places))


def _maxout(graph: Graph, rows: Value, weights: Any, biases: Any, gains: Any, shifts: Any) -> Value:
    pieces = zip(weights.swapaxes(0, 1), biases.T, strict=True)
    best = graph.op("Max", *(graph.op("Gemm", rows, *piece, transB=1) for piece in pieces))
    return graph.op("LayerNormalization", best, gains, shifts, epsilon=_EPSILON)
