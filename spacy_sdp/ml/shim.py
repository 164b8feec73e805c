"""Runs a PyTorch module inside a Thinc model."""

import os
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import safetensors.torch
import srsly
import torch
from thinc.api import ArgsKwargs, Model, PyTorchShim, Shim, torch2xp
from thinc.util import get_torch_default_device
from torch import Tensor, nn

from spacy_sdp.ml.inference.compiling import forget
from spacy_sdp.ml.layers.batching import split_array


class TorchShim(PyTorchShim):
    """A module that is built once its sizes are known, and saved with them, without pickle."""

    def __init__(
        self, make_module: Callable[..., nn.Module], learn_rate_scale: float = 1.0
    ) -> None:
        super().__init__(None)
        self._make_module = make_module
        self.learn_rate_scale = learn_rate_scale
        _use_one_thread_after_fork()

    @property
    def module(self) -> Any:
        """The module, or None before it is built."""
        return self._model

    @module.setter
    def module(self, module: nn.Module) -> None:
        self._model = module.to(get_torch_default_device())

    def build(self, **sizes: Any) -> None:
        self.cfg = sizes
        self.module = self._make_module(**sizes)

    def tensor(self, values: Any) -> Tensor:
        """Integers on the module's device."""
        return torch.as_tensor(values, dtype=torch.int64, device=self.device)

    def set_mode(self, is_train: bool) -> None:
        if any(module.training != is_train for module in self.module.modules()):
            self.module.train(is_train)

    def set_dropout(self, rate: float) -> None:
        """Until the module is next built or loaded."""
        for layer in self.module.modules():
            if isinstance(layer, nn.Dropout | nn.Dropout1d):
                layer.p = rate

    def predict(self, inputs: ArgsKwargs) -> Any:
        """Thinc's would turn dropout back on afterwards, while another thread is predicting."""
        self.set_mode(is_train=False)
        with torch.no_grad():
            return self.module(*inputs.args, **inputs.kwargs)

    def run(self, *inputs: Any, is_train: bool) -> tuple[Any, Callable[..., Any]]:
        """The module's output, and a callback from tensors and their gradients to the inputs'."""
        output, backprop = self(ArgsKwargs(inputs, {}), is_train)

        def get_gradients(tensors: Sequence[Tensor], gradients: Sequence[Tensor]) -> Any:
            return backprop(ArgsKwargs((tensors,), {"grad_tensors": list(gradients)})).args

        return output, get_gradients

    def finish_update(self, optimizer: Any) -> None:
        if self.module is not None:
            scaled: Any = partial(optimizer, lr_scale=self.learn_rate_scale)
            super().finish_update(scaled)
            forget(self.module)

    def copy(self) -> "TorchShim":
        """A copy with an id of its own, since optimizers keep their state by id."""
        copied = super().copy()
        copied.id = Shim(None).id
        return copied

    def to_bytes(self) -> bytes:
        if self.module is None:
            return srsly.msgpack_dumps({})
        state = {name: _compact(tensor) for name, tensor in self.module.state_dict().items()}
        return srsly.msgpack_dumps({"sizes": self.cfg, "state": safetensors.torch.save(state)})

    def from_bytes(self, data: bytes) -> "TorchShim":
        if saved := srsly.msgpack_loads(data):
            self.build(**saved["sizes"])
            self.module.load_state_dict(safetensors.torch.load(saved["state"]))
        return self


def get_shim(model: Model) -> TorchShim:
    (shim,) = model.shims
    assert isinstance(shim, TorchShim)
    return shim


def split_rows(tensor: Tensor, lengths: Sequence[int]) -> list[Any]:
    """Cut concatenated sequences apart, as Thinc's arrays."""
    return split_array(torch2xp(tensor), lengths)


def _compact(tensor: Tensor) -> Tensor:
    """A copy to save, in half precision if that loses nothing."""
    tensor = tensor.to("cpu", copy=True).contiguous()
    fits = tensor.is_floating_point() and torch.equal(tensor.half().to(tensor.dtype), tensor)
    return tensor.half() if fits else tensor


@cache
def _use_one_thread_after_fork() -> None:
    """A forked worker hangs in PyTorch's thread pool if its parent has used the pool."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))
