"""What the PyTorch layers compute without dropout, as ONNX operators over (words, width).

Rounding to int8 would magnify the last bits in which one batch differs from another. So a
sentence is rounded alone, and the float layers before it sum each row in a fixed order.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy
import torch
from torch import nn

from spacy_sdp.ml.inference.program import Graph, Value
from spacy_sdp.ml.layers.embedding import CharLSTM
from spacy_sdp.ml.layers.lstm import BiLSTM, BiLSTMLayer

MAX_WEIGHT = 64  # with larger ones, the sum of two products overflows AVX2's 16 bits
_GATES = [0, 3, 1, 2]  # ONNX's input, output, forget and cell gates, in PyTorch's order


class UnknownLayer(NotImplementedError):
    """One that has no ONNX form, as a user's own hasn't."""


def apply(graph: Graph, layer: nn.Module, rows: Value, *, int8: bool = False) -> Value:
    """A layer that works on each row alone. With `int8`, the rows must be one sentence's."""
    match layer:
        case nn.Sequential():
            for each in layer:
                rows = apply(graph, each, rows, int8=int8)
            return rows
        case nn.Linear() if int8:
            return _int8_linears(graph, [layer], rows)
        case nn.Linear():
            return graph.op("Gemm", rows, layer.weight, layer.bias, transB=1)
        case nn.LayerNorm(elementwise_affine=True):
            return graph.op("LayerNormalization", rows, layer.weight, layer.bias, epsilon=layer.eps)
        case nn.ReLU():
            return graph.op("Relu", rows)
        case nn.LeakyReLU():
            return graph.op("LeakyRelu", rows, alpha=layer.negative_slope)
        case nn.Identity() | nn.Dropout() | nn.Dropout1d():
            return rows
    raise UnknownLayer(f"{layer} has no ONNX form.")


def apply_together(graph: Graph, stacks: Sequence[Any], rows: Value) -> list[Value]:
    """As `apply` in int8, for layers that start with a Linear. Those take one product in all."""
    stacks = [each if isinstance(each, nn.Sequential) else nn.Sequential(each) for each in stacks]
    if not all(isinstance(each[0], nn.Linear) for each in stacks):
        raise UnknownLayer("A scorer doesn't start with a Linear.")
    product = _int8_linears(graph, [each[0] for each in stacks], rows)
    widths = [each[0].out_features for each in stacks]
    parts = graph.ops(len(stacks), "Split", product, widths, axis=1)
    return [apply(graph, s[1:], part, int8=True) for s, part in zip(stacks, parts, strict=True)]


def char_lstm(graph: Graph, layer: CharLSTM, chars: Value, lengths: Value) -> Value:
    """Padded characters (length, words) and int32 lengths, to (words, width)."""
    embedded = graph.op("Gather", layer.embed.weight, chars)
    _, last = graph.ops(2, "LSTM", embedded, *_weights(layer.lstm), lengths, **_shape(layer.lstm))
    return graph.op("Flatten", graph.op("Transpose", last, perm=[1, 0, 2]))


def bilstm(graph: Graph, lstm: BiLSTM, words: Value, lengths: Value, *, int8: bool = True) -> Value:
    """Concatenated sequences, none of them empty."""
    return graph.each(partial(bilstm_states, lstm, int8=int8), lengths, words)


def try_int8() -> None:
    """Raise an error if the runtime lacks the int8 operators, or if their sums overflow."""
    graph, ones = Graph(), numpy.ones((1, 32, 8), "float32")
    rows, (weights, *scales) = graph.input(), _quantize(ones, axes=(2,))
    product = graph.op("com.microsoft.DynamicQuantizeMatMul", rows, weights[0], scales[0][0])
    operands = rows, weights, weights, *[None] * 5, *scales, *scales
    states = graph.op("com.microsoft.DynamicQuantizeLSTM", *operands, hidden_size=8)
    sums, _ = graph.compile(product, states)(ones)
    if not numpy.allclose(sums, 8, rtol=0.02):
        raise ArithmeticError("its int8 products are wrong")


def bilstm_states(lstm: BiLSTM, graph: Graph, words: Value, *, int8: bool = True) -> Value:
    """Of one sequence."""
    layers: Any = zip(lstm.layers, lstm.norms, strict=True)
    for layer, norm in layers:
        inputs, states, biases = _weights(layer)
        steps = graph.op("Unsqueeze", words, [1])  # a batch of one
        if int8:
            inputs, scales, zeros = _quantize(inputs, axes=(2,))
            states, scale, _ = _quantize(states, axes=(1, 2))  # one scale makes a step faster
            # Older runtimes take both weights' zero points to have one shape.
            operands = steps, inputs, states, biases, *[None] * 4, scales, zeros, scale, zeros
            both = graph.op("com.microsoft.DynamicQuantizeLSTM", *operands, **_shape(layer))
        else:
            both = graph.op("LSTM", steps, inputs, states, biases, **_shape(layer))
        output = graph.op("Flatten", both)
        adds = lstm.residual and layer.rightward.input_size == lstm.width
        words = apply(graph, norm, graph.op("Add", words, output) if adds else output)
    return words


def _int8_linears(graph: Graph, layers: Sequence[nn.Linear], rows: Value) -> Value:
    """Their outputs, side by side."""
    joined = torch.cat([each.weight.detach() for each in layers])
    weights, scales, _ = _quantize(joined.numpy(), axes=(1,))
    biases = [torch.zeros(e.out_features) if e.bias is None else e.bias.detach() for e in layers]
    operands = rows, weights, scales, None, torch.cat(biases)
    return graph.op("com.microsoft.DynamicQuantizeMatMul", *operands)


def _quantize(weights: numpy.ndarray, axes: tuple[int, ...]) -> tuple[numpy.ndarray, ...]:
    """(..., outputs, inputs) to its transpose in int8, its scales and its zero points.

    The weights along `axes` share a scale.
    """
    scales = abs(weights).max(axis=axes).clip(min=1e-12) / MAX_WEIGHT
    rounded = (weights / numpy.expand_dims(scales, axes)).round().astype("int8")
    return rounded.swapaxes(-1, -2), scales, numpy.zeros(scales.shape, "int8")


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
