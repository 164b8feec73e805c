"""`spacy-sdp config`."""

from typing import Annotated

import typer
from spacy.language import DEFAULT_CONFIG
from thinc.api import Config

from spacy_sdp.cli.options import Changes, Preset, argument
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
    training = config.interpolate().get("training", {})
    default = DEFAULT_CONFIG["training"]["eval_frequency"]
    if 0 < training.get("max_steps", 0) < training.get("eval_frequency", default):
        config["training"]["eval_frequency"] = training["max_steps"]
    return config
