"""Training runs that several experiments share, and their scores."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import spacy
import srsly
from spacy.cli.train import train as spacy_train
from spacy.language import Language

from scripts.dialogue.corpora import CONVERTED
from scripts.stamps import run_once
from spacy_sdp.annotations.dialogue import Dialogue, dialogue_to_doc, doc_to_dialogue
from spacy_sdp.formats import dialogues
from spacy_sdp.scoring import score_dialogues

TRAINED = Path("training", "dialogue")
METRICS = Path("metrics", "dialogue")
_DATA = ("paths.train", "paths.treebank", "paths.pseudo_labelled", "paths.base")
_PARTS = ("words", "edus", "signals", "fine-tune")  # the configs that only their prefix overrides


@dataclass(frozen=True)
class Trainer:
    gpu_id: int
    overrides: dict[str, Any]  # those that start with a config's name and a colon are for it alone

    def __call__(self, name: str, config: str, settings: dict[str, Any]) -> Path:
        """Train unless that was done with the same config and data, and return the last checkpoint.

        There are no development dialogues, so no checkpoint is chosen: the scores shown in
        training are those of the treebank's development set, or of the training data.
        """
        path, output = Path("configs", "dialogue", f"{config}.cfg"), TRAINED / name
        settings = {k: str(v) if isinstance(v, Path) else v for k, v in settings.items()}
        settings = {"paths.dev": str(CONVERTED / "treebank-dev.conllu")} | settings
        for key, value in self.overrides.items():
            target, _, key = key.rpartition(":")
            if target == config or (not target and config not in _PARTS):
                settings[key] = value
        inputs = [Path(value) for key, value in settings.items() if key in _DATA and value]
        stamp = spacy.util.load_config(path, overrides=settings).to_str()
        train = partial(spacy_train, path, output, use_gpu=self.gpu_id, overrides=settings)
        run_once(train, output / "finished.cfg", stamp, inputs)
        return output / "model-last"

    def of_teacher(self) -> "Trainer":
        """Overrides without a prefix are for the student."""
        return Trainer(self.gpu_id, {k: v for k, v in self.overrides.items() if ":" in k})


def is_stale(path: Path, pipelines: list[Path]) -> bool:
    newest = max((pipeline / "config.cfg").stat().st_mtime for pipeline in pipelines)
    return not path.is_file() or path.stat().st_mtime < newest


def parse(nlp: Language, gold: Iterable[Dialogue], *, raw: bool = False) -> list[Dialogue]:
    inputs = (dialogue_to_doc(nlp, d.as_text() if raw else d, annotated=False) for d in gold)
    return [doc_to_dialogue(doc) for doc in nlp.pipe(inputs)]


def read_test(split: str) -> list[Dialogue]:
    return list(dialogues.read(CONVERTED / split / "test.conllu"))


def report(name: str, gold: list[Dialogue], parses: dict[str, list[Dialogue]]) -> None:
    """Print and save the scores of each kind of parse."""
    scores = {kind: score_dialogues(gold, each).to_dict() for kind, each in parses.items()}
    for kind, each in scores.items():
        shown = (
            key for key in ("inner_las", "inter_las", "edu_f", "word_f") if each[key] is not None
        )
        print(f"{name}, {kind}:", ", ".join(f"{key} {100 * each[key]:.1f}" for key in shown))
    path = METRICS / f"{name}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(path, scores)
