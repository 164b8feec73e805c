"""The dialogue metrics in the form that `spacy train` and `spacy evaluate` take."""

from collections.abc import Callable, Collection, Iterable
from functools import partial
from typing import Any

from spacy import registry
from spacy.training import Example

from spacy_sdp.core.errors import SdpError
from spacy_sdp.dialogues.conversion import doc_to_dialogue
from spacy_sdp.dialogues.scoring import score_dialogues
from spacy_sdp.dialogues.turns import has_turns


@registry.scorers("spacy_sdp.tree_scorer.v1")
def make_tree_scorer() -> Callable:
    return partial(_score, prefixes=("inner", "inter", "edu", "per_label"))


@registry.scorers("spacy_sdp.edu_scorer.v1")
def make_edu_scorer() -> Callable:
    return partial(_score, prefixes=("edu",))


def _score(
    examples: Iterable[Example],
    *,
    prefixes: tuple[str, ...],
    discourse_labels: Collection[str] | None = None,
    **_: Any,
) -> dict[str, Any]:
    examples = list(examples)
    if any(has_turns(eg.reference) and not has_turns(eg.predicted) for eg in examples):
        raise SdpError(
            "The pipeline wasn't given the gold's turns, which spaCy's own corpus reader drops. "
            "Read dialogues with spacy_sdp.DialogueCorpus.v1, or score with `spacy-sdp evaluate`."
        )
    scores = score_dialogues(
        (doc_to_dialogue(example.reference) for example in examples),
        (doc_to_dialogue(example.predicted) for example in examples),
        discourse_labels=discourse_labels,
    ).to_dict(per_label=True)
    names = {name: name for name in scores} | {"per_label": "dialogue_per_label"}
    return {names[name]: value for name, value in scores.items() if name.startswith(prefixes)}
