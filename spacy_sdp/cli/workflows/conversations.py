"""The steps that make and score the bundled dialogue pipelines."""

from pathlib import Path
from typing import Annotated

import typer

from spacy_sdp.cli.options import GpuId, Quoted
from spacy_sdp.ml.device import use_device
from spacy_sdp.pipelines import load
from spacy_sdp.training import bundling
from spacy_sdp.training.conversations import chinese, english, scores
from spacy_sdp.training.corpora import dialogues as corpora
from spacy_sdp.training.corpora import sources

Scale = Annotated[float, typer.Option(min=0, help="How many times as long each stage trains.")]


def run_english(
    target: Path,
    source: Quoted = "",
    noncommercial: Annotated[int, typer.Option(min=0, max=1, help="0 leaves those out.")] = 1,
    scale: Scale = 1.0,
    transformer: str = english.Recipe.transformer,
    gpu_id: GpuId = -1,
) -> None:
    """Fetch the corpora, train en_dialogue, and bundle it in TARGET."""
    use_device(gpu_id)
    recipe = english.Recipe(
        Path("training", "en_dialogue"), transformer, bool(noncommercial), scale
    )
    for upstream in recipe.upstreams:
        sources.fetch(upstream, source)
    bundling.bundle_conversations(recipe.run(), target, for_research=recipe.noncommercial)


def run_chinese(
    target: Path,
    source: Quoted = "",
    scale: Scale = 1.0,
    transformer: str = chinese.Recipe.transformer,
    vectors: str = "zh_core_web_md",
    gpu_id: GpuId = -1,
) -> None:
    """Fetch the other corpora, train zh_dialogue on all of CDDT, and bundle it in TARGET."""
    recipe = _chinese_recipe(source, scale, transformer, vectors, gpu_id)
    bundling.bundle_conversations(recipe.run(corpora.RELEASE), target)


def folds(
    output: Path,
    source: Quoted = "",
    scale: Scale = 1.0,
    transformer: str = chinese.Recipe.transformer,
    vectors: str = "zh_core_web_md",
    gpu_id: GpuId = -1,
) -> None:
    """Score zh_dialogue's recipe by cross-validation."""
    recipe = _chinese_recipe(source, scale, transformer, vectors, gpu_id)
    pipelines = {split: recipe.run(split) for split in corpora.all_splits()}
    scores.report(scores.cross_validate(pipelines), output)


def evaluate(pipeline: str, output: Path, gpu_id: GpuId = -1) -> None:
    """Score a pipeline on its language's development sets, and in English on GUM's test set."""
    use_device(gpu_id)
    scores.report(scores.evaluate(load(pipeline)), output)


def _chinese_recipe(
    source: str, scale: float, transformer: str, vectors: str, gpu_id: int
) -> chinese.Recipe:
    use_device(gpu_id)
    for upstream in chinese.UPSTREAMS:
        sources.fetch(upstream, source)
    return chinese.Recipe(Path("training", "zh_dialogue"), transformer, vectors or None, scale)
