"""`python -m scripts STEP`: thin commands for project.yml."""

from pathlib import Path
from typing import Annotated

import srsly
import torch
import typer
from spacy.cli.package import package as spacy_package
from spacy.cli.train import train as spacy_train

import spacy_sdp
from scripts import bundling, corpora, distillation, fetching, measuring
from scripts.corpora import CONVERTED
from scripts.dialogue import commands as dialogue
from scripts.fetching import ASSETS
from scripts.few_shot import commands as few_shot
from scripts.overrides import parse_overrides
from scripts.rst import commands as rst
from spacy_sdp import formats
from spacy_sdp.cli.messages import plain_messages
from spacy_sdp.cli.options import use_device

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
@plain_messages()
def fetch(name: str, source: str = "") -> None:
    """Put a corpus in assets/, from its pinned commit or from a folder in `source`."""
    upstream = corpora.find(name).upstream
    if upstream is None:
        print(f"{name} can't be downloaded: its files are read from {ASSETS}/.")
    else:
        fetching.fetch(upstream, source)


@app.command()
@plain_messages()
def convert(name: str) -> None:
    """Write a corpus's splits to corpus/NAME."""
    corpora.convert(name, ASSETS)


@app.command()
@plain_messages()
def train(name: str, config: Path, output: Path, gpu_id: int = -1, overrides: str = "") -> None:
    """Run `spacy train` with the corpus's paths and settings, then any KEY=VALUE overrides."""
    corpus = corpora.find(name)
    settings = {
        "paths.train": str(CONVERTED / name / "train.spacy"),
        "paths.dev": str(CONVERTED / name / "dev.spacy"),
        "nlp.lang": corpus.lang,
        "components.semantic_parser.graph_key": corpus.graph_key,
        "components.semantic_parser.allow_cycles": corpus.allow_cycles,
    }
    spacy_train(config, output, use_gpu=gpu_id, overrides=settings | parse_overrides(overrides))


@app.command()
@plain_messages()
def distil(
    name: str,
    teacher: str,
    output: Path,
    width: int = 256,
    steps: Annotated[int, typer.Option(min=1)] = 28000,
    gpu_id: int = -1,
) -> None:
    """Make a narrower copy of a parser that was trained with configs/en_dm.cfg."""
    use_device(gpu_id)
    torch.set_flush_denormal(True)  # Adam's averages for rare words decay into slow denormals
    distillation.distil(spacy_sdp.load(teacher), CONVERTED / name, output, width, steps)


@app.command()
@plain_messages()
def evaluate(name: str, pipeline: str, output: Path, gpu_id: int = -1) -> None:
    """Score a pipeline on each of a corpus's test sets."""
    corpus = corpora.find(name)
    use_device(gpu_id)
    nlp = spacy_sdp.load(pipeline)
    scores = {}
    for path in formats.corpus_files(CONVERTED / name):
        if path.stem not in ("train", "dev"):
            scores[path.stem] = measuring.measure(nlp, path, from_text=corpus.has_text)
            measuring.show(path.stem, scores[path.stem])
    output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(output, scores)


@app.command()
@plain_messages()
def package(pipeline: Path, output: Path, name: str) -> None:
    """Run `spacy package` for a wheel."""
    output.mkdir(parents=True, exist_ok=True)
    name = name.replace("-", "_")
    spacy_package(
        pipeline, output, name=name, create_sdist=False, create_wheel=True, force=True, silent=False
    )


app.command()(bundling.bundle)
app.add_typer(dialogue.app, name="dialogue")
app.add_typer(few_shot.app, name="few-shot")
app.add_typer(rst.app, name="rst")


if __name__ == "__main__":
    app()
