"""The steps for graph parsers."""

import re
from pathlib import Path
from typing import Annotated, Any

import srsly
import torch
import typer

from spacy_sdp.cli.options import Changes, GpuId, Quoted
from spacy_sdp.cli.tune import train_from_base
from spacy_sdp.core import SdpError
from spacy_sdp.files import corpus_files
from spacy_sdp.pipelines import load
from spacy_sdp.training import distillation, measuring
from spacy_sdp.training.configs import parse_overrides
from spacy_sdp.training.corpora import graphs as corpora
from spacy_sdp.training.corpora import sources
from spacy_sdp.training.corpora.sources import ASSETS, CONVERTED
from spacy_sdp.training.measuring import save_scores


def fetch(name: str, source: Quoted = "") -> None:
    """Put a corpus in assets/, from its pinned commit or from a folder in `source`."""
    upstream = corpora.find(name).upstream
    if upstream is None:
        print(f"{name} can't be downloaded: its files are read from {ASSETS}/.")
    else:
        sources.fetch(upstream, source)


def convert(name: str) -> None:
    """Write a corpus's splits to corpus/NAME."""
    corpora.convert(name, ASSETS)


def distil(
    name: str,
    teacher: str,
    output: Path,
    steps: Annotated[int, typer.Option(min=1)],
    width: int = 256,
    gpu_id: GpuId = -1,
) -> None:
    """Make a narrower copy of a parser that was trained with configs/en_dm.cfg."""
    torch.set_flush_denormal(True)  # Adam's averages for rare words decay into slow denormals
    distillation.distil(load(teacher), CONVERTED / name, output, width, steps)


def fine_tune(
    output: Path,
    changes: Changes = None,
    base: Quoted = "",
    gold: Quoted = "",
    dev: Quoted = "",
    raw: Quoted = "",
    gpu_id: GpuId = -1,
) -> None:
    """As `train --base`, for graphs or dialogues, but it replaces an earlier run's pipeline."""
    if not (base and gold):
        raise SdpError(
            "Name your corrections with --vars.gold, and their base with --vars.pipeline"
        )
    if output.exists() and not (output / "config.cfg").is_file():
        raise SdpError(f"{output} is there already, and is not a pipeline")
    held_out, text = (Path(path) if path else None for path in (dev, raw))
    overrides = parse_overrides(changes)
    train_from_base(Path(gold), output, base, dev=held_out, raw=text, overrides=overrides)


def evaluate(name: str, pipeline: str, output: Path, gpu_id: GpuId = -1) -> None:
    """Score a pipeline on each of a corpus's test sets."""
    corpus = corpora.find(name)
    nlp = load(pipeline)
    scores = {}
    for path in corpus_files(CONVERTED / name):
        if path.stem not in ("train", "dev"):
            scores[path.stem] = measuring.measure(nlp, path, from_text=corpus.has_text)
            cells = (f"{kind} {100 * each['lf']:.1f}" for kind, each in scores[path.stem].items())
            print(f"{path.stem}: LF with", ", ".join(cells))
    save_scores(scores, output)


def package_meta(pipeline: Path, name: str, output: Path) -> None:
    """Write the meta.json for `spacy package`, with a name that Python can import."""
    meta: Any = srsly.read_json(pipeline / "meta.json")
    output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(output, meta | {"name": re.sub(r"\W", "_", name)})
