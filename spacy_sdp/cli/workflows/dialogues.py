"""The steps for Chinese dialogues."""

from collections.abc import Callable
from pathlib import Path

from spacy_sdp.cli.options import Changes, GpuId, Quoted
from spacy_sdp.ml.device import use_device
from spacy_sdp.training import bundling
from spacy_sdp.training.configs import parse_overrides
from spacy_sdp.training.corpora import dialogues as corpora
from spacy_sdp.training.corpora import sources
from spacy_sdp.training.dialogue import learned, paper, runs


def make_corpus(source: Quoted = "", max_length: int = 20) -> None:
    """Fetch the corpora, and write their splits to corpus/dialogue."""
    for upstream in corpora.UPSTREAMS:
        sources.fetch(upstream, source)
    corpora.convert(sources.ASSETS, max_length)


def run_paper(
    config: str,
    fold: str = "0",
    shots: int = 0,
    treebank: paper.Treebank = paper.Treebank.transformed,
    signals: paper.Signals = paper.Signals.lexicon,
    selection: paper.Selection = paper.Selection.none,
    gpu_id: GpuId = -1,
    changes: Changes = None,
) -> None:
    """Train and score one of the paper's settings."""
    use_device(gpu_id)
    train = runs.Trainer(gpu_id, parse_overrides(changes))
    paper.Experiment(
        train, config, corpora.find_split(fold), treebank, signals, selection, shots
    ).run()


def run_learned(
    config: str, fold: str = "0", teacher: str = "", gpu_id: GpuId = -1, changes: Changes = None
) -> None:
    """Train and score the end-to-end pipeline on a fold, or on `all` of them."""
    use_device(gpu_id)
    splits = corpora.all_splits() if fold == "all" else [corpora.find_split(fold)]
    learned.Recipe(runs.Trainer(gpu_id, parse_overrides(changes)), config, teacher).run(splits)


def release(target: Path, gpu_id: GpuId = -1, changes: Changes = None) -> None:
    """Train the small pipeline on all dialogues, taught by the transformer, and bundle it."""
    use_device(gpu_id)
    recipe = learned.Recipe(runs.Trainer(gpu_id, parse_overrides(changes)), "small", "transformer")
    bundling.bundle_dialogue(recipe.pipeline(corpora.RELEASE), target)


COMMANDS: dict[str, Callable] = {
    "corpus": make_corpus,
    "paper": run_paper,
    "learned": run_learned,
    "release": release,
}
