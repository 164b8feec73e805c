"""The steps that score facts, and that fit the weights of a fact's score."""

from pathlib import Path

from spacy_sdp.cli.options import GpuId, Quoted
from spacy_sdp.pipelines import load
from spacy_sdp.training.facts import Benchmarks, fit_weights
from spacy_sdp.training.measuring import save_scores


def evaluate(pipeline: str, output: Path, source: Quoted = "", gpu_id: GpuId = -1) -> None:
    """Score a pipeline's facts on the development sentences of CaRB and BenchIE, from raw text."""
    scores = Benchmarks(load(pipeline), source).scores()
    for name, each in scores.items():
        print(f"{name}: F1 {100 * each['f']:.1f} on {each['n_sentences']} sentences")
    save_scores(scores, output)


def fit(
    pipeline: str, dev: Path, labels: Path, output: Path, source: Quoted = "", gpu_id: GpuId = -1
) -> None:
    """Fit the weights on two thirds of those sentences, development graphs and labelled facts."""
    nlp = load(pipeline)
    save_scores(fit_weights(nlp, Benchmarks(nlp, source), dev, labels), output)
