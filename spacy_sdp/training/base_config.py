"""Completes a config with the components of the pipeline that it goes on from."""

from collections.abc import Sequence

from spacy.language import DEFAULT_CONFIG, Language
from thinc.api import Config

from spacy_sdp.core import SdpError
from spacy_sdp.dialogues.parser.component import DialogueParser
from spacy_sdp.ml.learner import Parser
from spacy_sdp.pipelines import load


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
