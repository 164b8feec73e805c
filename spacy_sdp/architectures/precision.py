"""Mixed precision, on hardware that has bfloat16. That type needs no scaling of gradients."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from typing import Any

import torch
from thinc.api import Model, PyTorchShim
from torch import Tensor
from torch.utils._pytree import tree_map_only

_CPU_FEATURES = ("avx512_bf16", "amx_bf16")


def with_precision(forward: Callable, mixed: bool) -> Callable:
    """A model's forward pass, in mixed precision if so asked."""
    return partial(_forward, forward) if mixed else forward


@contextmanager
def mixed_precision(model: Model, enabled: bool = True) -> Iterator[None]:
    """Run a model's PyTorch layers in bfloat16, unless that would be emulated, which is slower."""
    shims = [s for node in model.walk() for s in node.shims if isinstance(s, PyTorchShim)]
    device = shims[0].device
    with ExitStack() as stack:
        if enabled and has_bfloat16(device):
            stack.enter_context(torch.autocast(device.type, torch.bfloat16))
            for shim in shims:
                stack.enter_context(shim._model.register_forward_hook(_to_float32))
                # On a GPU, a shim switches autocast off unless it has this flag.
                stack.callback(setattr, shim, "_mixed_precision", shim._mixed_precision)
                shim._mixed_precision = device.type == "cuda"
        yield


@cache
def has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and any(map(torch.cpu.get_capabilities().get, _CPU_FEATURES))


def _forward(forward: Callable, model: Model, X: Any, is_train: bool) -> Any:
    with mixed_precision(model):
        return forward(model, X, is_train)


def _to_float32(_module: Any, _inputs: Any, output: Any) -> Any:
    """Thinc's arrays have no bfloat16."""
    return tree_map_only(Tensor, lambda t: t.float() if t.is_floating_point() else t, output)
