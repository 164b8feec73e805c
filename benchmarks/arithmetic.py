"""The multiply-adds that a pipeline's matrix products need, and how fast this CPU does them."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from math import prod
from typing import Any
from unittest.mock import patch

import torch
from thinc.api import NumpyOps
from torch.utils.flop_counter import FlopCounterMode

import spacy_sdp
from benchmarks.inputs import Inputs
from benchmarks.timing import Figures, seconds
from spacy_sdp.ml.inference.compiling import SWITCH
from spacy_sdp.ml.low_precision import has_int8
from spacy_sdp.ml.precision import has_bfloat16

_N_SENTENCES = 32
_SIDE, _N_TRIES = 1024, 20


def per_word(name: str, inputs: Inputs) -> float:
    """Sentences are parsed one by one, which pads none. A chat's turns are padded least in bulk."""
    nlp = spacy_sdp.load(name)
    if nlp.has_pipe("dialogue_parser"):
        texts, batch_size = inputs.bulk, None
    else:
        texts, batch_size = inputs.bulk[:_N_SENTENCES], 1
    total = count(lambda: list(nlp.pipe([each.text for each in texts], batch_size=batch_size)))
    return total / sum(each.n_words for each in texts)


def count(work: Callable[[], object]) -> int:
    """Thinc's products and PyTorch's. The int8 path is off, since PyTorch can't see into it."""
    thincs, gemm = [], NumpyOps.gemm

    def counted(ops: NumpyOps, x: Any, y: Any, *rest: Any, **options: Any) -> Any:
        product = gemm(ops, x, y, *rest, **options)
        thincs.append(x.size * product.shape[1])
        return product

    fused = {  # kernels that the counter doesn't know
        torch.ops.aten.mkldnn_rnn_layer: _lstm_flops,
        torch.ops.aten._scaled_dot_product_flash_attention_for_cpu: _attention_flops,
    }
    counter = FlopCounterMode(display=False, custom_mapping=fused)
    with counter, patch.object(NumpyOps, "gemm", counted), patch.dict(os.environ, {SWITCH: "0"}):
        work()
    return counter.get_total_flops() // 2 + sum(thincs)


def matrix_speeds() -> Figures:
    """Multiply-adds a second in the best of some large products, by the type of number."""
    matrix = torch.randn(_SIDE, _SIDE)
    products = {"float32": lambda: matrix @ matrix}
    if has_bfloat16(matrix.device):
        rounded = matrix.bfloat16()
        products["bfloat16"] = lambda: rounded @ rounded
    if has_int8():
        products["int8"] = _int8_product(matrix)
    return {
        kind: _SIDE**3 / min(seconds(product) for _ in range(_N_TRIES))
        for kind, product in products.items()
    }


def _int8_product(matrix: torch.Tensor) -> Callable[[], torch.Tensor]:
    weights = torch.ops.onednn.qlinear_prepack(matrix.to(torch.int8), None)
    inputs = matrix.abs().to(torch.uint8), 1.0, 0, weights, torch.ones(1), torch.zeros(1).long()
    output: tuple = 1.0, 0, torch.float32, "none", [], ""
    return partial(torch.ops.onednn.qlinear_pointwise, *inputs, None, *output)


def _attention_flops(queries: Sequence[int], keys: Sequence[int], *_: Any, **__: Any) -> int:
    """The scores, and as much again to weight the values."""
    return 4 * prod(queries) * keys[-2]


def _lstm_flops(
    inputs: Sequence[int], weights: Sequence[int], recurrent: Sequence[int], *_: Any, **__: Any
) -> int:
    """From the shapes of one layer in one direction. A multiply-add is two operations."""
    return 2 * prod(inputs[:-1]) * (prod(weights) + prod(recurrent))
