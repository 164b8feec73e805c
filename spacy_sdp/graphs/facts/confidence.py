"""A fact's score: a logistic model of how sure the parser was, and of the fact's shape."""

import json
from functools import cache
from itertools import accumulate
from math import exp, log1p
from pathlib import Path

from spacy_sdp.graphs.facts.draft import Draft, Part
from spacy_sdp.graphs.facts.phrases import Phrases
from spacy_sdp.graphs.facts.signs import extent, mood_signs, noun_signs, slot_signs

WEIGHTS = Path(__file__).with_name("weights.json")
_NEAR = 6  # words on either side of a verb
_SURE = 0.98  # the score of an edge that casts no doubt on its neighbours
_FLOOR = 0.02  # the doubt below which edges are all alike

Weights = dict[str, float]  # by feature


class Doubts:
    """What speaks against a fact: edges that the parser is unsure of, and signs of a misreading."""

    def __init__(self, words: Phrases, pieces: set[int]) -> None:
        """pieces: the roots of the parts of the graph that the parser left loose."""
        self.words, self.pieces = words, pieces
        doubts, parents = [0.0] * (len(words.tokens) + _NEAR), words.parents
        for arc in words.arcs:
            if (score := arc.score) < _SURE:
                head, dependent = arc.head, arc.dependent
                doubts[dependent if parents[dependent] == head else head] += 1.0 - score
        self.sums = [0.0, *accumulate(doubts)]

    def features(self, draft: Draft) -> dict[str, float]:
        words, subject, target, sums = self.words, draft.subject, draft.object, self.sums
        edges = length = 0.0
        for part in subject, target:
            if part:
                edges += 1 - part.score
                length += part.last - part.first
        at = draft.anchor
        near = sums[at + _NEAR + 1] - sums[at - _NEAR if at > _NEAR else 0]
        found = {
            "bias": 1.0,
            "kind=" + draft.kind: 1.0,
            "edges": log1p(edges / _FLOOR),
            "length": log1p(length),
            "surroundings": log1p(near / (10 * _FLOOR)),
        }
        if draft.predicate and draft.kind not in ("apposition", "location"):
            signs = self._clause_signs(draft, draft.predicate)
        elif subject and target:
            inside = (
                sums[max(subject.last, target.last) + 1] - sums[min(subject.first, target.first)]
            )
            found["edges inside"] = log1p(inside / (10 * _FLOOR))
            signs = noun_signs(words, draft, subject, target)
        else:
            signs = []
        for sign in signs:
            found[sign] = 1.0
        return found

    def _clause_signs(self, draft: Draft, predicate: Part) -> list[str]:
        words, verb, subject = self.words, predicate.head, draft.subject
        last, has_gap = extent(words, draft, predicate)
        signs = ["conjunct"] if draft.is_conjunct else ["gap"] if has_gap else []
        if self.pieces:
            first = subject.first if subject and subject.first < verb else verb
            if not self.pieces.isdisjoint(range(first, last + 1)):
                signs.append("loose piece")
            elif not self.pieces.isdisjoint(range(verb - _NEAR, last + _NEAR)):
                signs.append("near a loose piece")
        slot_signs(words, draft, predicate, last, signs)
        mood_signs(words, draft, verb, signs)
        return signs


def chance(features: dict[str, float], weights: Weights) -> float:
    odds = logit(features, weights)
    return int(1000 / (1 + exp(-odds if odds > -30 else 30)) + 0.5) / 1000


def logit(features: dict[str, float], weights: Weights) -> float:
    total = 0.0
    for name, value in features.items():
        total += value * weights.get(name, 0.0)
    return total


@cache
def read_weights() -> dict[str, Weights]:
    return json.loads(WEIGHTS.read_text(encoding="utf-8"))
