"""`spacy-sdp config`."""

from configparser import InterpolationError
from typing import Annotated, Any

import typer
from spacy.language import DEFAULT_CONFIG
from thinc.api import Config, ConfigValidationError

from spacy_sdp.cli.options import Changes, Preset, argument
from spacy_sdp.core import SdpError
from spacy_sdp.files import atomic_output
from spacy_sdp.training.configs import find_config, parse_overrides, read_config, read_preset
from spacy_sdp.training.corpora import graphs as corpora
from spacy_sdp.training.corpora import rst


def config(
    name: Annotated[str, argument("NAME", "Such as default or dialogue/small, or a file.")],
    changes: Changes = None,
    output: Annotated[str, typer.Option("--output", "-o", help="The file to write.")] = "-",
    corpus: Annotated[
        str | None,
        typer.Option(help="Take this corpus's graph key and language, which is {lang} in NAME."),
    ] = None,
    preset: Preset = None,
) -> None:
    """Print a starting config for `spacy train`."""
    overrides = read_preset(preset)
    if corpus:
        known = rst.CORPORA.get(corpus)
        overrides |= {"nlp.lang": known.lang} if known else corpora.find(corpus).overrides
        name = name.replace("{lang}", overrides["nlp.lang"])
    overrides |= parse_overrides(changes)
    text = _scored_in_time(read_config(name, overrides)).to_str() + "\n" if overrides else None
    with atomic_output(output) as file:
        file.write(text or find_config(name).read_text(encoding="utf-8"))


def _scored_in_time(config: Config) -> Config:
    """A run that ends before its second evaluation would keep the untrained model as its best."""
    training = _interpolated(config).get("training", {})
    steps, frequency = (_steps(training, key) for key in ("max_steps", "eval_frequency"))
    if 0 < steps < frequency:
        config["training"]["eval_frequency"] = steps
    return config


def _interpolated(config: Config) -> Config:
    try:
        return config.interpolate()
    except (InterpolationError, ConfigValidationError) as error:
        raise SdpError(f"a variable of the config can't be filled in: {error}") from None


def _steps(training: dict[str, Any], key: str) -> int | float:
    value = training.get(key, DEFAULT_CONFIG["training"][key])
    if not isinstance(value, int | float):
        raise SdpError(f"training.{key} must be a number of steps, not {value!r}")
    return value
