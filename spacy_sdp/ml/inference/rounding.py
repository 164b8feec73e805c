"""Rounding to int8. Inputs have fixed scales, so no sentence of a batch can change another's.

Rounding would magnify the last bits in which one batch differs from another, so the float layers
before it must sum each row in a fixed order.
"""

from typing import NamedTuple

import numpy
from torch import nn

from spacy_sdp.ml.inference.program import Graph, Value

MAX_WEIGHT = 64  # with larger ones, the sum of two products overflows AVX2's 16 bits
_N_DEVIATIONS = 5  # of a normalized feature with the largest gain, beyond which inputs are cut off
_TINY = 1e-12
_ZERO = numpy.uint8(128)


class Rounded(NamedTuple):
    """Rows of unsigned bytes."""

    rows: Value
    scale: numpy.float32


def output_limit(layer: nn.Module | None) -> float | None:
    """The size that a layer's outputs hardly ever pass, if it ends in a LayerNorm."""
    last = layer[-1] if isinstance(layer, nn.Sequential) else layer
    if not (isinstance(last, nn.LayerNorm) and last.elementwise_affine):
        return None
    return max(_TINY, (_N_DEVIATIONS * last.weight.abs() + last.bias.abs()).max().item())


def scale_for(limit: float) -> numpy.float32:
    return numpy.float32(limit / 127)


def round_rows(graph: Graph, rows: Value, limit: float) -> Rounded:
    scale = scale_for(limit)
    return Rounded(graph.op("QuantizeLinear", rows, scale, _ZERO), scale)


def linear(graph: Graph, layer: nn.Linear, rounded: Rounded) -> Value:
    weights, scales, _ = round_weights(layer.weight.detach().numpy(), axes=(1,))
    operands = rounded.rows, weights, rounded.scale, scales, _ZERO, None, layer.bias
    return graph.op("com.microsoft.MatMulIntegerToFloat", *operands)


def round_weights(weights: numpy.ndarray, axes: tuple[int, ...]) -> tuple[numpy.ndarray, ...]:
    """(..., outputs, inputs) to its transpose in int8, its scales and its zero points.

    The weights along `axes` share a scale.
    """
    scales = abs(weights).max(axis=axes).clip(min=_TINY) / MAX_WEIGHT
    rounded = (weights / numpy.expand_dims(scales, axes)).round().astype("int8")
    return rounded.swapaxes(-1, -2), scales, numpy.zeros(scales.shape, "int8")


def try_int8() -> None:
    """Raise an error if the runtime lacks the int8 operators, or if their sums overflow."""
    graph, ones = Graph(), numpy.ones((1, 32, 8), "float32")
    rows, (weights, *scales) = graph.input(), round_weights(ones, axes=(2,))
    rounded, scale = round_rows(graph, rows, 1)
    factors = rounded, weights[0], scale, scales[0][0], _ZERO
    product = graph.op("com.microsoft.MatMulIntegerToFloat", *factors)
    operands = rows, weights, weights, *[None] * 5, *scales, *scales
    states = graph.op("com.microsoft.DynamicQuantizeLSTM", *operands, hidden_size=8)
    sums, _ = graph.compile(product, states)(ones)
    if not numpy.allclose(sums, 8, rtol=0.02):
        raise ArithmeticError("its int8 products are wrong")
