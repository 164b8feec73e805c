"""Keeps what has been made from a module's weights, for as long as they stay the same."""

import os
from collections.abc import Callable
from functools import partial
from operator import is_not
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import torch
from torch import Tensor, nn

from spacy_sdp.core import SdpError

Made = TypeVar("Made")

SWITCH = "SPACY_SDP_INT8"
_N_PROBES = 4
_is_set = partial(is_not, None)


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
    tensors = _tensors(module) if is_enabled() else None
    if tensors is None:
        return None
    versions = [(t.data_ptr(), 0 if t.is_inference() else t._version) for t in tensors]
    own = _compiled.get(module)
    if not own or own.versions != versions or own.values != _read(own.probes):
        if not all(map(_is_plain, tensors)):
            return None
        probes = list(map(_probe, tensors))
        own = _compiled[module] = _Compiled(versions, probes, _read(probes), {})
    if make not in own.made:
        with torch.no_grad(), torch.autocast("cpu", enabled=False):
            own.made[make] = make(module)
    return own.made[make]


def forget(module: nn.Module) -> None:
    """Call this after changing single values through `.data` or NumPy, which leaves no trace."""
    for each in module.modules():
        _compiled.pop(each, None)


def _tensors(module: nn.Module) -> list[Tensor] | None:
    """Its parameters and buffers, in a fraction of PyTorch's time. None if it has hooks."""
    modules: list[Any] = [module]
    tensors: list[Any] = []
    for each in filter(_is_set, modules):
        if each._forward_hooks or each._forward_pre_hooks:
            return None
        modules += each._modules.values()
        tensors += each._parameters.values()
        tensors += each._buffers.values()
    return list(filter(_is_set, tensors))


def _is_plain(tensor: Tensor) -> bool:
    return tensor.is_cpu and (tensor.dtype == torch.float32 or not tensor.is_floating_point())


def _probe(tensor: Tensor) -> Any:
    values = tensor.detach().numpy().ravel("K")
    return values[:: len(values) // _N_PROBES + 1]


def _read(probes: list[Any]) -> list[bytes]:
    return [probe.tobytes() for probe in probes]
