"""Gives a trained network other labels or more words, and keeps what it has learned."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from thinc.api import Shim
from torch import Tensor

from spacy_sdp.ml.shim import TorchShim

# From a tensor, an axis and its new size, to the new tensor.
Fit = Callable[[Tensor, int, int], Tensor]


def resize(shim: TorchShim, fit: Fit, **sizes: Any) -> None:
    """Build the module again with other sizes, and give it the old one's weights."""
    old = shim.module.state_dict()
    shim.build(**shim.cfg | sizes)
    shim.id = Shim(None).id  # optimizers keep their state by id, in the old shapes
    for name, tensor in shim.module.state_dict().items():
        weights = old[name]
        for axis, size in enumerate(tensor.shape):
            weights = weights if weights.shape[axis] == size else fit(weights, axis, size)
        tensor.copy_(weights)


def append_rows(shim: TorchShim, **sizes: Any) -> None:
    """Add zeros at the end of each tensor that these sizes make larger."""

    def fit(weights: Tensor, axis: int, size: int) -> Tensor:
        shape = [size - n if each == axis else n for each, n in enumerate(weights.shape)]
        return torch.cat([weights, weights.new_zeros(shape)], axis)

    resize(shim, fit, **sizes)


def append_labels(shim: TorchShim, count: int) -> None:
    """A new label starts as the mean of the others, so it is chosen only once it is learned.

    The labels are the last rows of their axis.
    """
    n_old = shim.cfg["n_labels"]

    def fit(weights: Tensor, axis: int, _: int) -> Tensor:
        mean = weights.narrow(axis, -n_old, n_old).mean(axis, keepdim=True)
        return torch.cat([weights, *[mean] * count], axis)

    resize(shim, fit, n_labels=n_old + count)


def keep_labels(shim: TorchShim, kept: Sequence[int]) -> None:
    """Drop the labels that don't have these numbers, which are in order."""

    def fit(weights: Tensor, axis: int, size: int) -> Tensor:
        first = size - len(kept)
        return weights.index_select(axis, shim.tensor([*range(first), *(first + n for n in kept)]))

    resize(shim, fit, n_labels=len(kept))
