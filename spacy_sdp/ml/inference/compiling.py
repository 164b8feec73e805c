"""Keeps what has been made from a module's weights, for as long as they stay the same."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import chain, filterfalse
from operator import attrgetter
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import torch
from torch import Tensor, nn

from spacy_sdp.core import SdpError, warn
from spacy_sdp.ml.inference.layers import UnknownLayer
from spacy_sdp.ml.inference.rounding import try_int8

Made = TypeVar("Made")

SWITCH = "SPACY_SDP_INT8"
_N_PROBES = 4


class _Watch:
    """Tells whether a module has changed, in less time than walking it would take."""

    def __init__(self, module: nn.Module) -> None:
        parts = list(module.modules())
        self.made: dict[Callable, tuple[Any, Any]] = {}  # with the other modules' watches
        self._hooks = [each for m in parts for each in (m._forward_hooks, m._forward_pre_hooks)]
        slots: list[Any] = [d for m in parts for d in (m._modules, m._parameters, m._buffers)]
        self._slots, self._empty = list(filter(None, slots)), list(filterfalse(None, slots))
        self._held = parts[1:]  # so that their ids aren't reused
        self._tensors = [*module.parameters(), *module.buffers()]
        self._versioned = [tensor for tensor in self._tensors if not tensor.is_inference()]
        # A change through `.data` has no version, so a few of each tensor's values are read too.
        self._probes = [probe for tensor in self._tensors for probe in _probes(tensor)]
        self._first = self._state()

    def has_changed(self) -> bool:
        return any(self._empty) or self._state() != self._first

    def has_hooks(self) -> bool:
        return any(self._hooks)

    def _state(self) -> list[Any]:
        return [
            *map(id, chain.from_iterable(map(dict.values, self._slots))),
            *map(Tensor.data_ptr, self._tensors),
            *map(attrgetter("_version"), self._versioned),
            b"".join(self._probes),
        ]


_watches: WeakKeyDictionary[nn.Module, _Watch] = WeakKeyDictionary()


def is_enabled() -> bool:
    value = os.environ.get(SWITCH) or "1"
    if value not in ("0", "1"):
        raise SdpError(f"{SWITCH} must be 0 or 1, not {value!r}.")
    return value == "1" and _runtime_works()


def compiled(module: Any, make: Callable[..., Made], *others: nn.Module) -> Made | None:
    """What `make` gives for the modules' present weights. It must not hold on to the modules.

    None leaves them to PyTorch: on a GPU, if the user says so, if one has hooks, as in mixed
    precision, or if a layer has no ONNX form.
    """
    watches = [_watch(each) for each in (module, *others)] if is_enabled() else [None]
    if not (watches[0] and all(watches)):
        return None
    sources, made = watches[0].made.get(make, (None, None))
    if sources != watches[1:]:
        made = None
        with torch.no_grad(), torch.autocast("cpu", enabled=False), suppress(UnknownLayer):
            made = make(module, *others)
        watches[0].made[make] = watches[1:], made
    return made


def forget(module: nn.Module) -> None:
    """Call this after changing part of a tensor through `.data` or NumPy, which leaves no trace."""
    for each in module.modules():
        _watches.pop(each, None)


def _watch(module: nn.Module) -> _Watch | None:
    """A new one whenever the module has changed. None if only PyTorch can run it."""
    watch = _watches.get(module)
    if watch is None or watch.has_changed():
        _watches.pop(module, None)
        if not all(map(_is_plain, chain(module.parameters(), module.buffers()))):
            return None
        watch = _watches[module] = _Watch(module)
    return None if watch.has_hooks() else watch


@cache
def _runtime_works() -> bool:
    try:
        try_int8()
    except Exception as error:  # the runtime's errors have no other base
        cause = str(error).partition("\n")[0]
        warn(
            f"ONNX Runtime doesn't work here ({cause}), so PyTorch predicts instead, which is "
            f"slower. Reinstall onnxruntime, or set {SWITCH}=0 to hide this warning."
        )
        return False
    return True


def _is_plain(tensor: Tensor) -> bool:
    return tensor.is_cpu and (tensor.dtype == torch.float32 or not tensor.is_floating_point())


def _probes(tensor: Tensor) -> list[memoryview]:
    """Views of single values from all over it, which are quicker to join than a strided one."""
    values = tensor.detach().numpy().ravel("K")
    return [values[at : at + 1].data for at in range(0, len(values), len(values) // _N_PROBES + 1)]
