"""An optimizer that keeps a trained model near the weights that it started with."""

from typing import Any

from thinc.api import Optimizer, registry
from thinc.optimizers import FloatOrSeq

from spacy_sdp.core import SdpError


class AnchoredAdam(Optimizer):
    """Adam, with a weight decay toward each weight's first value instead of toward zero."""

    def __init__(self, learn_rate: FloatOrSeq, pull: float) -> None:
        super().__init__(learn_rate, L2=0.0, beta2=0.98, use_averages=False)
        self.pull = pull
        self._anchors: dict[tuple[int, str], Any] = {}

    def __call__(
        self, key: tuple[int, str], weights: Any, gradient: Any, *, lr_scale: float = 1.0
    ) -> tuple[Any, Any]:
        if self.pull and key not in self._anchors:
            self._anchors[key] = weights.copy()
        weights, gradient = super().__call__(key, weights, gradient, lr_scale=lr_scale)
        if self.pull:
            drift = weights - self._anchors[key]
            drift *= min(1.0, lr_scale * self.learn_rate * self.pull)
            weights -= drift
        return weights, gradient


@registry.optimizers("spacy_sdp.AnchoredAdam.v1")
def make_anchored_adam(learn_rate: FloatOrSeq = 0.0005, pull: float = 50.0) -> Optimizer:
    """Adam for a model that is already trained, which forgets less by staying near its weights.

    pull: each step takes back this many times the learning rate of a weight's drift, so no
        weight drifts much more than its inverse. With 0, this is plain Adam.
    """
    if pull < 0:
        raise SdpError(f"pull must be 0 or more, not {pull}.")
    return AnchoredAdam(learn_rate, pull)
