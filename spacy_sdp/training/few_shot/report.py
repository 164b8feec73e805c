"""The table and the learning curves of all finished runs."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

import srsly

Cells = dict[tuple[int, str], list[dict[str, Any]]]  # the runs of each size and model


def write_report(folder: Path) -> str:
    """Write a table and a picture for each corpus, and return the tables."""
    corpora: dict[str, Cells] = defaultdict(lambda: defaultdict(list))
    for path in sorted((folder / "runs").glob("*.json")):
        run: Any = srsly.read_json(path)
        corpora[run["corpus"]][run["sentences"], f"{run['model']}, {run['syntax']}"].append(run)
    tables = []
    for name, found in corpora.items():
        cells = dict(sorted(found.items()))
        tables.append(f"{name}\n\n{(table := _table(cells))}")
        (folder / f"{name}.md").write_text(table, encoding="utf-8")
        _draw(cells, folder / f"{name}.png")
    return "\n".join(tables)


def _tests(cells: Cells) -> list[str]:
    return list(next(iter(cells.values()))[0]["scores"])


def _scores(runs: Sequence[dict[str, Any]], test: str, metric: str) -> list[float]:
    return [100 * run["scores"][test][metric] for run in runs]


def _table(cells: Cells) -> str:
    columns = [(test, metric) for test in _tests(cells) for metric in ("lf", "uf")]
    header = [
        "Sentences",
        "Model, syntax",
        "Runs",
        *(f"{test} {key.upper()}" for test, key in columns),
    ]
    rows = [header, ["---"] * len(header)]
    for (size, model), runs in cells.items():
        means = (mean_and_spread(_scores(runs, *column)) for column in columns)
        rows.append([f"{size:,}", model, str(len(runs)), *means])
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def mean_and_spread(values: Sequence[float]) -> str:
    return f"{fmean(values):.1f}" + (f" ± {stdev(values):.1f}" if len(values) > 1 else "")


def _draw(cells: Cells, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 4), layout="constrained")
    by_step, by_size = figure.subplots(1, 2)
    test, sizes = _tests(cells)[0], sorted({size for size, _ in cells})
    for number, model in enumerate(dict.fromkeys(model for _, model in cells)):
        own = {size: runs for (size, name), runs in cells.items() if name == model}
        means = [fmean(_scores(runs, test, "lf")) for runs in own.values()]
        by_size.plot(list(own), means, "o-", color=f"C{number}", label=model)
        if sizes[0] in own:
            points = list(zip(*(run["curve"] for run in own[sizes[0]]), strict=False))
            scores = [fmean(lf for _, lf in point) for point in points]
            by_step.plot([point[0][0] for point in points], scores, color=f"C{number}")
    by_step.set(title=f"{sizes[0]:,} sentences", xlabel="Step", ylabel="Development LF")
    by_size.set(title=test, xlabel="Training sentences", ylabel="Test LF", xscale="log")
    by_size.set_xticks(sizes, [f"{size:,}" for size in sizes])
    by_size.minorticks_off()
    figure.legend(loc="outside right upper")
    figure.savefig(path, dpi=90)
