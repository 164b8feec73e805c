"""The metrics of CaRB (Bhardwaj et al., 2019) and BenchIE (Gashteovski et al., 2022).

Both compare words that are set apart by spaces, and mind their case.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from re import Pattern
from typing import NamedTuple

_BE = {"be", "is", "am", "are", "was", "were", "been", "being"}
_SAYING = ("said", "says", "told", "added", "adds")

Wording = tuple[Pattern[str], Pattern[str], Pattern[str]]  # each matches a slot and a final space


class Extraction(NamedTuple):
    subject: str
    relation: str
    object: str  # with any further arguments after it
    score: float = 1.0


class FactScores(NamedTuple):
    """Fractions. With CaRB they are those at the best `threshold` on the facts' scores."""

    precision: float
    recall: float
    n_sentences: int
    threshold: float | None = None

    @property
    def f(self) -> float:
        both = self.precision + self.recall
        return 2 * self.precision * self.recall / both if both else 0.0


def overlap(gold: Extraction, found: Extraction) -> tuple[float, float]:
    """CaRB's precision and recall of one tuple against one gold tuple."""
    best = _overlap(gold, found)
    if any(verb in gold.relation for verb in _SAYING) and found.object:
        swapped = found._replace(subject=found.object, object=found.subject)
        return max(best, _overlap(gold, swapped))
    return best


def score_carb(
    gold: Mapping[str, Sequence[Extraction]], system: Mapping[str, Sequence[Extraction]]
) -> FactScores:
    """Both sides are keyed by their sentences."""
    changes: dict[float, list[float]] = {}  # by cut-off: what it adds to the three sums
    for sentence, tuples in gold.items():
        found = sorted(system.get(sentence, ()), key=lambda each: -each.score)
        table = [[overlap(right, each) for right in tuples] for each in found]
        before = (0.0, 0.0, 0)
        for n, each in enumerate(found, start=1):
            if n == len(found) or found[n].score < each.score:
                now = (*_sums(table[:n]), n)
                sums = changes.setdefault(each.score, [0.0, 0.0, 0])
                sums[:] = (s + a - b for s, a, b in zip(sums, now, before, strict=True))
                before = now
    n_gold, totals = sum(map(len, gold.values())), [0.0, 0.0, 0]
    best = FactScores(0.0, 0.0, len(gold))
    for cut in sorted(changes, reverse=True):
        totals = [total + change for total, change in zip(totals, changes[cut], strict=True)]
        scores = FactScores(totals[0] / totals[2], totals[1] / n_gold, len(gold), cut)
        best = scores if scores.f > best.f else best
    return best


def find_fact(facts: Sequence[Sequence[Wording]], found: Extraction) -> int | None:
    """Which of a sentence's BenchIE facts has a triple among its wordings."""
    slots = [" ".join([*slot.split(), ""]) for slot in found[:3]]
    for number, wordings in enumerate(facts):
        if any(all(map(Pattern.fullmatch, wording, slots)) for wording in wordings):
            return number
    return None


def score_benchie(
    gold: Mapping[str, Sequence[Sequence[Wording]]], system: Mapping[str, Sequence[Extraction]]
) -> FactScores:
    n_found = n_wrong = 0
    for sentence, facts in gold.items():
        numbers = [find_fact(facts, each) for each in system.get(sentence, ())]
        n_found += len(set(numbers) - {None})
        n_wrong += numbers.count(None)
    n_gold = sum(map(len, gold.values()))
    return FactScores(n_found / (n_found + n_wrong or 1), n_found / (n_gold or 1), len(gold))


def _overlap(gold: Extraction, found: Extraction) -> tuple[float, float]:
    right, own = ([slot.split() for slot in each[:3]] for each in (gold, found))
    shared = [Counter(a) & Counter(b) for a, b in zip(right, own, strict=True)]
    has_spare_be = shared[1]["be"] < own[1].count("be") and not _BE.isdisjoint(right[1])
    if not (shared[1] or has_spare_be) or (right[2] and not own[2]):
        return 0.0, 0.0
    n_shared = sum(each.total() for each in shared) + has_spare_be
    return n_shared / _count(own), n_shared / _count(right)


def _count(slots: Iterable[list[str]]) -> int:
    return sum(1 for _ in chain(*slots))


def _sums(table: list[list[tuple[float, float]]]) -> tuple[float, float]:
    """The precisions of the best one-to-one pairs, and each gold tuple's best recall."""
    cells = ((p, i, j) for i, row in enumerate(table) for j, (p, _) in enumerate(row))
    precision, rows, columns = 0.0, set(), set()
    for value, i, j in sorted(cells, key=lambda cell: (-cell[0], cell[2], cell[1])):
        if i not in rows and j not in columns:
            precision += value
            rows.add(i)
            columns.add(j)
    return precision, sum(
        max(recall for _, recall in column) for column in zip(*table, strict=True)
    )
