"""The paper's experiments: any part of the grid of methods, GNNs, features, sizes and seeds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, get_args

import srsly
from spacy.util import dot_to_object, load_config

from spacy_sdp.core import SdpError
from spacy_sdp.graphs.parser.gnn import GNNKind
from spacy_sdp.training.configs import find_config
from spacy_sdp.training.few_shot.data import Data
from spacy_sdp.training.few_shot.recipe import BEST, EMBED, MODEL, NONE, PAPER, Run, digest
from spacy_sdp.training.measuring import save_scores
from spacy_sdp.training.runner import LOG, run_step

METRICS = Path("metrics", "few-shot")
METHODS = ("biaffine", "dyngl", "gnn", "pretrained", "best")
FEATURES = ("tag", "tag+char", "tag+char+lemma")


@dataclass(frozen=True)
class Grid:
    methods: Sequence[str]
    gnns: Sequence[str]
    features: Sequence[str]
    sizes: Sequence[str]
    seeds: Sequence[int]
    config: Path  # of every method but the best, which has its own GNN and features
    overrides: dict[str, Any]
    gpu_id: int
    pretrained: str = NONE  # for `best` and `pretrained`; without any, the latter makes its own

    def __post_init__(self) -> None:
        axes = (self.methods, METHODS), (self.gnns, get_args(GNNKind)), (self.features, FEATURES)
        for chosen, known in axes:
            if unknown := set(chosen).difference(known):
                raise SdpError(f"Choose from {', '.join(known)}, not {min(unknown)!r}.")

    def run(self, data: Data) -> None:
        """Train and score whatever hasn't been, with a result file for each run."""
        for run in {run.folder: run for run in self._runs(data)}.values():
            parser, tests = run.parser, [data.test(path) for path in data.tests]
            name = f"{data.name}-{data.syntax_name}-{run.count}-{run.name}-{run.seed}"
            result = METRICS / "runs" / f"{name}.json"
            run_step(partial(_score, run, result), result, [parser, *tests])

    def _runs(self, data: Data) -> Iterator[Run]:
        changed = f"-{digest(self.overrides)}" if self.overrides else ""
        cells = product(map(data.count, self.sizes), self.seeds, self.methods)
        for (count, seed, method), gnn, features in product(cells, self.gnns, self.features):
            make_run = partial(Run, data=data, count=count, seed=seed, gpu_id=self.gpu_id)
            if method == "best":
                name = method + self._suffix(self.pretrained) + changed
                yield make_run(
                    name, config=BEST, overrides=self.overrides, pretrained=self.pretrained
                )
                continue
            settings = {
                f"{MODEL}.gnn": None if method == "biaffine" else gnn,
                f"{MODEL}.gnn_graph": "predicted" if method == "dyngl" else "syntax",
            }
            parts = [method, *([] if method == "biaffine" else [gnn])]
            parts += [] if features == FEATURES[-1] else [features]
            is_papers = self.config.resolve() == find_config(PAPER).resolve()
            parts += [] if is_papers else [f"of-{self.config.parent.name}-{self.config.stem}"]
            fits = method == "pretrained" and is_papers and features == FEATURES[-1]
            weights = self.pretrained if fits else NONE
            yield make_run(
                "-".join(parts) + self._suffix(weights) + changed,
                config=self.config,
                overrides=settings | self._without(features) | self.overrides,
                pretrain=method == "pretrained" and weights == NONE,
                pretrained=weights,
            )

    @staticmethod
    def _suffix(weights: str) -> str:
        return "" if weights == NONE else f"-from-{Path(weights).name}"

    def _without(self, features: str) -> dict[str, Any]:
        """The overrides that leave out the other features."""
        overrides: dict[str, Any] = {} if "char" in features else {f"{EMBED}.char_width": 0}
        if "lemma" not in features:
            embed = dot_to_object(load_config(self.config), EMBED)
            kept = [index for index, attr in enumerate(embed["attrs"]) if attr != "LEMMA"]
            for key in ("attrs", "rows", "widths"):
                overrides[f"{EMBED}.{key}"] = [embed[key][index] for index in kept]
        return overrides


def _score(run: Run, path: Path) -> None:
    log = srsly.read_jsonl(run.folder / LOG)
    result = {
        "corpus": run.data.name,
        "sentences": run.count,
        "model": run.name,
        "syntax": run.data.syntax_name,
        "scores": run.score(),
        "curve": [(row["step"], row["scores"]["sdp_lf"]) for row in log],
    }
    save_scores(result, path)
