"""The steps for dialogues: Chinese chats, and GUM and GCDT."""

from pathlib import Path

from spacy_sdp.cli.options import Changes, GpuId, Quoted
from spacy_sdp.dialogues import formats as dialogue_formats
from spacy_sdp.pipelines import load
from spacy_sdp.training import bundling
from spacy_sdp.training.configs import parse_overrides
from spacy_sdp.training.corpora import dialogues as corpora
from spacy_sdp.training.corpora import rst, sources
from spacy_sdp.training.dialogue import learned, paper, runs
from spacy_sdp.training.dialogue.baselines import score_edus, score_trees
from spacy_sdp.training.dialogue.runs import parse
from spacy_sdp.training.measuring import save_scores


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
    train = runs.Trainer(gpu_id, parse_overrides(changes))
    paper.Experiment(
        train, config, corpora.find_split(fold), treebank, signals, selection, shots
    ).run()


def run_learned(
    config: str, fold: str = "0", teacher: str = "", gpu_id: GpuId = -1, changes: Changes = None
) -> None:
    """Train and score the end-to-end pipeline on a fold, or on `all` of them."""
    splits = corpora.all_splits() if fold == "all" else [corpora.find_split(fold)]
    learned.Recipe(runs.Trainer(gpu_id, parse_overrides(changes)), config, teacher).run(splits)


def release(target: Path, gpu_id: GpuId = -1, changes: Changes = None) -> None:
    """Train the small pipeline on all dialogues, taught by the transformer, and bundle it."""
    recipe = learned.Recipe(runs.Trainer(gpu_id, parse_overrides(changes)), "small", "transformer")
    bundling.bundle_dialogue(recipe.pipeline(corpora.RELEASE), target)


def make_rst_corpus(name: str, source: Quoted = "") -> None:
    """Fetch GUM or GCDT, and write its splits to corpus/NAME."""
    sources.fetch(rst.find(name).upstream, source)
    rst.convert(name, sources.ASSETS)


def evaluate(
    name: str, pipeline: str, output: Path, split: str = "test", gpu_id: GpuId = -1
) -> None:
    """Score EDUs on all of a split, and any trees on its spoken genres."""
    nlp, gold = load(pipeline), list(dialogue_formats.read(rst.path_of(name, split)))
    found = parse(nlp, gold)
    results = score_edus(gold, found, rst.find(name).lang)
    if nlp.has_pipe("dialogue_parser"):
        gold, found = ([*filter(rst.is_spoken, each)] for each in (gold, found))
        train = list(dialogue_formats.read(rst.path_of(name, "train")))
        results |= score_trees(nlp, gold, found, train)
    for key, value in results.items():
        print(f"{key:18}", "-" if value is None else f"{100 * value:.1f}")
    save_scores(results, output)
