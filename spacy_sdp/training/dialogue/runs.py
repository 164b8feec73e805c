"""What the dialogue recipes share: whose each override is, and their scores."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spacy.language import Language

from spacy_sdp.dialogues import Dialogue, dialogue_to_doc, doc_to_dialogue, score_dialogues
from spacy_sdp.dialogues import formats as dialogue_formats
from spacy_sdp.training import runner
from spacy_sdp.training.corpora.dialogues import DIALOGUES
from spacy_sdp.training.measuring import save_scores

TRAINED = Path("training", "dialogue")
METRICS = Path("metrics", "dialogue")
_PARTS = ("words", "edus", "signals", "fine-tune")  # the configs that only their prefix overrides


@dataclass(frozen=True)
class Trainer:
    gpu_id: int
    overrides: dict[str, Any]  # those that start with a config's name and a colon are for it alone

    def __call__(self, name: str, config: str, settings: dict[str, Any]) -> Path:
        """Train, and return the last checkpoint.

        There are no development dialogues, so no checkpoint is chosen: the scores shown in
        training are those of the treebank's development set, or of the training data.
        """
        settings = {"paths.dev": DIALOGUES / "treebank-dev.conllu"} | settings
        for key, value in self.overrides.items():
            target, _, key = key.rpartition(":")
            if target == config or (not target and config not in _PARTS):
                settings[key] = value
        return (
            runner.train(f"dialogue/{config}", TRAINED / name, settings, self.gpu_id) / "model-last"
        )

    def of_teacher(self) -> "Trainer":
        """Overrides without a prefix are for the student."""
        return Trainer(self.gpu_id, {k: v for k, v in self.overrides.items() if ":" in k})


def parse(nlp: Language, gold: Iterable[Dialogue], *, raw: bool = False) -> list[Dialogue]:
    inputs = (dialogue_to_doc(nlp, d.as_text() if raw else d, annotated=False) for d in gold)
    return [doc_to_dialogue(doc) for doc in nlp.pipe(inputs)]


def read_test(split: str) -> list[Dialogue]:
    return list(dialogue_formats.read(DIALOGUES / split / "test.conllu"))


def report(name: str, gold: list[Dialogue], parses: dict[str, list[Dialogue]]) -> None:
    """Print and save the scores of each kind of parse."""
    scores = {kind: score_dialogues(gold, each).to_dict() for kind, each in parses.items()}
    for kind, each in scores.items():
        shown = (
            key for key in ("inner_las", "inter_las", "edu_f", "word_f") if each[key] is not None
        )
        print(f"{name}, {kind}:", ", ".join(f"{key} {100 * each[key]:.1f}" for key in shown))
    save_scores(scores, METRICS / f"{name}.json")
