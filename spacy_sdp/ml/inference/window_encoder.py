"""spaCy's usual encoder, as a sentence splitter has it: hashed embeddings and maxout windows.

It is small, so Thinc spends most of its time between the products. This stays in float32.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy
from spacy.tokens import Doc
from thinc.api import Model

from spacy_sdp.ml.inference.compiling import is_enabled
from spacy_sdp.ml.inference.program import Graph, Program, Value
from spacy_sdp.ml.layers.batching import split_array

_LAYER = "maxout>>layernorm>>dropout"
_NAME = re.compile(  # Thinc names a model for its structure
    r"extract_features>>list2ragged>>with_array\((ints-getitem>>hashembed\|?)+\)"
    rf">>with_array\({_LAYER}\)>>ragged2list"
    rf">>with_array\((residual\(expand_window>>{_LAYER}\)(>>)?)+\)"
)
_EPSILON = 1e-8  # Thinc's
_MIN_SORTED = 200  # fewer words are quicker to embed than to sort
_BLOCK_WORDS = 800  # whose states fit a CPU's cache


class WindowEncoder:
    """A view of such a model's layers."""

    def __init__(self, tok2vec: Model) -> None:
        self._id = tok2vec.id
        self._layers: dict[str, list[Any]] = {}
        for layer in _leaves(tok2vec):
            self._layers.setdefault(layer.name, []).append(layer)
        self.attrs: list[Any] = self._layers["extract_features"][0].attrs["columns"]

    @classmethod
    def of(cls, tok2vec: Model) -> "WindowEncoder | None":
        is_known = _NAME.fullmatch(tok2vec.name) and tok2vec.ops.device_type == "cpu"
        return cls(tok2vec) if is_known and is_enabled() else None

    def __call__(self, values: Any, lengths: Sequence[int]) -> Any:
        """Concatenated sequences, from a row of `attrs` for each word to its vector."""
        windows = [layer.attrs["window_size"] for layer in self._layers["expand_window"]]
        program, gap = self._program(windows), sum(windows)  # Thinc's zeros around a sequence
        places = numpy.arange(len(values)) + (gap * numpy.arange(len(lengths))).repeat(lengths)
        tables = [_embed(layer, values) for layer in self._layers["hashembed"]]
        blocks = []
        for start in range(0, len(values), _BLOCK_WORDS):
            seen = slice(max(0, start - gap), start + _BLOCK_WORDS + gap)
            words = numpy.concatenate([table.take(rows[seen], 0) for table, rows in tables], axis=1)
            own = places[seen] - places[seen.start] + gap
            rows = numpy.zeros(own[-1] + 1 + gap, "int64")
            rows[own] = 1 + numpy.arange(len(own))
            blocks += program(words, rows, own[start - seen.start :][:_BLOCK_WORDS])
        return numpy.concatenate(blocks) if len(blocks) > 1 else blocks[0]

    def _program(self, windows: list[int]) -> Program:
        """Thinc changes weights in place, but these are few enough to compare."""
        weights = [
            [maxout.get_param("W"), maxout.get_param("b"), norm.get_param("G"), norm.get_param("b")]
            for maxout, norm in zip(self._layers["maxout"], self._layers["layernorm"], strict=True)
        ]
        source = windows, [(each.shape, each.tobytes()) for layer in weights for each in layer]
        known, program = (latest := _latest(self._id))[0]
        if known != source:
            latest[0] = _, program = source, _compile(windows, weights)
        return program


def predict(tok2vec: Model, docs: Sequence[Doc]) -> list[Any]:
    """As `tok2vec.predict`, and faster if the model is of this kind."""
    lengths = [len(doc) for doc in docs]
    if not (any(lengths) and (encoder := WindowEncoder.of(tok2vec))):
        return tok2vec.predict(docs)
    values = numpy.concatenate([doc.to_array(encoder.attrs) for doc in docs])
    return split_array(encoder(values.reshape(sum(lengths), -1), lengths), lengths)


def _embed(layer: Any, values: Any) -> tuple[Any, Any]:
    """Vectors for the layer's column, and each word's row of those. Many words share theirs."""
    column, table = values[:, layer.attrs["column"]].copy(), layer.get_param("E")
    rows = numpy.arange(len(column))
    if len(column) >= _MIN_SORTED:
        column, rows = numpy.unique(column, return_inverse=True)
    keys = layer.ops.hash(column, layer.attrs["seed"]) % len(table)
    return layer.ops.gather_add(table, keys), rows


def _leaves(model: Model) -> list[Model]:
    return [leaf for layer in model.layers for leaf in _leaves(layer)] or [model]


@lru_cache(maxsize=16)
def _latest(model_id: int) -> list[Any]:
    """Holds a model's program, and what it was made from. A Model has no weak references."""
    return [(None, None)]


def _compile(windows: list[int], weights: list[list[Any]]) -> Program:
    """The first layer has no window, and mixes a word's embeddings."""
    graph = Graph()
    words, rows, places = graph.input(), graph.input("int64"), graph.input("int64")
    mixed = _maxout(graph, words, *weights[0])
    states = graph.op("Gather", graph.op("Pad", mixed, [1, 0, 0, 0]), rows)
    n_rows = graph.op("Size", rows)  # a window that wraps around is too far out to reach a word
    numbers = graph.op("Unsqueeze", graph.op("Range", 0, n_rows, 1), [1])
    for size, own in zip(windows, weights[1:], strict=True):
        around = graph.op("Add", numbers, numpy.arange(-size, size + 1))
        window = graph.op("Flatten", graph.op("Gather", states, graph.op("Mod", around, n_rows)))
        states = graph.op("Add", states, _maxout(graph, window, *own))
    return graph.compile(graph.op("Gather", states, places))


def _maxout(graph: Graph, rows: Value, weights: Any, biases: Any, gains: Any, shifts: Any) -> Value:
    pieces = zip(weights.swapaxes(0, 1), biases.T, strict=True)
    best = graph.op("Max", *(graph.op("Gemm", rows, *piece, transB=1) for piece in pieces))
    return graph.op("LayerNormalization", best, gains, shifts, epsilon=_EPSILON)
