"""`python -m scripts rst STEP`."""

import shutil
from functools import partial
from pathlib import Path
from typing import Any

import spacy
import srsly
import typer
from spacy.cli.train import train as spacy_train

import spacy_sdp
from scripts import fetching
from scripts.bundling import copy_component
from scripts.dialogue.runs import parse
from scripts.overrides import parse_overrides
from scripts.rst import corpora, scores
from scripts.stamps import run_once
from spacy_sdp import SdpError
from spacy_sdp.cli.messages import plain_messages
from spacy_sdp.cli.options import use_device
from spacy_sdp.formats import dialogues
from spacy_sdp.nn.caches import limit_kernel_caches

app = typer.Typer(help="The steps of the en-dialogue and edus workflows.")

_CONFIGS = Path("configs", "rst")
_RATE = "training.optimizer.learn_rate"
_ENCODERS: dict[str, dict[str, Any]] = {
    "minilm": {},
    "roberta": {
        "paths.transformer": "FacebookAI/roberta-base",
        f"{_RATE}.initial_rate": 0.00005,
        f"{_RATE}.total_steps": 4000,
        "system.learn_rate_scale": 30.0,
    },
}


@app.command("corpus")
@plain_messages()
def make_corpus(name: str, source: str = "") -> None:
    """Fetch GUM or GCDT, and write its splits to corpus/NAME."""
    fetching.fetch(corpora.find(name).upstream, source)
    corpora.convert(name, fetching.ASSETS)


@app.command("train-dialogue")
@plain_messages()
def train_dialogue(
    output: Path, encoder: str = "minilm", gpu_id: int = -1, overrides: str = ""
) -> None:
    """Train the segmenter and the parser on GUM, and put en_dm's sentence splitter before them."""
    if encoder not in _ENCODERS:
        raise SdpError(f"There is no encoder {encoder!r}. Choose from {', '.join(_ENCODERS)}.")
    use_device(gpu_id)
    settings = _paths("gum", "train") | _ENCODERS[encoder] | parse_overrides(overrides)
    trained = _train(_CONFIGS / "en-dialogue.cfg", output / "parser", settings, gpu_id)
    full_precision = {"components.dialogue_parser.model.mixed_precision": False}
    nlp = spacy.load(trained, config=full_precision)
    copy_component(spacy_sdp.load("en_dm"), nlp, "senter", first=True)
    nlp.meta["name"] = "dialogue"
    shutil.rmtree(output / "model-best", ignore_errors=True)
    nlp.to_disk(output / "model-best")
    print(f"The pipeline is in {output / 'model-best'}")


@app.command("train-edus")
@plain_messages()
def train_edus(name: str, output: Path, gpu_id: int = -1, overrides: str = "") -> None:
    """Train the segmenter alone. It is left to run in full precision."""
    limit_kernel_caches(32)  # with BERT in bfloat16, they would take gigabytes
    config = _CONFIGS / f"edus-{corpora.find(name).lang}.cfg"
    settings = _paths(name, "train-sentences") | parse_overrides(overrides)
    trained = _train(config, output, settings, gpu_id) / "config.cfg"
    saved = spacy.util.load_config(trained)
    saved["components"]["edu_segmenter"]["model"].pop("mixed_precision", None)
    saved.to_disk(trained)


@app.command("evaluate")
@plain_messages()
def evaluate(name: str, pipeline: str, output: Path, split: str = "test", gpu_id: int = -1) -> None:
    """Score EDUs on all of a split, and any trees on its spoken genres."""
    use_device(gpu_id)
    nlp, gold = spacy_sdp.load(pipeline), list(dialogues.read(corpora.path_of(name, split)))
    found = parse(nlp, gold)
    results = scores.score_edus(gold, found, corpora.find(name).lang)
    if nlp.has_pipe("dialogue_parser"):
        gold, found = ([*filter(corpora.is_spoken, each)] for each in (gold, found))
        train = list(dialogues.read(corpora.path_of(name, "train")))
        results |= scores.score_trees(nlp, gold, found, train)
    for key, value in results.items():
        print(f"{key:18}", "-" if value is None else f"{100 * value:.1f}")
    output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(output, results)


def _paths(name: str, train: str) -> dict[str, Any]:
    paths = {"paths.train": corpora.path_of(name, train), "paths.dev": corpora.path_of(name, "dev")}
    if not all(path.is_file() for path in paths.values()):
        raise SdpError(f"{name} isn't converted. Run `python -m scripts rst corpus {name}` first.")
    return {key: str(path) for key, path in paths.items()}


def _train(config: Path, output: Path, settings: dict[str, Any], gpu_id: int) -> Path:
    train = partial(spacy_train, config, output, use_gpu=gpu_id, overrides=settings)
    stamp = spacy.util.load_config(config, overrides=settings).to_str()
    inputs = (Path(settings[key]) for key in ("paths.train", "paths.dev"))
    run_once(train, output / "finished.cfg", stamp, inputs)
    return output / "model-best"
