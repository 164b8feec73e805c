"""Readies trained components for new gold. `spacy train` never initializes a sourced one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import Any

from spacy import registry
from spacy.language import Language
from spacy.training import Example
from spacy.util import resolve_dot_names
from thinc.api import Model

from spacy_sdp.core import SdpError
from spacy_sdp.graphs.parser.component import SemanticParser
from spacy_sdp.ml.learner import Learner, Parser
from spacy_sdp.ml.shim import TorchShim, get_shim


@dataclass(frozen=True)
class Settings:
    """Those of a config's `[tuning]`."""

    dropout: float | None
    scorer_rate: float
    replace_labels: bool
    bundled_text: bool = False

    @classmethod
    def of(cls, section: dict[str, Any]) -> "Settings":
        if unknown := section.keys() - {each.name for each in fields(cls)}:
            raise SdpError(f"There is no setting tuning.{min(unknown)}.")
        return cls(**section)

    def __post_init__(self) -> None:
        if not (isinstance(rate := self.dropout or 0, int | float) and 0 <= rate < 1):
            raise SdpError(f"dropout must be from 0 to under 1, not {self.dropout!r}.")
        if not (isinstance(self.scorer_rate, int | float) and self.scorer_rate > 0):
            raise SdpError(f"scorer_rate must be above 0, not {self.scorer_rate!r}.")
        for name in "replace_labels", "bundled_text":
            if not isinstance(value := getattr(self, name), bool):
                raise SdpError(f"{name} must be true or false, not {value!r}.")


def prepare(learner: Learner, examples: Sequence[Example], settings: Settings) -> None:
    """Have a trained component take on the examples' labels and words, and set how it learns."""
    if settings.replace_labels and isinstance(learner, SemanticParser):
        learner.extend(examples, replace=True)
    else:
        learner.extend(examples)
    if isinstance(learner, Parser) and settings.scorer_rate != 1:
        get_shim(learner.model).learn_rate_scale = settings.scorer_rate
    set_dropout(learner.model, settings.dropout)


def set_dropout(model: Model, rate: float | None) -> None:
    """Of its PyTorch layers. With None, they keep their rates."""
    for shim in (shim for node in model.walk() for shim in node.shims):
        if rate is not None and isinstance(shim, TorchShim):
            shim.set_dropout(rate)


@registry.callbacks("spacy_sdp.extend_sourced.v1")
def make_extender(
    dropout: float | None = None, scorer_rate: float = 1.0, replace_labels: bool = False
) -> Callable[[Language], Language]:
    """For `[initialize.after_init]`: sourced components take on the corpus's labels and words.

    dropout: the rate of their PyTorch layers from now on.
    scorer_rate: how many times as fast as its encoder a parser's scorers learn.
    replace_labels: a graph parser drops the labels that the corpus doesn't have.
    """
    settings = Settings(dropout, scorer_rate, replace_labels)

    def extend(nlp: Language) -> Language:
        config = nlp.config.interpolate()
        (corpus,) = resolve_dot_names(config, [config["training"]["train_corpus"]])
        examples = list(corpus(nlp))
        for name in set(nlp.disabled) - set(config["training"]["frozen_components"]):
            if isinstance(pipe := nlp.get_pipe(name), Learner) and pipe.is_trainable:
                prepare(pipe, examples, settings)
        return nlp

    return extend
