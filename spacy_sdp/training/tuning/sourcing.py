"""Fine-tuning with `spacy train`, which never initializes a component that has a `source`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import Any

from spacy import registry
from spacy.language import DEFAULT_CONFIG, Language
from spacy.training import Example
from spacy.util import resolve_dot_names
from thinc.api import Config

from spacy_sdp.core import SdpError
from spacy_sdp.dialogues.parser.component import DialogueParser
from spacy_sdp.graphs.parser.component import SemanticParser
from spacy_sdp.ml.learner import Learner, Parser
from spacy_sdp.ml.shim import TorchShim, get_shim
from spacy_sdp.pipelines import load


@dataclass(frozen=True)
class Settings:
    """Those of a config's `[tuning]`."""

    dropout: float | None
    scorer_rate: float
    replace_labels: bool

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


def prepare(learner: Learner, examples: Sequence[Example], settings: Settings) -> None:
    """Have a trained component take on the examples' labels and words, and set how it learns."""
    if settings.replace_labels and isinstance(learner, SemanticParser):
        learner.extend(examples, replace=True)
    else:
        learner.extend(examples)
    if isinstance(learner, Parser) and settings.scorer_rate != 1:
        get_shim(learner.model).learn_rate_scale = settings.scorer_rate
    for shim in (shim for node in learner.model.walk() for shim in node.shims):
        if settings.dropout is not None and isinstance(shim, TorchShim):
            shim.set_dropout(settings.dropout)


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


def add_sources(config: Config) -> Config:
    """Fill in the pipeline of `paths.base`. Its parsers learn, from what the rest annotates."""
    nlp = load(base := config["paths"]["base"])
    parsers = [name for name, pipe in nlp.pipeline if isinstance(pipe, Parser)]
    if not parsers:
        raise SdpError(f"{base} has no semantic_parser or dialogue_parser to train.")
    if not (nlp.path and (nlp.path / parsers[0]).is_dir()):
        raise SdpError(
            f"`spacy train` needs {base} in one folder with its transformer. Save it with "
            f'spacy_sdp.load("{base}").to_disk("base"), and give paths.base=base.'
        )
    config = DEFAULT_CONFIG.merge(config)
    config["paths"]["base"], config["nlp"] = str(nlp.path), nlp.config.interpolate()["nlp"]
    config["components"] = {name: {"source": "${paths.base}"} for name in nlp.component_names}
    frozen = [name for name in nlp.component_names if name not in parsers]
    unlearned = _scores(nlp, frozen) - _scores(nlp, parsers)
    config["training"] |= {
        "frozen_components": frozen,
        "annotating_components": [name for name in frozen if name not in nlp.disabled],
        "score_weights": dict.fromkeys(sorted(unlearned)),
    }
    if isinstance(nlp.get_pipe(parsers[0]), DialogueParser):
        for corpus in config["corpora"].values():
            corpus["@readers"] = "spacy_sdp.DialogueCorpus.v1"
    return config


def _scores(nlp: Language, names: Sequence[str]) -> set[str]:
    return {key for name in names for key in nlp.get_pipe_meta(name).default_score_weights or {}}
