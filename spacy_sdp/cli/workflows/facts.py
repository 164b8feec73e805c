"""The steps that score facts, and that fit the weights of a fact's score."""

from pathlib import Path

from spacy_sdp.cli.options import GpuId, Quoted
from spacy_sdp.pipelines import load
from spacy_sdp.training import facts
from spacy_sdp.training.measuring import save_scores


def evaluate(pipeline: str, output: Path, source: Quoted = "", gpu_id: GpuId = -1) -> None:
    """Score a pipeline's facts on the development sentences of CaRB and BenchIE, from raw text."""
    scores = facts.Benchmarks(load(pipeline), source).scores()
    for name, each in scores.items():
        print(f"{name}: F1 {100 * each['f']:.1f} on {each['n_sentences']} sentences")
    save_scores(scores, output)


def fit(
    pipeline: str,
    dev: Path,
    labels: Path,
    blind_labels: Path,
    output: Path,
    source: Quoted = "",
    gpu_id: GpuId = -1,
) -> None:
    """Fit the weights on two thirds of those sentences, development graphs and labelled facts.

    Then calibrate them on facts of unseen text, which were labelled without their scores.
    """
    nlp, text = load(pipeline), list(facts.development_text(source))
    labelled, blind = (
        facts.judged_facts(nlp, facts.read_labels(path), text) for path in (labels, blind_labels)
    )
    weights = facts.fit_weights(nlp, facts.Benchmarks(nlp, source), dev, labelled)
    scored = list(facts.cross_validate(weights["full"], blind))
    for least in (0.0, 0.5, 0.7, 0.8, 0.9):
        kept = [right for score, right in scored if score >= least]
        print(f"Cross-validated, at {least} or more: {sum(kept)} of {len(kept)} facts are right")
    save_scores(weights | {"full": facts.calibrate(weights["full"], blind)}, output)
