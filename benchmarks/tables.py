"""The figures as Markdown. Each is the median of the runs, and a table without rows is empty."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import median
from typing import NamedTuple

from benchmarks.inputs import Inputs
from benchmarks.stages import PREFIX
from benchmarks.systems import System
from benchmarks.timing import Figures


class Result(NamedTuple):
    system: System
    inputs: Inputs
    runs: Sequence[Figures]

    def median(self, figure: str) -> float:
        return median(run[figure] for run in self.runs)

    def per_word(self, figure: str) -> float:
        """In microseconds."""
        return 1e6 * self.median(figure) / self.inputs.n_words


def sizes(texts: Mapping[str, Inputs]) -> str:
    rows = (
        [kind, f"{len(each.bulk):,}", f"{each.n_words:,}", f"{len(each.singles) - 1}"]
        for kind, each in texts.items()
    )
    return _table(["Input", "Texts in the pass", "Words", "Texts one at a time"], rows)


def speeds(results: Sequence[Result]) -> str:
    rows = (
        [
            each.system.inputs,
            each.system.label,
            *_spread([each.inputs.n_words / run["seconds"] for run in each.runs]),
            f"{1000 * each.median('latency'):.1f} ms",
            f"{each.median('ready'):.1f} s",
            f"{each.median('megabytes'):,.0f} MB",
        ]
        for each in results
    )
    header = ["Input", "System", "Words a second", "Range", "One text", "Start-up", "Peak memory"]
    return _table(header, rows)


def ratios(results: Sequence[Result]) -> str:
    rows = (
        [own.system.label, other.system.label]
        + [f"{other.median(key) / own.median(key):.2f}" for key in ("seconds", "latency")]
        for own in results
        for other in results
        if own.system.is_ours and not other.system.is_ours
        if own.system.inputs == other.system.inputs
    )
    return _table(["Pipeline", "Beside", "Times as fast in bulk", "On one text"], rows)


def stages(results: Sequence[Result]) -> str:
    rows = (
        [each.system.inputs, each.system.label, f"{each.per_word('seconds'):,.1f}", parts]
        for each in results
        if (parts := _stages(each))
    )
    return _table(["Input", "System", "µs a word", "Of which"], rows)


def facts(results: Sequence[Result]) -> str:
    return "\n".join(
        f"`facts()` takes {each.per_word('facts'):.1f} µs a word, which adds "
        f"{each.median('facts') / each.median('seconds'):.0%} to {each.system.label}'s first pass."
        for each in results
        if "facts" in each.runs[0]
    )


def limits(results: Sequence[Result], counts: Figures, matrix_speeds: Figures) -> str:
    """`counts` are each pipeline's multiply-adds a word, and the speeds are those a second."""
    header, rows = ["Pipeline", "Multiply-adds a word", "µs a word"], []
    for kind, speed in matrix_speeds.items():
        header += [f"Limit in {kind}, at {speed / 1e9:,.0f} billion a second", "Times that"]
    for each in results:
        count, taken = counts[each.system.name], each.per_word("seconds")
        row = [each.system.label, f"{count / 1e6:,.2f} million", f"{taken:,.1f}"]
        for limit in (1e6 * count / speed for speed in matrix_speeds.values()):
            row += [f"{limit:,.1f} µs", f"{taken / limit:.1f}"]
        rows.append(row)
    return _table(header, rows)


def training(results: Mapping[str, Sequence[Figures]]) -> str:
    rows = (
        [
            label,
            *_spread([run["speed"] for run in runs]),
            f"{median(run['megabytes'] for run in runs):,.0f} MB",
        ]
        for label, runs in results.items()
    )
    return _table(["Training", "Words a second", "Range", "Peak memory"], rows)


def _stages(result: Result) -> str:
    keys = [key for key in result.runs[0] if key.startswith(PREFIX)]
    return "; ".join(f"{key.removeprefix(PREFIX)} {result.per_word(key):,.1f}" for key in keys)


def _spread(values: Sequence[float]) -> list[str]:
    return [f"{median(values):,.0f}", f"{min(values):,.0f} to {max(values):,.0f}"]


def _table(header: list[str], rows: Iterable[list[str]]) -> str:
    body = list(rows)
    lines = [header, ["---"] * len(header), *body] if body else []
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
