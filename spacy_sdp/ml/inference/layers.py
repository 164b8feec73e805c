"""What the PyTorch layers that work on each row alone compute without dropout, as operators."""

from torch import nn

from spacy_sdp.ml.inference import rounding
from spacy_sdp.ml.inference.program import Graph, Value


class UnknownLayer(NotImplementedError):
    """One that has no ONNX form, as a user's own hasn't."""


def apply(graph: Graph, layer: nn.Module, rows: Value | rounding.Rounded) -> Value:
    """To (rows, width). A first Linear multiplies rounded rows in int8."""
    match layer, rows:
        case nn.Sequential(), _ if len(layer):
            first, *others = layer
            output = apply(graph, first, rows)
            for each in others:
                output = apply(graph, each, output)
            return output
        case nn.Linear(), rounding.Rounded():
            return rounding.linear(graph, layer, rows)
        case nn.Linear(), str():
            return graph.op("Gemm", rows, layer.weight, layer.bias, transB=1)
        case nn.LayerNorm(elementwise_affine=True), str():
            return graph.op("LayerNormalization", rows, layer.weight, layer.bias, epsilon=layer.eps)
        case nn.ReLU(), str():
            return graph.op("Relu", rows)
        case nn.LeakyReLU(), str():
            return graph.op("LeakyRelu", rows, alpha=layer.negative_slope)
        case nn.Identity() | nn.Dropout() | nn.Dropout1d(), str():
            return rows
    raise UnknownLayer(f"{layer} has no ONNX form.")
