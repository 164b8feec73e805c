"""`python -m scripts few-shot STEP`."""

from pathlib import Path
from typing import Any

import typer
from spacy.util import load_config

from scripts import corpora, fetching
from scripts.few_shot import data, grid, recipe, report
from scripts.overrides import parse_overrides
from spacy_sdp import SdpError, formats
from spacy_sdp.annotations import DEFAULT_KEY
from spacy_sdp.cli.messages import plain_messages
from spacy_sdp.cli.options import use_device

app = typer.Typer(help="The steps of the few-shot workflow, and its experiments.")
_MEDIUM = "en_core_web_md"


@app.command("corpus")
@plain_messages()
def make_corpus(name: str, gold: str = "", raw: str = "", source: str = "") -> None:
    """Fetch and convert the corpus and the raw text, unless they are your own."""
    for each in [] if gold else name.split(","):
        if upstream := corpora.find(each).upstream:
            fetching.fetch(upstream, source)
        corpora.convert(each, fetching.ASSETS)
    if not raw:
        data.write_raw_text(source)


@app.command("train")
@plain_messages()
def train(
    name: str,
    gold: str = "",
    dev: str = "",
    raw: str = "",
    size: str = "",
    syntax: str = "en_core_web_trf",
    vectors: str = _MEDIUM,
    config: Path = recipe.CONFIGS / "best.cfg",
    pretrain_epochs: int = 0,
    gpu_id: int = -1,
    overrides: str = "",
) -> None:
    """Train a complete pipeline, on 339 of the corpus's sentences or on all of your own."""
    use_device(gpu_id)
    found = (
        _own_data(Path(gold), dev, raw, syntax, vectors)
        if gold
        else _data(name, raw, syntax, vectors)
    )
    count = found.count(size or ("all" if gold else "339"))
    settings: dict[str, Any] = {"contrastive.epochs": pretrain_epochs or 1}
    if raw and "self_training" in load_config(config):
        settings["self_training.teachers"] = 1
    settings |= parse_overrides(overrides)
    run = recipe.Run(config.stem, found, count, 0, config, settings, gpu_id, pretrain_epochs > 0)
    run.pipeline(output := recipe.TRAINED / "model-best")
    for test, scores in run.score().items():
        print(f"{test}: LF {100 * scores['lf']:.1f} with gold tokens")
    print(f"The pipeline is in {output}")


@app.command("grid")
@plain_messages()
def run_grid(
    names: str,
    methods: str = "biaffine,gnn,pretrained,best",
    gnns: str = "ggnn",
    features: str = grid.FEATURES[-1],
    sizes: str = "339",
    seeds: int = 3,
    raw: str = "",
    syntax: str = _MEDIUM,
    vectors: str = _MEDIUM,
    config: Path = recipe.CONFIGS / "paper.cfg",
    gpu_id: int = -1,
    overrides: str = "",
) -> None:
    """Run each combination of the comma-separated choices, and report on all finished runs."""
    use_device(gpu_id)
    axes = methods.split(","), gnns.split(","), features.split(","), sizes.split(",")
    runs = grid.Grid(*axes, range(seeds), config, parse_overrides(overrides), gpu_id)
    for name in names.split(","):
        runs.run(_data(name, raw, syntax, vectors))
    print(report.write_report(grid.METRICS))


def _data(name: str, raw: str, syntax: str, vectors: str) -> data.Data:
    corpus, folder = corpora.find(name), corpora.CONVERTED / name
    if not folder.is_dir():
        raise SdpError(f"There is no {folder}. Run the few-shot-corpus command first.")
    train, dev = folder / "train.spacy", folder / "dev.spacy"
    tests = tuple(path for path in formats.corpus_files(folder) if path not in (train, dev))
    text = Path(raw or data.RAW_TEXT)
    return data.Data(
        name, train, dev, tests, text, syntax, vectors, corpus.graph_key, corpus.allow_cycles
    )


def _own_data(gold: Path, dev: str, raw: str, syntax: str, vectors: str) -> data.Data:
    text, held_out = Path(raw or data.RAW_TEXT), Path(dev) if dev else None
    for path in filter(None, (gold, text, held_out)):
        path.stat()
    return data.Data(
        "own", gold, held_out, (), text, syntax, vectors, DEFAULT_KEY, data.has_cycles(gold)
    )
