"""A fact's score: a logistic model of how sure the parser was, and of the fact's shape."""

import json
from functools import cache
from itertools import accumulate
from math import exp, log
from pathlib import Path

from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.draft import Draft
from spacy_sdp.graphs.facts.phrases import Phrases

WEIGHTS = Path(__file__).with_name("weights.json")
_FLOOR = 0.02  # the doubt below which edges are all alike


class Doubts:
    """How unsure the parser is of any run of words."""

    def __init__(self, words: Phrases) -> None:
        self.words = words
        doubts = [0.0] * len(words.tokens)
        for head, dependent, _, score in words.arcs:
            doubts[dependent if words.parents[dependent] == head else head] += 1 - score
        self.sums = [0.0, *accumulate(doubts)]

    def features(self, draft: Draft) -> dict[str, float]:
        words, subject, target, sums = self.words, draft.subject, draft.object, self.sums
        core = [part for part in (subject, target) if part]
        further = [each.part for each in draft.arguments]
        found = {
            "bias": 1.0,
            f"kind={draft.kind}": 1.0,
            "core edges": _scaled(sum(1 - part.score for part in core)),
            "core phrases": _scaled(sum(sums[p.last + 1] - sums[p.first] for p in core)),
            "further edges": _scaled(sum(1 - part.score for part in further)),
            "length": log(1 + sum(part.last - part.first for part in core)),
            "relation length": log(len(draft.relation)),
        }
        if subject and draft.predicate:
            found["distance"] = log(1 + max(0, draft.predicate.first - subject.last))
        flags = {
            "no subject": subject is None,
            "no object": target is None,
            "nothing after": target is None and not further,
            "pronoun": subject and words.forms[subject.head] in english.PRONOUNS,
            "wh-word": any(words.forms[part.head] in english.WH_WORDS for part in core),
            "clause as subject": subject and words.is_clause(subject.head),
            "clause as object": target and words.is_clause(target.head),
            "object first": subject and target and target.head < subject.head,
            "not stated": draft.stance.mood not in ("stated", "reported"),
        }
        return found | {name: 1.0 for name, is_so in flags.items() if is_so}


def score(features: dict[str, float], minimal: bool) -> float:
    weights = read_weights()["minimal" if minimal else "full"]
    logit = sum(value * weights.get(name, 0.0) for name, value in features.items())
    return round(1 / (1 + exp(-max(logit, -30))), 3)


@cache
def read_weights() -> dict[str, dict[str, float]]:
    return json.loads(WEIGHTS.read_text(encoding="utf-8"))


def _scaled(doubt: float) -> float:
    return log(1 + max(doubt, 0) / _FLOOR)
