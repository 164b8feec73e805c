"""A large linear layer's predictions, in the lowest precision that is fast on this CPU."""

from collections.abc import Callable
from functools import reduce

import torch
from torch import Tensor, nn

from spacy_sdp.ml import precision
from spacy_sdp.ml.inference.compiling import compiled
from spacy_sdp.ml.inference.rounding import MAX_WEIGHT

Product = Callable[[Tensor], Tensor]

_MAX_INPUT, _ZERO = 127, 128  # inputs are unsigned bytes
_TINY = 1e-12
# Hadamard's matrix of order 64, scaled so that it keeps dot products.
_ROTATION = reduce(torch.kron, [torch.tensor([[1.0, 1.0], [1.0, -1.0]], device="cpu")] * 6) / 8


def low_precision_linear(layer: nn.Linear, rows: Tensor) -> Tensor:
    """(rows, inputs) to (rows, outputs), both in float32. The layer keeps its own weights."""
    if precision.has_bfloat16(rows.device):
        product = compiled(layer, _in_bfloat16)
    elif has_int8() and layer.in_features % len(_ROTATION) == 0:
        product = compiled(layer, _in_int8)
    else:
        product = None
    return (product or layer)(rows)


def has_int8() -> bool:
    return torch.backends.mkldnn.is_available() and bool(torch.cpu.get_capabilities().get("avx2"))


def _in_bfloat16(layer: nn.Linear) -> Product:
    weights, biases = layer.weight.detach().bfloat16(), layer.bias.detach()
    return lambda rows: nn.functional.linear(rows.bfloat16(), weights) + biases


def _in_int8(layer: nn.Linear) -> Product:
    """Each output's weights have a scale, and so does each row, which no other row can change."""
    weights, weight_scales = _fit(layer.weight.detach(), MAX_WEIGHT)
    packed = torch.ops.onednn.qlinear_prepack(weights.round().to(torch.int8), None)
    operands = packed, weight_scales.ravel(), torch.zeros(len(weights), dtype=torch.int64), None
    biases = layer.bias.detach()

    def product(rows: Tensor) -> Tensor:
        inputs, scales = _fit(rows, _MAX_INPUT)
        rounded = inputs.add_(_ZERO + 0.5).to(torch.uint8)
        outputs = torch.ops.onednn.qlinear_pointwise(
            rounded, 1.0, _ZERO, *operands, 1.0, 0, torch.float32, "none", [], ""
        )
        return outputs.mul_(scales).add_(biases)

    return product


def _fit(rows: Tensor, limit: int) -> tuple[Tensor, Tensor]:
    """The rows, rotated and then scaled to at most `limit`, and the scale of each.

    A few of a transformer's features are so large that the rest would round to nothing. The
    rotation spreads them over their neighbours.
    """
    rotated = (rows.reshape(-1, len(_ROTATION)) @ _ROTATION).view(rows.shape)
    largest = torch.maximum(rotated.amax(1, keepdim=True), -rotated.amin(1, keepdim=True))
    scales = largest.clamp(min=_TINY) / limit
    return rotated.div_(scales), scales
