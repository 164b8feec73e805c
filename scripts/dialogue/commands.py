"""`python -m scripts dialogue STEP`."""

from pathlib import Path

import typer

from scripts import bundling, fetching
from scripts.dialogue import corpora, learned, paper, runs
from scripts.overrides import parse_overrides
from spacy_sdp.cli.messages import plain_messages
from spacy_sdp.cli.options import use_device

app = typer.Typer(help="The steps of the dialogue workflows.")


@app.command("corpus")
@plain_messages()
def make_corpus(source: str = "", max_length: int = 20) -> None:
    """Fetch the corpora, and write their splits to corpus/dialogue."""
    for upstream in corpora.UPSTREAMS:
        fetching.fetch(upstream, source)
    corpora.convert(fetching.ASSETS, max_length)


@app.command("paper")
@plain_messages()
def run_paper(
    config: str,
    fold: str = "0",
    shots: int = 0,
    treebank: paper.Treebank = paper.Treebank.transformed,
    signals: paper.Signals = paper.Signals.lexicon,
    selection: paper.Selection = paper.Selection.none,
    gpu_id: int = -1,
    overrides: str = "",
) -> None:
    """Train and score one of the paper's settings."""
    use_device(gpu_id)
    train = runs.Trainer(gpu_id, parse_overrides(overrides))
    paper.Experiment(
        train, config, corpora.find_split(fold), treebank, signals, selection, shots
    ).run()


@app.command("learned")
@plain_messages()
def run_learned(
    config: str, fold: str = "0", teacher: str = "", gpu_id: int = -1, overrides: str = ""
) -> None:
    """Train and score the end-to-end pipeline on a fold, or on `all` of them."""
    use_device(gpu_id)
    splits = corpora.all_splits() if fold == "all" else [corpora.find_split(fold)]
    learned.Recipe(runs.Trainer(gpu_id, parse_overrides(overrides)), config, teacher).run(splits)


@app.command("release")
@plain_messages()
def release(target: Path, gpu_id: int = -1, overrides: str = "") -> None:
    """Train the small pipeline on all dialogues, taught by the transformer, and bundle it."""
    use_device(gpu_id)
    recipe = learned.Recipe(
        runs.Trainer(gpu_id, parse_overrides(overrides)), "small", "transformer"
    )
    bundling.bundle_dialogue(recipe.pipeline(corpora.RELEASE), target)
