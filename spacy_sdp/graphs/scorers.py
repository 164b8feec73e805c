"""The graph metrics in the form that spaCy's training loop and `spacy evaluate` take."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from spacy import registry
from spacy.training import Example

from spacy_sdp.graphs.conversion import to_sentences
from spacy_sdp.graphs.scoring import score_graphs
from spacy_sdp.graphs.view import gold_key


def score_examples(
    examples: Iterable[Example], *, graph_key: str, tops: bool = True, punctuation: bool = True
) -> dict[str, Any]:
    """Score the predicted graphs under `graph_key`, as `sdp_lf`, `sdp_per_label` and so on.

    Examples with no gold graph are left out. If that is all of them, every score is `None`.
    """
    keyed = [(example, gold_key(example.reference, graph_key)) for example in examples]
    annotated = [(example, key) for example, key in keyed if key is not None]
    scores = score_graphs(
        (s for example, key in annotated for s in to_sentences(example.reference, graph_key=key)),
        (s for eg, _ in annotated for s in to_sentences(eg.predicted, graph_key=graph_key)),
        tops=tops,
        punctuation=punctuation,
    ).to_dict(per_label=True)
    return {f"sdp_{name}": value if annotated else None for name, value in scores.items()}


@registry.scorers("spacy_sdp.graph_scorer.v1")
def make_graph_scorer(tops: bool = True, punctuation: bool = True) -> Callable:
    return partial(_score, tops=tops, punctuation=punctuation)


def _score(
    examples: Iterable[Example], *, graph_key: str, tops: bool, punctuation: bool, **_: Any
) -> dict[str, Any]:
    return score_examples(examples, graph_key=graph_key, tops=tops, punctuation=punctuation)
