"""Mixed precision, on hardware that has bfloat16. That type needs no scaling of gradients."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import cache, partial
from typing import Any

import torch
from thinc.api import Model
from torch import Tensor

from spacy_sdp.ml.shim import TorchShim

_CPU_FEATURES = ("avx512_bf16", "amx_bf16")


def with_precision(forward: Callable, mixed: bool) -> Callable:
    """A model's forward pass, in mixed precision if so asked."""
    return partial(_forward, forward) if mixed else forward


def autocast(device: torch.device, enabled: bool) -> torch.autocast:
    """Multiply in bfloat16, unless that would be emulated, which is slower."""
    return torch.autocast(device.type, torch.bfloat16, enabled=is_mixed(device, enabled))


def is_mixed(device: torch.device, asked: bool) -> bool:
    return asked and has_bfloat16(device)


@cache
def has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and any(map(torch.cpu.get_capabilities().get, _CPU_FEATURES))


def _forward(forward: Callable, model: Model, X: Any, is_train: bool) -> Any:
    """Hooks turn autocast on inside each module, since on a GPU Thinc's shim turns it off."""
    device = next(next(_modules(model)).parameters()).device

    def enter(*_: Any) -> None:
        torch.set_autocast_enabled(device.type, True)

    def leave(_module: Any, _inputs: Any, output: Any) -> Any:
        torch.set_autocast_enabled(device.type, False)
        return _to_float32(output)

    with ExitStack() as stack:
        if has_bfloat16(device):
            stack.enter_context(autocast(device, enabled=False))
            for module in _modules(model):
                stack.enter_context(module.register_forward_pre_hook(enter))
                stack.enter_context(module.register_forward_hook(leave))
        return forward(model, X, is_train)


def _modules(model: Model) -> Iterator[torch.nn.Module]:
    """This package's, and spacy-transformers'."""
    for node in model.walk():
        yield from (shim.module for shim in node.shims if isinstance(shim, TorchShim))
        yield from [node.transformer] if hasattr(node, "transformer") else []


def _to_float32(output: Any) -> Any:
    """Thinc's arrays have no bfloat16."""
    if isinstance(output, dict):
        for name in list(output):
            output[name] = _to_float32(output[name])
    elif isinstance(output, tuple):
        return tuple(map(_to_float32, output))
    return output.float() if isinstance(output, Tensor) and output.is_floating_point() else output
