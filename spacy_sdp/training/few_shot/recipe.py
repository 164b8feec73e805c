"""One parser from one sample: pre-training, training and self-training, as its config asks."""

import hashlib
import shutil
from dataclasses import dataclass
from pathlib import Path

import spacy
from spacy.util import dot_to_object
from thinc.api import Config
from weasel.util import get_checksum

from spacy_sdp.graphs import formats
from spacy_sdp.graphs.corpus import Kept, make_corpus
from spacy_sdp.graphs.parser.pretrained import FILE_NAME
from spacy_sdp.graphs.pretraining.loop import Pretraining
from spacy_sdp.training import runner
from spacy_sdp.training.bundling import copy_component
from spacy_sdp.training.configs import STEPS, Overrides, read_config
from spacy_sdp.training.few_shot.data import Data
from spacy_sdp.training.runner import LOG, run_step, show_steps
from spacy_sdp.training.self_training import teach_sentences
from spacy_sdp.training.syntax import load_syntax, share_transformer

TRAINED = Path("training", "few-shot")
BEST, PAPER = "few-shot/best", "few-shot/paper"
_PARSER = "components.semantic_parser"
MODEL, EMBED = f"{_PARSER}.model", f"{_PARSER}.model.tok2vec.embed"
BASE_SIZE = 339  # the configs' steps are for so many sentences
_STAND_INS = {"LEMMA": "NORM", "TAG": "POS"}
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
    pretrain: bool = False

    @property
    def folder(self) -> Path:
        sample = f"{self.count}-{self.seed}"
        return TRAINED / self.data.name / self.data.syntax_name / sample / self.name

    def parser(self) -> Path:
        """The trained `semantic_parser`, alone in its pipeline."""
        config = read_config(self.config, self.overrides)
        overrides, settings = self.overrides | self._fit(config), config.get("self_training", {})
        if self.pretrain:
            overrides["paths.pretrained"] = self._pretrained(read_config(self.config, overrides))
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
        parser, nlp = self.parser(), load_syntax(self.data.syntax)
        share_transformer(nlp)
        copy_component(parser, nlp, "semantic_parser")
        shutil.rmtree(output, ignore_errors=True)
        nlp.to_disk(output)

    def score(self) -> dict[str, dict[str, float]]:
        """Each test set's scores, with gold tokens."""
        nlp, scores = spacy.load(self.parser()), {}
        for path in self.data.tests:
            found = nlp.evaluate(make_corpus(self.data.test(path), keep=_SYNTAX)(nlp))
            scores[path.stem] = {"lf": found["sdp_lf"], "uf": found["sdp_uf"]}
        return scores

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
        if attrs := dot_to_object(config, f"{MODEL}.tok2vec").get("embed", {}).get("attrs"):
            # Not every source of syntax has lemmas or fine tags.
            has = next(formats.read_docs(train, self.data.nlp.vocab)).has_annotation
            stand_ins = {attr: other for attr, other in _STAND_INS.items() if not has(attr)}
            overrides[f"{EMBED}.attrs"] = [stand_ins.get(attr, attr) for attr in attrs]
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
        return runner.train(self.config, output, overrides, self.gpu_id) / "model-best"
