"""`python -m scripts dialogue STEP`."""

import typer

from scripts import fetching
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
def run_learned(config: str, fold: str = "0", gpu_id: int = -1, overrides: str = "") -> None:
    """Train and score the end-to-end pipeline on a fold, or on `all` of them."""
    use_device(gpu_id)
    folds = map(str, range(corpora.N_FOLDS)) if fold == "all" else [fold]
    splits = list(dict.fromkeys(map(corpora.find_split, folds)))
    learned.run(runs.Trainer(gpu_id, parse_overrides(overrides)), config, splits)
