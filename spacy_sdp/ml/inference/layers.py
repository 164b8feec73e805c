"""What the PyTorch layers compute without dropout, as ONNX operators over (words, width).

Rounding to int8 would magnify the last bits in which one batch differs from another. So a
sentence is rounded alone, and the float layers before it sum each row in a fixed order.
"""

from functools import partial
from typing import Any

import numpy
from torch import nn

from spacy_sdp.ml.inference.program import Graph, Value
from spacy_sdp.ml.layers.embedding import CharLSTM
from spacy_sdp.ml.layers.lstm import BiLSTM, BiLSTMLayer

_MAX_WEIGHT = 64  # with larger ones, the sum of two products overflows AVX2's 16 bits
_GATES = [0, 3, 1, 2]  # ONNX's input, output, forget and cell gates, in PyTorch's order


def apply(graph: Graph, layer: nn.Module, rows: Value) -> Value:
    """A layer that works on each row alone."""
    match layer:
        case nn.Sequential():
            for each in layer:
                rows = apply(graph, each, rows)
            return rows
        case nn.Linear():
            return graph.op("Gemm", rows, layer.weight, layer.bias, transB=1)
        case nn.LayerNorm(elementwise_affine=True):
            return graph.op("LayerNormalization", rows, layer.weight, layer.bias, epsilon=layer.eps)
        case nn.LeakyReLU():
            return graph.op("LeakyRelu", rows, alpha=layer.negative_slope)
        case nn.Identity() | nn.Dropout() | nn.Dropout1d():
            return rows
    raise NotImplementedError(f"{layer} has no ONNX form.")


def char_lstm(graph: Graph, layer: CharLSTM, chars: Value, lengths: Value) -> Value:
    """Padded characters (length, words) and int32 lengths, to (words, width)."""
    embedded = graph.op("Gather", layer.embed.weight, chars)
    _, last = graph.ops(2, "LSTM", embedded, *_weights(layer.lstm), lengths, **_shape(layer.lstm))
    return graph.op("Flatten", graph.op("Transpose", last, perm=[1, 0, 2]))


def bilstm(graph: Graph, lstm: BiLSTM, words: Value, lengths: Value) -> Value:
    """Concatenated sequences, none of them empty. Products are in int8."""
    layers: Any = zip(lstm.layers, lstm.norms, strict=True)
    for layer, norm in layers:
        steps = graph.op("Unsqueeze", words, [1])
        output = graph.op("Flatten", graph.each(partial(_int8_layer, layer), lengths, steps))
        adds = lstm.residual and layer.rightward.input_size == lstm.width
        words = apply(graph, norm, graph.op("Add", words, output) if adds else output)
    return words


def _int8_layer(layer: BiLSTMLayer, graph: Graph, steps: Value) -> Value:
    *matrices, biases = _weights(layer)
    (inputs, *input_scales), (states, *state_scales) = map(_quantize, matrices)
    operands = inputs, states, biases, *[None] * 4, *input_scales, *state_scales
    return graph.op("com.microsoft.DynamicQuantizeLSTM", steps, *operands, **_shape(layer))


def _quantize(weights: numpy.ndarray) -> tuple[numpy.ndarray, ...]:
    """(directions, outputs, inputs) to its transpose in int8, and each output's scale and zero."""
    scales = abs(weights).max(axis=2).clip(min=1e-12) / _MAX_WEIGHT
    rounded = (weights / scales[..., None]).round().astype("int8")
    return rounded.transpose(0, 2, 1), scales, numpy.zeros(scales.shape, "int8")


def _weights(layer: BiLSTMLayer) -> list[numpy.ndarray]:
    """Both directions' input weights, recurrent weights and biases."""

    def both(name: str) -> numpy.ndarray:
        directions = layer.rightward, layer.leftward
        weights = numpy.stack([getattr(each, name).detach().numpy() for each in directions])
        return weights.reshape(2, 4, -1)[:, _GATES].reshape(weights.shape)

    biases = numpy.concatenate([both("bias_ih_l0"), both("bias_hh_l0")], axis=1)
    return [both("weight_ih_l0"), both("weight_hh_l0"), biases]


def _shape(layer: BiLSTMLayer) -> dict[str, Any]:
    return {"hidden_size": layer.rightward.hidden_size, "direction": "bidirectional"}
