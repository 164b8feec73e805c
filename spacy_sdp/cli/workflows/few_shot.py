"""The steps of the few-shot workflow, and its experiments."""

import shlex
import shutil
from pathlib import Path
from typing import Any

from spacy_sdp.cli.options import Changes, GpuId, Quoted
from spacy_sdp.core import SdpError
from spacy_sdp.files import corpus_files
from spacy_sdp.graphs.parser.pretrained import FILE_NAME
from spacy_sdp.training.configs import find_config, parse_overrides, read_config
from spacy_sdp.training.corpora import graphs as corpora
from spacy_sdp.training.corpora import sources
from spacy_sdp.training.corpora.text import mixed_text, write_lines
from spacy_sdp.training.few_shot import data, grid, recipe, report


def make_corpus(name: str, gold: Quoted = "", raw: Quoted = "", source: Quoted = "") -> None:
    """Fetch and convert the corpus and the raw text, unless they are your own."""
    for each in [] if gold else name.split(","):
        if upstream := corpora.find(each).upstream:
            sources.fetch(upstream, source)
        corpora.convert(each, sources.ASSETS)
    if not (gold or raw):
        data.write_raw_text(source)


def train(
    name: str,
    gold: Quoted = "",
    dev: Quoted = "",
    raw: Quoted = "",
    size: str = "",
    syntax: Quoted = recipe.EN_SYNTAX,
    vectors: Quoted = recipe.EN_VECTORS,
    config: str = recipe.BEST,
    pretrain_epochs: int = 0,
    gpu_id: GpuId = -1,
    pretrained: Quoted = recipe.AUTO,
    source: Quoted = "",
    changes: Changes = None,
) -> None:
    """Train a complete pipeline, on 339 of the corpus's sentences or on all of your own."""
    inputs = raw, syntax, vectors, source
    found = data.own_data(Path(gold), dev, *inputs) if gold else _data(name, *inputs)
    count = found.count(size or ("all" if gold else str(recipe.BASE_SIZE)))
    settings: dict[str, Any] = {"contrastive.epochs": pretrain_epochs or 1}
    if raw and "self_training" in read_config(config):
        settings["self_training.teachers"] = 1
    settings |= parse_overrides(changes)
    start = pretrain_epochs > 0, pretrained
    run = recipe.Run(Path(config).stem, found, count, 0, config, settings, gpu_id, *start)
    run.pipeline(output := recipe.TRAINED / "model-best")
    print(run.summary())
    for test, scores in run.score().items():
        print(f"{test}: LF {100 * scores['lf']:.1f} with gold tokens")
    print(f"The pipeline is in {output}")


def run_grid(
    names: str,
    methods: str = "biaffine,gnn,pretrained,best",
    gnns: str = "ggnn",
    features: str = grid.FEATURES[-1],
    sizes: str = str(recipe.BASE_SIZE),
    seeds: int = 3,
    raw: Quoted = "",
    syntax: Quoted = recipe.EN_VECTORS,
    vectors: Quoted = recipe.EN_VECTORS,
    config: str = recipe.PAPER,
    gpu_id: GpuId = -1,
    overrides: str = "",
    pretrained: Quoted = recipe.AUTO,
) -> None:
    """Run each combination of the comma-separated choices, and report on all finished runs."""
    axes = methods.split(","), gnns.split(","), features.split(","), sizes.split(",")
    changes = parse_overrides(shlex.split(overrides))
    if pretrained == recipe.AUTO:
        fits = vectors == recipe.EN_VECTORS and not any(
            key.startswith(recipe.MODEL) for key in changes
        )
        pretrained = recipe.EN_GNN if fits else recipe.NONE
    runs = grid.Grid(*axes, range(seeds), find_config(config), changes, gpu_id, pretrained)
    for name in names.split(","):
        runs.run(_data(name, raw, syntax, vectors))
    print(report.write_report(grid.METRICS))


def make_text(output: Path, source: Quoted = "") -> None:
    """Write the text that en_gnn is pre-trained on."""
    write_lines(mixed_text(source), output)


def bundle(pretrained: Path, target: Path) -> None:
    """Copy a pre-training run's weights into a folder, beside their card."""
    target.mkdir(parents=True, exist_ok=True)
    shutil.copy(pretrained / FILE_NAME, target)


def _data(name: str, raw: str, syntax: str, vectors: str, source: str = "") -> data.Data:
    corpus, folder = corpora.find(name), sources.CONVERTED / name
    if not folder.is_dir():
        raise SdpError(f"There is no {folder}. Run the few-shot-corpus command first.")
    train, dev = folder / "train.spacy", folder / "dev.spacy"
    tests = tuple(path for path in corpus_files(folder) if path not in (train, dev))
    text = Path(raw or data.RAW_TEXT)
    formalism = corpus.graph_key, corpus.allow_cycles
    return data.Data(name, train, dev, tests, text, syntax, vectors, *formalism, source)
