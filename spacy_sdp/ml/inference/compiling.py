"""Keeps what has been made from a module's weights, for as long as they stay the same."""

import os
from collections.abc import Callable
from itertools import chain
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import torch
from torch import Tensor, nn

from spacy_sdp.core import SdpError

Made = TypeVar("Made")

SWITCH = "SPACY_SDP_INT8"
_N_PROBES = 4


class _Watch:
    """Tells whether a module has changed, in less time than walking it would take."""

    def __init__(self, module: nn.Module) -> None:
        parts = list(module.modules())
        self.made: dict[Callable, Any] = {}
        self.hooks = [each for m in parts for each in (m._forward_hooks, m._forward_pre_hooks)]
        self._slots: list[Any] = [d for m in parts for d in (m._modules, m._parameters, m._buffers)]
        self._held = parts[1:]  # so that their ids aren't reused
        self._tensors = [*module.parameters(), *module.buffers()]
        self._versioned = [tensor for tensor in self._tensors if not tensor.is_inference()]
        # A change through `.data` has no version, so a few of each tensor's values are read too.
        self._probes = list(map(_probe, self._tensors))
        self._first = self._state()

    def has_changed(self) -> bool:
        return self._state() != self._first

    def _state(self) -> list[Any]:
        return [
            *map(id, chain.from_iterable(map(dict.values, self._slots))),
            *map(Tensor.data_ptr, self._tensors),
            *[tensor._version for tensor in self._versioned],
            *[probe.tobytes() for probe in self._probes],
        ]


_watches: WeakKeyDictionary[nn.Module, _Watch] = WeakKeyDictionary()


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
    if not is_enabled():
        return None
    watch = _watches.get(module)
    if watch is None or watch.has_changed():
        _watches.pop(module, None)
        if not all(map(_is_plain, chain(module.parameters(), module.buffers()))):
            return None
        watch = _watches[module] = _Watch(module)
    if any(watch.hooks):
        return None
    if make not in watch.made:
        with torch.no_grad(), torch.autocast("cpu", enabled=False):
            watch.made[make] = make(module)
    return watch.made[make]


def forget(module: nn.Module) -> None:
    """Call this after changing single values through `.data` or NumPy, which leaves no trace."""
    for each in module.modules():
        _watches.pop(each, None)


def _is_plain(tensor: Tensor) -> bool:
    return tensor.is_cpu and (tensor.dtype == torch.float32 or not tensor.is_floating_point())


def _probe(tensor: Tensor) -> Any:
    values = tensor.detach().numpy().ravel("K")
    return values[:: len(values) // _N_PROBES + 1]
