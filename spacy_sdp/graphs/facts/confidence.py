"""A fact's score: a logistic model of how sure the parser was, and of the fact's shape."""

import json
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from math import exp, log1p
from pathlib import Path

from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.draft import Draft, Part
from spacy_sdp.graphs.facts.phrases import Phrases

WEIGHTS = Path(__file__).with_name("weights.json")
_NEAR = 6  # words on either side of a verb
_FLOOR = 0.02  # the doubt below which edges are all alike
# By its tag, the word after a fact's last. It may have been left out by mistake.
_FOLLOWERS = {
    **dict.fromkeys(english.CONTENT | {"DT", "PRP$", "POS", "HYPH", "$"}, "before a noun"),
    **dict.fromkeys(("IN", "TO", "RP"), "before a preposition"),
    **dict.fromkeys(("VB", "VBG", "VBN", "RB", "PRP", "WP", "WRB", "WDT"), "before another word"),
}
_DASHES = frozenset((":", "UH", "NFP"))  # tags of dashes, colons, fillers and dots
_STARTS_CLAUSE = english.SUBORDINATORS - {"where"}

Weights = dict[str, float]  # by feature


class Doubts:
    """What speaks against a fact: edges that the parser is unsure of, and signs of a misreading."""

    def __init__(self, words: Phrases, pieces: set[int]) -> None:
        """pieces: the roots of the parts of the graph that the parser left loose."""
        self.words, self.pieces = words, pieces
        doubts, parents = [0.0] * (len(words.tokens) + _NEAR), words.parents
        for arc in words.arcs:
            head, dependent = arc.head, arc.dependent
            doubts[dependent if parents[dependent] == head else head] += 1 - arc.score
        self.sums = [0.0, *accumulate(doubts)]

    def features(self, draft: Draft) -> dict[str, float]:
        subject, target, sums = draft.subject, draft.object, self.sums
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
            if draft.stance.mood != "stated":
                found["mood" if draft.kind == "verb" else "mood from above"] = 1.0
            for sign in self._signs(draft, draft.predicate):
                found[sign] = 1.0
        elif subject and not self.words.is_name(subject.head):
            found["no name"] = 1.0
        elif target and self.words.is_name(target.head) and draft.kind != "location":
            found["two names"] = 1.0
        return found

    def _signs(self, draft: Draft, predicate: Part) -> Iterator[str]:
        words, verb, subject, target = self.words, predicate.head, draft.subject, draft.object
        if not subject:
            yield "no subject"
        if not target:
            yield "no object" if draft.arguments else "nothing after"
        last, has_gap = self._end(draft, predicate)
        if not target and words.frames[verb].endswith("-i-i") and words.tags[verb] != "VBN":
            yield "lost object"
        if not _DASHES.isdisjoint(words.tags[verb:last]):
            yield "break inside"
        if self.pieces:
            if not self.pieces.isdisjoint(
                range(min(subject.first, verb) if subject else verb, last + 1)
            ):
                yield "loose piece"
            elif not self.pieces.isdisjoint(range(verb - _NEAR, last + _NEAR)):
                yield "near a loose piece"
        if draft.is_conjunct or has_gap:
            yield "conjunct" if draft.is_conjunct else "gap"
        if words.tags[last + 1] in _FOLLOWERS and words.forms[last + 1] not in _STARTS_CLAUSE:
            yield _FOLLOWERS[words.tags[last + 1]]
        if (noun := draft.noun) is not None:
            yield "relative"
            is_any = subject and words.forms[subject.first] in ("any", "all", "only", "even")
            if is_any or words.forms[noun] in english.INDEFINITES:
                yield "vague"  # "anyone who smokes"
        elif draft.kind == "participle":
            yield "governed"  # "had her picture taken"
        if subject and draft.relation[0] == verb and words.tags[verb] in ("VB", "VBN"):
            yield "no tense"
            if draft.stance.mood in ("stated", "reported"):
                yield "no tense or mood"
        if draft.stance.mood == "reported" and not draft.stance.source:
            sentence = words.sentence(verb)
            if english.QUOTES.isdisjoint((words.forms[sentence[0]], words.forms[sentence[-1]])):
                yield "no source"
        if "-h" in words.frames[verb] or words.forms[verb] in english.SPEAKING:
            parts = [target, *[each.part for each in draft.arguments]]
            if not any(part and words.is_clause(part.head) for part in parts):
                yield "lost clause"

    def _end(self, draft: Draft, predicate: Part) -> tuple[int, bool]:
        """A fact's last word, and whether it leaves out any between its verb and that one."""
        end = draft.relation[-1]
        last = end if isinstance(end, int) and end > predicate.last else predicate.last
        target = draft.object
        if target and target.first == last + 1 and not draft.arguments:  # the commonest case
            return target.last, False
        runs = [(each.marker, each.part.last) for each in draft.arguments]
        for part in draft.subject, target:
            if part and part.last > predicate.last:
                runs.append((part.first, part.last))
        has_gap = False
        for start, stop in sorted(runs):
            if start > last + 1:
                has_gap = has_gap or any(map(str.isalpha, self.words.forms[last + 1 : start]))
            last = stop if stop > last else last
        return last, has_gap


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
