"""The paper's experiments: any part of the grid of methods, GNNs, features, sizes and seeds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, get_args

import srsly
from spacy.util import dot_to_object, load_config

from scripts.few_shot.data import Data
from scripts.few_shot.recipe import CONFIGS, LOG, Run, digest
from scripts.stamps import run_once
from spacy_sdp import SdpError
from spacy_sdp.nn.gnn import GNNKind

METRICS = Path("metrics", "few-shot")
METHODS = ("biaffine", "dyngl", "gnn", "pretrained", "best")
FEATURES = ("tag", "tag+char", "tag+char+lemma")
_MODEL = "components.semantic_parser.model"
_EMBED = f"{_MODEL}.tok2vec.embed"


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

    def __post_init__(self) -> None:
        axes = (self.methods, METHODS), (self.gnns, get_args(GNNKind)), (self.features, FEATURES)
        for chosen, known in axes:
            if unknown := set(chosen).difference(known):
                raise SdpError(f"Choose from {', '.join(known)}, not {min(unknown)!r}.")

    def run(self, data: Data) -> None:
        """Train and score whatever hasn't been, with a result file for each run."""
        for run in {run.folder: run for run in self._runs(data)}.values():
            parser, tests = run.parser(), [data.test(path) for path in data.tests]
            result = (
                METRICS
                / "runs"
                / f"{data.name}-{data.syntax_name}-{run.count}-{run.name}-{run.seed}.json"
            )
            run_once(
                partial(_score, run, result), result.with_suffix(".done"), "", [parser, *tests]
            )

    def _runs(self, data: Data) -> Iterator[Run]:
        changed = f"-{digest(self.overrides)}" if self.overrides else ""
        cells = product(map(data.count, self.sizes), self.seeds, self.methods)
        for (count, seed, method), gnn, features in product(cells, self.gnns, self.features):
            if method == "best":
                yield Run(
                    method + changed,
                    data,
                    count,
                    seed,
                    CONFIGS / "best.cfg",
                    self.overrides,
                    self.gpu_id,
                )
                continue
            settings = {
                f"{_MODEL}.gnn": None if method == "biaffine" else gnn,
                f"{_MODEL}.gnn_graph": "predicted" if method == "dyngl" else "syntax",
            }
            parts = [method, *([] if method == "biaffine" else [gnn])]
            parts += [] if features == FEATURES[-1] else [features]
            parts += [] if self.config == CONFIGS / "paper.cfg" else [f"of-{self.config.stem}"]
            overrides = settings | self._without(features) | self.overrides
            pretrain = method == "pretrained"
            yield Run(
                "-".join(parts) + changed,
                data,
                count,
                seed,
                self.config,
                overrides,
                self.gpu_id,
                pretrain,
            )

    def _without(self, features: str) -> dict[str, Any]:
        """The overrides that leave out the other features."""
        overrides: dict[str, Any] = {} if "char" in features else {f"{_EMBED}.char_width": 0}
        if "lemma" not in features:
            embed = dot_to_object(load_config(self.config), _EMBED)
            kept = [index for index, attr in enumerate(embed["attrs"]) if attr != "LEMMA"]
            for key in ("attrs", "rows", "widths"):
                overrides[f"{_EMBED}.{key}"] = [embed[key][index] for index in kept]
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
    path.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(path, result)
