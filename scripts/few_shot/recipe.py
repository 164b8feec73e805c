"""One parser from one sample: pre-training, training and self-training, as its config asks."""

import hashlib
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import spacy
from spacy.cli.train import train as spacy_train
from thinc.api import Config
from weasel.util import get_checksum

from scripts.bundling import copy_component
from scripts.few_shot.data import Data
from scripts.stamps import run_once
from spacy_sdp import SdpError, formats
from spacy_sdp.architectures.pretrained import FILE_NAME
from spacy_sdp.cli.pretrain import show_steps
from spacy_sdp.training.contrastive.pretraining import Pretraining
from spacy_sdp.training.corpus import Kept, make_corpus
from spacy_sdp.training.selection import parse_again, select_graph
from spacy_sdp.training.syntax import load_syntax, share_transformer, write_shards
from spacy_sdp.training.tensors import restore_tensor

TRAINED = Path("training", "few-shot")
CONFIGS = Path("configs", "few-shot")
LOG = "log.jsonl"
_BASE_SIZE = 339  # the configs' steps are for so many sentences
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
    config_path: Path
    overrides: dict[str, Any]
    gpu_id: int = -1
    pretrain: bool = False

    @property
    def folder(self) -> Path:
        return (
            TRAINED
            / self.data.name
            / self.data.syntax_name
            / f"{self.count}-{self.seed}"
            / self.name
        )

    def parser(self) -> Path:
        """The trained `semantic_parser`, alone in its pipeline."""
        config = self._config()
        settings = config.get("self_training", {})
        if not settings.get("teachers"):
            return self._train(config, self.folder)
        teachers = []
        for number in range(settings["teachers"]):
            teacher = self._config()
            teacher["system"]["seed"] = self.seed + 1000 * number
            teachers.append(self._train(teacher, self.folder / f"teacher-{number}"))
        config["corpora"]["train"] |= {
            "pseudo_labelled": str(self._label(teachers, settings)),
            "repeat": max(1, round(settings["gold_sentences"] / self.count)),
        }
        config["training"]["optimizer"]["learn_rate"]["total_steps"] = settings["steps"]
        return self._train(config, self.folder)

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

    def _config(self) -> Config:
        """The config with only its parser, which reads the syntax from the corpus."""
        config = spacy.util.load_config(self.config_path, overrides=self.overrides)
        parser = config["components"]["semantic_parser"]
        parser |= {"graph_key": self.data.graph_key, "allow_cycles": self.data.allow_cycles}
        if not self.data.has_tensors:
            parser["model"].pop("doc_tensor", None)
        config["components"] = {"semantic_parser": parser}
        config["nlp"] |= {"lang": self.data.nlp.lang, "pipeline": ["semantic_parser"]}
        config["training"] |= {"frozen_components": [], "annotating_components": []}
        config["paths"]["vectors"] = config["paths"].get("vectors") or self.data.vectors or None
        if embed := parser["model"]["tok2vec"].get("embed", {}).get("attrs"):
            embed[:] = map(self._stand_in, embed)
        if self.pretrain:
            config["paths"]["pretrained"] = str(self._pretrained(config))
        config["system"]["seed"] = self.seed
        for split, path in zip(
            ("train", "dev"), self.data.sample(self.count, self.seed), strict=True
        ):
            config["paths"][split] = str(path)
            config["corpora"][split]["keep"] = _SYNTAX
        schedule = config["training"]["optimizer"]["learn_rate"]
        if "total_steps" in schedule and self.count > _BASE_SIZE:
            schedule["total_steps"] = round(
                schedule["total_steps"] * (self.count / _BASE_SIZE) ** 0.4
            )
        return config

    def _stand_in(self, attr: str) -> str:
        """Not every source of syntax has lemmas or fine tags."""
        train, _ = self.data.sample(self.count, self.seed)
        sentence = next(formats.read_docs(train, self.data.nlp.vocab))
        is_missing = attr in _STAND_INS and not sentence.has_annotation(attr)
        return _STAND_INS[attr] if is_missing else attr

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

        run_once(pretrain, output / "finished", repr(key), [])
        return output / FILE_NAME

    def _train(self, config: Config, output: Path) -> Path:
        config = Config(config, is_interpolated=False)
        config.pop("self_training", None)
        config["training"]["logger"] = {
            "@loggers": "spacy.ConsoleLogger.v3",
            "progress_bar": None,
            "output_file": str(output / LOG),
        }
        output.mkdir(parents=True, exist_ok=True)
        config.to_disk(path := output / "config.cfg")
        inputs = [config["paths"][name] for name in ("train", "dev", "pretrained")]
        inputs.append(config["corpora"]["train"].get("pseudo_labelled"))

        def train() -> None:
            (output / LOG).unlink(missing_ok=True)
            spacy_train(path, output, use_gpu=self.gpu_id)

        run_once(train, output / "finished", config.to_str(), map(Path, filter(None, inputs)))
        return output / "model-best"

    def _label(self, teachers: list[Path], settings: dict[str, Any]) -> Path:
        sentences, output = (
            self.data.sentences(settings["sentences"]),
            self.folder / "pseudo-labelled",
        )

        def label() -> None:
            pipelines = list(map(spacy.load, teachers))
            shards = formats.corpus_files(sentences)
            docs = (doc for path in shards for doc in formats.read_docs(path, pipelines[0].vocab))
            views = parse_again(pipelines, (restore_tensor(doc, doc) for doc in docs))
            chosen = (
                select_graph(each, settings["threshold"]) for each in zip(*views, strict=True)
            )
            try:
                write_shards(filter(None, chosen), output)
            except SdpError as error:
                raise SdpError("No parse is sure enough. Lower self_training.threshold.") from error

        stamp = f"{settings['sentences']} {settings['threshold']}"
        run_once(label, output.with_suffix(".done"), stamp, [sentences, *teachers])
        return output
