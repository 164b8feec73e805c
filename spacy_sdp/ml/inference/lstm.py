"""The LSTMs as ONNX operators.

The runtime's int8 LSTM takes its scales from the extremes of a whole batch's inputs, and at each
step from those of its states. To fix them, every word gets two more inputs, which hold the limits
of the others, and every state gets pacers: units that grow as fast as a unit can.

The runtime's tanh can pass 1 by a last bit, so a unit whose output gate has a logit over 16 may
still change its group's scale by as much.
"""

from typing import Any

import numpy

from spacy_sdp.ml.inference.groups import Group
from spacy_sdp.ml.inference.layers import UnknownLayer, apply
from spacy_sdp.ml.inference.onnx_format import INT32
from spacy_sdp.ml.inference.program import Graph, Value
from spacy_sdp.ml.inference.rounding import output_limit, round_weights
from spacy_sdp.ml.layers.embedding import CharLSTM
from spacy_sdp.ml.layers.lstm import BiLSTM, BiLSTMLayer

_GATES = [0, 3, 1, 2]  # ONNX's input, output, forget and cell gates, in PyTorch's order
# Their gates are always open, so a pacer's cell grows by 1 at each step, or falls by 1. Two would
# do, but a multiple of four is faster.
_PACER_BIASES = numpy.array([[1, 1, 1, 1]] * 3 + [[1, -1, 1, -1]], "float32") * 30
_N_PACERS = _PACER_BIASES.shape[1]


def char_lstm(graph: Graph, layer: CharLSTM, chars: Value, lengths: Value) -> Value:
    """Padded characters (length, words) and int32 lengths, to (words, width)."""
    embedded = graph.op("Gather", layer.embed.weight, chars)
    _, last = _float_layer(graph, layer.lstm, embedded, lengths)
    return graph.op("Flatten", graph.op("Transpose", last, perm=[1, 0, 2]))


def bilstm(group: Group, lstm: BiLSTM, limit: float | None = None, *, int8: bool = True) -> Value:
    """The states, as the group's `rows`.

    limit: the size of the largest input. Without one, an int8 group must be a single sequence.
    """
    graph, words = group.graph, group.words
    lengths = graph.op("Cast", group.lengths, to=INT32)
    shape = graph.op("Concat", graph.op("Shape", words, end=2), [1], axis=0) if int8 else ""
    layers: Any = zip(lstm.layers, lstm.norms, strict=True)
    for layer, norm in layers:
        if not int8:
            both, _ = _float_layer(graph, layer, words, lengths)
        else:
            inputs = _within(graph, words, shape, limit) if limit else words
            both = _int8_layer(graph, layer, inputs, lengths, n_extra=2 if limit else 0)
            limit = state_limit(lstm, norm)
        output = graph.op("Reshape", graph.op("Transpose", both, perm=[0, 2, 1, 3]), [0, 0, -1])
        adds = lstm.residual and layer.rightward.input_size == lstm.width
        words = apply(graph, norm, graph.op("Add", words, output) if adds else output)
    return group.rows(words)


def state_limit(lstm: BiLSTM, norm: Any) -> float:
    """The size of the largest output of the layer that ends in `norm`."""
    if (limit := output_limit(norm)) is None and lstm.residual:
        raise UnknownLayer(f"The outputs of {norm} have no known limit.")
    return limit or 1.0


def _float_layer(graph: Graph, layer: BiLSTMLayer, words: Value, lengths: Value) -> list[Value]:
    """The states, as (steps, directions, sequences, units), and the last ones."""
    weights = map(_join_gates, _weights(layer))
    return graph.ops(2, "LSTM", words, *weights, lengths, **_shape(layer.rightward.hidden_size))


def _within(graph: Graph, words: Value, shape: Value, limit: float) -> Value:
    limits = numpy.array([-limit, limit], "float32")
    clipped = graph.op("Clip", words, *limits)
    return graph.op("Concat", clipped, graph.op("Expand", limits, shape), axis=2)


def _int8_layer(
    graph: Graph, layer: BiLSTMLayer, words: Value, lengths: Value, *, n_extra: int
) -> Value:
    """n_extra: the number of inputs that the layer ignores."""
    inputs, states, biases = _weights(layer)
    units = (0, 0), (0, 0), (0, _N_PACERS)
    inputs = _join_gates(numpy.pad(inputs, [*units, (0, n_extra)]))
    states = _join_gates(numpy.pad(states, [*units, (0, _N_PACERS)]))
    biases = numpy.pad(biases, units)
    biases[:, :4, -_N_PACERS:] = _PACER_BIASES
    inputs, scales, zeros = round_weights(inputs, axes=(2,))
    states, scale, _ = round_weights(states, axes=(1, 2))  # one scale makes a step faster
    operands = words, inputs, states, _join_gates(biases), lengths, None, None, None
    n_units = layer.rightward.hidden_size
    both = graph.op(
        "com.microsoft.DynamicQuantizeLSTM",
        *operands,
        *(scales, zeros, scale, zeros),  # older runtimes take both zero points to have one shape
        **_shape(n_units + _N_PACERS),
    )
    return graph.op("Slice", both, [0], [n_units], [3])


def _weights(layer: BiLSTMLayer) -> list[numpy.ndarray]:
    """Input weights, recurrent weights and biases, as (directions, gates, units, ...)."""

    def both(name: str) -> numpy.ndarray:
        directions = layer.rightward, layer.leftward
        weights = numpy.stack([getattr(each, name).detach().numpy() for each in directions])
        return weights.reshape(2, 4, -1, *weights.shape[2:])[:, _GATES]

    biases = numpy.concatenate([both("bias_ih_l0"), both("bias_hh_l0")], axis=1)
    return [both("weight_ih_l0"), both("weight_hh_l0"), biases]


def _join_gates(weights: numpy.ndarray) -> numpy.ndarray:
    return weights.reshape(2, -1, *weights.shape[3:])


def _shape(n_units: int) -> dict[str, Any]:
    return {"hidden_size": n_units, "direction": "bidirectional"}
