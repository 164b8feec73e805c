"""The steps that make the parsers on en_core_web_trf, and that have en_dm learn from one."""

from pathlib import Path
from typing import Annotated

import spacy
import torch
import typer

from spacy_sdp.cli.options import GpuId, Quoted
from spacy_sdp.pipelines import load
from spacy_sdp.training import bundling
from spacy_sdp.training.corpora.genres import mixed_sentences
from spacy_sdp.training.corpora.sources import ASSETS, CONVERTED
from spacy_sdp.training.english import formalisms, student, teacher
from spacy_sdp.training.measuring import save_scores

Steps = Annotated[int, typer.Option(min=1)]


def prepare(name: str, output: Path, gpu_id: GpuId = -1) -> None:
    """Run the transformer over a converted corpus, and over copies of its training sentences."""
    teacher.prepare(teacher.load_transformer(), CONVERTED / name, output)


def prepare_text(output: Path, source: Quoted = "", gpu_id: GpuId = -1) -> None:
    """Run the transformer over raw sentences of many genres."""
    teacher.prepare_text(teacher.load_transformer(), mixed_sentences(source), output)


def adapt(
    key: str, start: Path, output: Path, metrics: Path, steps: Steps, gpu_id: GpuId = -1
) -> None:
    """Teach a copy of the DM parser the trial graphs of pas or psd, and cross-validate that."""
    nlp = spacy.load(start)
    path = ASSETS / "sdp-trial" / f"{key}.sdp"
    examples = formalisms.read_examples(teacher.load_transformer(), path)
    scores = formalisms.cross_validate(nlp, examples, key, steps)
    print(f"LF {100 * scores.lf:.1f} over {formalisms.N_FOLDS} folds")
    save_scores(scores.to_dict(), metrics)
    output.parent.mkdir(parents=True, exist_ok=True)
    formalisms.adapt(nlp, examples, key, steps).to_disk(output)


def teach(
    parser: Path,
    start: str,
    corpus: Path,
    text: Path,
    output: Path,
    steps: Steps,
    gpu_id: GpuId = -1,
) -> None:
    """Have a copy of en_dm's parser learn from a converted corpus, and from en_dm_trf's on text."""
    torch.set_flush_denormal(True)  # Adam's averages for rare words decay into slow denormals
    student.teach(spacy.load(parser), load(start), corpus, text, output, steps)


def bundle(parser: Path, target: Path) -> None:
    """Save a parser as one that runs on en_core_web_trf."""
    bundling.bundle_stacked(parser, target)
