"""spaCy's usual encoder, as a sentence splitter has it: hashed embeddings and maxout windows.

It is small, so Thinc spends most of its time between the products. This stays in float32.
"""

import re
from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from typing import Any

import numpy
from spacy.tokens import Doc
from thinc.api import Model

from spacy_sdp.ml.inference.compiling import is_enabled
from spacy_sdp.ml.inference.program import Graph, Program, Value

_LAYER = "maxout>>layernorm>>dropout"
_NAME = re.compile(  # Thinc names a model for its structure
    r"extract_features>>list2ragged>>with_array\((ints-getitem>>hashembed\|?)+\)"
    rf">>with_array\({_LAYER}\)>>ragged2list"
    rf">>with_array\((residual\(expand_window>>{_LAYER}\)(>>)?)+\)"
)
_EPSILON = 1e-8  # Thinc's


def predict(tok2vec: Model, docs: Sequence[Doc]) -> list[Any]:
    """As `tok2vec.predict`, and faster for `MultiHashEmbed` under `MaxoutWindowEncoder`."""
    is_known = tok2vec.ops.device_type == "cpu" and _NAME.fullmatch(tok2vec.name)
    if not (is_known and is_enabled() and any(map(len, docs))):
        return tok2vec.predict(docs)
    nodes: dict[str, list[Any]] = {}
    for node in tok2vec.walk(order="dfs_pre"):
        nodes.setdefault(node.name, []).append(node)
    windows = tuple(node.attrs["window_size"] for node in nodes["expand_window"])
    layers = zip(nodes["maxout"], nodes["layernorm"], strict=True)
    weights = [w for maxout, norm in layers for w in _weights(maxout, norm)]
    pad, lengths = sum(windows), [len(doc) for doc in docs]
    starts = list(accumulate((n + pad for n in lengths), initial=pad))
    rows = numpy.zeros(starts[-1], "int64")  # Thinc puts zeros around each Doc
    owners = numpy.repeat(numpy.arange(1, len(docs) + 1), lengths)
    numbers = numpy.arange(len(owners))
    rows[numbers + pad * owners] = numbers + 1
    features = numpy.concatenate(nodes["extract_features"][0].predict([d for d in docs if len(d)]))
    (states,) = _compile(windows)(_embed(nodes["hashembed"], features), rows, *weights)
    return [states[start : start + n] for start, n in zip(starts, lengths, strict=False)]


def _embed(tables: Sequence[Model], features: Any) -> Any:
    parts = [table.predict(features[:, table.attrs["column"]]) for table in tables]
    return numpy.concatenate(parts, axis=1)


def _weights(maxout: Model, norm: Model) -> list[Any]:
    """With a maxout's pieces first, so that each is one product."""
    pieces = maxout.get_param("W").transpose(1, 2, 0), maxout.get_param("b").T[:, None]
    return [*pieces, norm.get_param("G"), norm.get_param("b")]


@cache
def _compile(windows: tuple[int, ...]) -> Program:
    """The weights are inputs too, so one program serves whatever they become."""
    graph = Graph()
    words, rows = graph.input(), graph.input("int64")
    states = graph.op("Gather", graph.op("Pad", _maxout(graph, words), [1, 0, 0, 0]), rows)
    for size in windows:
        shifted = [graph.op("Pad", states, [-n, 0, n, 0]) for n in range(-size, size + 1)]
        states = graph.op("Add", states, _maxout(graph, graph.op("Concat", *shifted, axis=1)))
    return graph.compile(states)


def _maxout(graph: Graph, rows: Value) -> Value:
    weights, biases, gains, shifts = (graph.input() for _ in range(4))
    pieces = graph.op("Add", graph.op("MatMul", rows, weights), biases)
    best = graph.op("ReduceMax", pieces, [0], keepdims=0)
    return graph.op("LayerNormalization", best, gains, shifts, epsilon=_EPSILON)
