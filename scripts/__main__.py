"""`python -m scripts STEP`: thin commands for project.yml."""

from pathlib import Path

import srsly
import typer
from spacy.cli.package import package as spacy_package
from spacy.cli.train import train as spacy_train

import spacy_sdp
from scripts import bundling, fetching, measuring
from scripts.corpora import CORPORA, Corpus
from scripts.dialogue import commands as dialogue
from scripts.fetching import ASSETS
from scripts.overrides import parse_overrides
from spacy_sdp import SdpError, formats
from spacy_sdp.cli.messages import plain_messages
from spacy_sdp.cli.options import use_device

CONVERTED = Path("corpus")

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
@plain_messages()
def fetch(name: str, source: str = "") -> None:
    """Put a corpus in assets/, from its pinned commit or from a folder in `source`."""
    upstream = _find(name).upstream
    if upstream is None:
        print(f"{name} can't be downloaded: its files are read from {ASSETS}/.")
    else:
        fetching.fetch(upstream, source)


@app.command()
@plain_messages()
def convert(name: str) -> None:
    """Write a corpus's splits to corpus/NAME."""
    corpus = _find(name)
    folder = ASSETS / (corpus.upstream.folder if corpus.upstream else "")
    if not folder.is_dir():
        raise SdpError(f"There is no {folder}. Run the fetch command first.")
    for split, sentences in corpus.split(folder).items():
        path = CONVERTED / name / f"{split}.spacy"
        formats.write(sentences, path)
        print(f"Wrote {path}")


@app.command()
@plain_messages()
def train(name: str, config: Path, output: Path, gpu_id: int = -1, overrides: str = "") -> None:
    """Run `spacy train` with the corpus's paths and settings, then any KEY=VALUE overrides."""
    corpus = _find(name)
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
def evaluate(name: str, pipeline: str, output: Path, gpu_id: int = -1) -> None:
    """Score a pipeline on each of a corpus's test sets."""
    corpus = _find(name)
    use_device(gpu_id)
    nlp = spacy_sdp.load(pipeline)
    scores = {}
    for path in formats.corpus_files(CONVERTED / name):
        if path.stem not in ("train", "dev"):
            scores[path.stem] = measuring.measure(nlp, path, from_text=corpus.has_text)
            cells = (f"{kind} {100 * each['lf']:.1f}" for kind, each in scores[path.stem].items())
            print(f"{path.stem}: LF with", ", ".join(cells))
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


def _find(name: str) -> Corpus:
    if name not in CORPORA:
        raise SdpError(f"There is no corpus {name!r}. Choose from {', '.join(CORPORA)}.")
    return CORPORA[name]


if __name__ == "__main__":
    app()
