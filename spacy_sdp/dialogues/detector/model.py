"""The signal detector's models. For each EDU, they weigh the lexicon's words, and then "none"."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy
from spacy import registry
from thinc.api import Model
from thinc.types import Floats2d


class Match(NamedTuple):
    entry: int  # which of the lexicon's words
    start: int  # the EDU's words that spell it
    end: int


class Edu(NamedTuple):
    words: list[str]
    matches: list[Match]  # from left to right


class SignalInput(NamedTuple):
    edus: Sequence[Edu]
    entries: Sequence[str]  # the lexicon's words
    lang: str = "zh"


@registry.architectures("spacy_sdp.LexiconLookup.v1")
def build_lexicon_lookup() -> Model[SignalInput, Floats2d]:
    """Weigh the signal words that an EDU contains, each a third as much as the one before."""
    return Model("lexicon_lookup", _look_up, attrs={"is_rule": True})


def _look_up(model: Model, X: SignalInput, is_train: bool) -> tuple[Floats2d, Callable]:
    weights = numpy.zeros((len(X.edus), len(X.entries) + 1), dtype="float32")
    for row, edu in zip(weights, X.edus, strict=True):
        row[-1] = not edu.matches
        for rank, match in enumerate(edu.matches):
            row[match.entry] += 3.0**-rank
    return model.ops.xp.asarray(weights), lambda d_weights: None
