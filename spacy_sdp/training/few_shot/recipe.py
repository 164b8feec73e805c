"""One parser from one sample: pre-training, training and self-training, as its config asks."""

import hashlib
import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import spacy
import srsly
from spacy.language import Language
from thinc.api import Config
from weasel.util import get_checksum

from spacy_sdp.core.errors import warn
from spacy_sdp.graphs import formats
from spacy_sdp.graphs.corpus import Kept, make_corpus
from spacy_sdp.graphs.parser.pretrained import FILE_NAME, UnfitWeights, find_pretrained
from spacy_sdp.graphs.pretraining.loop import Pretraining
from spacy_sdp.training import runner
from spacy_sdp.training.bundling import copy_component
from spacy_sdp.training.configs import STEPS, Overrides, read_config
from spacy_sdp.training.few_shot.data import Data
from spacy_sdp.training.runner import LOG, run_step, show_steps
from spacy_sdp.training.self_training import teach_sentences
from spacy_sdp.training.syntax import load_syntax, share_transformer, stand_ins

TRAINED = Path("training", "few-shot")
BEST, PAPER = "methods/best", "methods/paper"
AUTO, NONE = "auto", "none"  # pre-trained weights: the bundled ones where they fit, and none
EN_GNN, EN_VECTORS, EN_SYNTAX = "en_gnn", "en_core_web_md", "en_core_web_trf"
_REPAIRED = ("en_core_web_sm", "en_core_web_md", "en_core_web_lg")  # en_gnn parses better
_PARSER = "components.semantic_parser"
MODEL, EMBED = f"{_PARSER}.model", f"{_PARSER}.model.tok2vec.embed"
BASE_SIZE = 339  # the configs' steps are for so many sentences
_SYNTAX: list[Kept] = ["TAG", "POS", "LEMMA", "DEP"]


def digest(settings: object) -> str:
    return hashlib.sha256(repr(settings).encode()).hexdigest()[:8]


@dataclass(frozen=True)
class Run:
    name: str
    data: Data
    count: int
    seed: int  # of the sample and of the weights
    config: str | Path
    overrides: Overrides
    gpu_id: int = -1
    pretrain: bool = False  # on the raw text, going on from any `pretrained` weights
    pretrained: str = NONE

    @property
    def folder(self) -> Path:
        sample = f"{self.count}-{self.seed}"
        return TRAINED / self.data.name / self.data.syntax_name / sample / self.name

    @cached_property
    def parser(self) -> Path:
        """The trained `semantic_parser`, alone in its pipeline."""
        if self.pretrained != AUTO:
            return self._parser(None if self.pretrained == NONE else self.pretrained)
        if self.data.nlp.lang == "en" and "paths.pretrained" not in self.overrides:
            try:
                return self._parser(EN_GNN)
            except UnfitWeights as error:
                warn(f"Training without {EN_GNN}, so expect a lower score. {error}")
        return self._parser(None)

    def _parser(self, weights: str | None) -> Path:
        config = read_config(self.config, self.overrides)
        overrides, settings = self.overrides | self._fit(config), config.get("self_training", {})
        if self.pretrain:
            goes_on = weights and config["contrastive"].get("objective") == "heads"
            start: Overrides = {"contrastive.start": weights} if goes_on else {}
            start["system.seed"] = config["system"]["seed"]  # all samples share the result
            weights = str(self._pretrained(read_config(self.config, overrides | start)))
        if weights:
            overrides["paths.pretrained"] = weights
        if self.data.syntax in _REPAIRED and _can_repair(config, overrides.get("paths.pretrained")):
            overrides.setdefault(f"{MODEL}.repair_trees", True)
        if settings.get("teachers"):
            teachers = [
                self._train(overrides | {"system.seed": self.seed + 1000 * n}, f"teacher-{n}")
                for n in range(settings["teachers"])
            ]
            raw = self.data.sentences(settings["sentences"])
            output = self.folder / "pseudo-labelled"
            labelled = teach_sentences(teachers, raw, output, settings["threshold"])
            overrides |= {
                "corpora.train.pseudo_labelled": labelled,
                "corpora.train.repeat": max(1, round(settings["gold_sentences"] / self.count)),
                STEPS: settings["steps"],
            }
        return self._train(overrides)

    def pipeline(self, output: Path) -> None:
        """Save the source of syntax with the parser after it."""
        parser, nlp = self.parser, load_syntax(self.data.syntax)
        share_transformer(nlp)
        copy_component(parser, nlp, "semantic_parser")
        shutil.rmtree(output, ignore_errors=True)
        nlp.to_disk(output)

    def score(self) -> dict[str, dict[str, float]]:
        """Each test set's scores, with gold tokens."""
        nlp = spacy.load(self.parser)
        return {path.stem: _score(nlp, self.data.test(path)) for path in self.data.tests}

    def summary(self) -> str:
        _, dev = self.data.sample(self.count, self.seed)
        score = _score(spacy.load(self.parser), dev)["lf"]
        n_sentences = sum(1 for _ in formats.read(dev))
        return (
            f"Labelled F1: {100 * score:.1f} on {n_sentences:,} development sentences, with gold "
            "tokens. They also chose the checkpoint, so new text may score a little lower."
        )

    def _fit(self, config: Config) -> Overrides:
        """The overrides for this sample. The parser trains alone, on the syntax in the corpus."""
        overrides = {
            "system.seed": self.seed,
            "nlp.lang": self.data.nlp.lang,
            "nlp.pipeline": ["semantic_parser"],
            "training.frozen_components": [],
            "training.annotating_components": [],
            "paths.vectors": config["paths"].get("vectors") or self.data.vectors or None,
            f"{_PARSER}.graph_key": self.data.graph_key,
            f"{_PARSER}.allow_cycles": self.data.allow_cycles,
        }
        train, dev = self.data.sample(self.count, self.seed)
        for split, path in {"train": train, "dev": dev}.items():
            overrides |= {f"paths.{split}": path, f"corpora.{split}.keep": _SYNTAX}
        if not self.data.has_tensors:
            overrides[f"{MODEL}.doc_tensor"] = False
        overrides |= stand_ins(config, train)
        if steps := config["training"]["optimizer"]["learn_rate"].get("total_steps"):
            overrides[STEPS] = round(steps * max(1, self.count / BASE_SIZE) ** 0.4)
        return overrides

    def _pretrained(self, config: Config) -> Path:
        """All samples and formalisms share the weights of one model and objective."""
        sentences, full = self.data.sentences(), config.interpolate()
        objective = full["contrastive"]
        key = [full["components"]["semantic_parser"]["model"], objective, full["paths"]["vectors"]]
        key += (get_checksum(path) for path in (sentences, objective.get("entities")) if path)
        output = TRAINED / "pretrained" / digest(key)

        def pretrain() -> None:
            run = Pretraining(config)
            show_steps(run.run(sentences, output), run.settings.checkpoint_steps)

        return run_step(pretrain, output / FILE_NAME, [])

    def _train(self, overrides: Overrides, subfolder: str = "") -> Path:
        output = self.folder / subfolder
        logger = {"@loggers": "spacy.ConsoleLogger.v3", "progress_bar": None}
        overrides = overrides | {"training.logger": logger | {"output_file": str(output / LOG)}}
        runner.train(self.config, output, overrides, self.gpu_id)
        best = max(srsly.read_jsonl(output / LOG), key=lambda row: (row["score"], row["step"]))
        return output / ("model-best" if best["step"] else "model-last")  # never the untrained one


def _can_repair(config: Config, weights: str | None) -> bool:
    """Whether the weights are en_gnn, and the config has the setting and takes them whole."""
    model = config["components"]["semantic_parser"]["model"]
    loading = config["initialize"].get("components", {}).get("semantic_parser", {})
    return bool(
        weights
        and find_pretrained(weights).resolve() == find_pretrained(EN_GNN).resolve()
        and loading.get("transfer") != "gnn"
        and "repair_trees" in model
        and model.get("typed_edges")
        and all(model.get(name, True) for name in ("distances", "diagonal_labels"))
    )


def _score(nlp: Language, path: Path) -> dict[str, float]:
    found = nlp.evaluate(make_corpus(path, keep=_SYNTAX)(nlp))
    return {"lf": found["sdp_lf"], "uf": found["sdp_uf"]}
