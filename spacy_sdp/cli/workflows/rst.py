"""The steps on GUM and GCDT."""

from collections.abc import Callable
from pathlib import Path

from spacy_sdp.cli.options import GpuId, Quoted
from spacy_sdp.dialogues import formats as dialogue_formats
from spacy_sdp.ml.device import use_device
from spacy_sdp.pipelines import load
from spacy_sdp.training.bundling import finish
from spacy_sdp.training.corpora import rst as corpora
from spacy_sdp.training.corpora import sources
from spacy_sdp.training.dialogue.baselines import score_edus, score_trees
from spacy_sdp.training.dialogue.runs import parse
from spacy_sdp.training.measuring import save_scores


def make_corpus(name: str, source: Quoted = "") -> None:
    """Fetch GUM or GCDT, and write its splits to corpus/NAME."""
    sources.fetch(corpora.find(name).upstream, source)
    corpora.convert(name, sources.ASSETS)


def evaluate(
    name: str, pipeline: str, output: Path, split: str = "test", gpu_id: GpuId = -1
) -> None:
    """Score EDUs on all of a split, and any trees on its spoken genres."""
    use_device(gpu_id)
    nlp, gold = load(pipeline), list(dialogue_formats.read(corpora.path_of(name, split)))
    found = parse(nlp, gold)
    results = score_edus(gold, found, corpora.find(name).lang)
    if nlp.has_pipe("dialogue_parser"):
        gold, found = ([*filter(corpora.is_spoken, each)] for each in (gold, found))
        train = list(dialogue_formats.read(corpora.path_of(name, "train")))
        results |= score_trees(nlp, gold, found, train)
    for key, value in results.items():
        print(f"{key:18}", "-" if value is None else f"{100 * value:.1f}")
    save_scores(results, output)


COMMANDS: dict[str, Callable] = {"corpus": make_corpus, "finish": finish, "evaluate": evaluate}
