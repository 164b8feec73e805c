"""Keeps what has been made from a module's weights, for as long as they stay the same."""

import os
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import torch
from torch import Tensor, nn

from spacy_sdp.core import SdpError

Made = TypeVar("Made")

SWITCH = "SPACY_SDP_INT8"
_N_PROBES = 8


class _Compiled(NamedTuple):
    versions: list[tuple[int, int]]
    probes: list[Any]  # views of a few of each tensor's values, since `.data` has no version
    values: list[bytes]  # what those were
    made: dict[Callable, Any]


_compiled: WeakKeyDictionary[nn.Module, _Compiled] = WeakKeyDictionary()


def is_enabled() -> bool:
    value = os.environ.get(SWITCH) or "1"
    if value not in ("0", "1"):
        raise SdpError(f"{SWITCH} must be 0 or 1, not {value!r}.")
    return value == "1"


def compiled(module: Any, make: Callable[[Any], Made]) -> Made | None:
    """What `make` gives for the module's present weights. It must not hold on to the module.

    None leaves the module to PyTorch: on a GPU, if the user says so, or if it has hooks, as it
    does in mixed precision.
    """
    modules = _walk(module)
    if not is_enabled() or any(m._forward_hooks or m._forward_pre_hooks for m in modules):
        return None
    held = (t for m in modules for kind in (m._parameters, m._buffers) for t in kind.values())
    tensors = [tensor for tensor in held if tensor is not None]
    versions = [(t.data_ptr(), 0 if t.is_inference() else t._version) for t in tensors]
    own = _compiled.get(module)
    if not own or own.versions != versions or own.values != _read(own.probes):
        if not all(
            t.is_cpu and (t.dtype == torch.float32 or not t.is_floating_point()) for t in tensors
        ):
            return None
        probes = list(map(_probe, tensors))
        own = _compiled[module] = _Compiled(versions, probes, _read(probes), {})
    if make not in own.made:
        own.made[make] = make(module)
    return own.made[make]


def forget(module: nn.Module) -> None:
    """Call this after changing single values through `.data` or NumPy, which leaves no trace."""
    for each in _walk(module):
        _compiled.pop(each, None)


def _walk(module: nn.Module) -> list[nn.Module]:
    """As `modules()`, in a fraction of its time."""
    found = [module]
    for each in found:
        found.extend(child for child in each._modules.values() if child is not None)
    return found


def _probe(tensor: Tensor) -> Any:
    values = tensor.detach().numpy().ravel("K")
    return values[:: len(values) // _N_PROBES + 1]


def _read(probes: list[Any]) -> list[bytes]:
    return [probe.tobytes() for probe in probes]
