"""The base's scores beside the new pipeline's, and whether the difference is more than chance."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy

from spacy_sdp.core.counts import Counts
from spacy_sdp.core.errors import counted

Marks = Sequence[Mapping[str, Counts]]  # for each sentence or dialogue, its counts by metric

_N_SAMPLES = 2000
_MIN_ITEMS = 5  # fewer can't show how far a score varies


def f_scores(marks: Marks) -> dict[str, float]:
    """The percentage of each metric that the gold has anything for."""
    tables = {metric: _table(marks, metric).sum(0) for metric in marks[0]}
    return {metric: float(_f(total)) for metric, total in tables.items() if total[0]}


@dataclass(frozen=True)
class Comparison:
    """The first metric that the gold has is the one that is judged."""

    before: Marks
    after: Marks
    unit: str

    def lines(self) -> Iterator[str]:
        before, after = f_scores(self.before), f_scores(self.after)
        heading = f"On {counted(len(self.before), 'held-out ' + self.unit)}"
        width = max(map(len, [heading, *before]))
        yield f"{heading:<{width}}{'Base':>8}{'New':>8}{'Change':>8}"
        for name, old in before.items():
            yield f"{name:<{width}}{old:8.2f}{after[name]:8.2f}{after[name] - old:+8.2f}"
        for metric in list(before)[:1]:
            yield self._verdict(metric, after[metric] - before[metric])

    def interval(self, metric: str) -> tuple[float, float]:
        """Where 95% of the changes fall, in a paired bootstrap."""
        n_items = len(self.before)
        rng, chances = numpy.random.default_rng(0), numpy.full(n_items, 1 / n_items)
        old, new = _table(self.before, metric), _table(self.after, metric)
        samples = (rng.multinomial(n_items, chances) for _ in range(_N_SAMPLES))
        low, high = numpy.percentile([_f(n @ new) - _f(n @ old) for n in samples], [2.5, 97.5])
        return float(low), float(high)

    def _verdict(self, metric: str, gain: float) -> str:
        if round(gain, 2) <= 0:
            return f"Nothing was gained in {metric}: keep the base, or correct more."
        if len(self.before) < _MIN_ITEMS:
            return f"So few {self.unit}s can't tell a gain from chance."
        low, high = self.interval(metric)
        finding = "is a gain" if low > 0 else "may be chance"
        return f"The change in {metric} {finding}: its 95% interval is {low:+.2f} to {high:+.2f}."


def _table(marks: Marks, metric: str) -> Any:
    return numpy.array([(m[metric].gold, m[metric].system, m[metric].correct) for m in marks])


def _f(total: Any) -> Any:
    gold, system, correct = total
    return 200 * correct / max(gold + system, 1)
