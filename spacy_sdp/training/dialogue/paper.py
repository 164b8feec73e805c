"""The paper's zero-shot and k-shot experiments."""

import random
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

import spacy

from spacy_sdp.core import SdpError
from spacy_sdp.dialogues import formats as dialogue_formats
from spacy_sdp.dialogues.pre_transformation import transform_treebank
from spacy_sdp.dialogues.transformation import Transformation
from spacy_sdp.training.corpora.dialogues import DIALOGUES
from spacy_sdp.training.dialogue import runs
from spacy_sdp.training.runner import run_step
from spacy_sdp.training.selection import SURE
from spacy_sdp.training.self_training import teach_chats

_RULES = {
    "components.dialogue_parser.links": "rule",
    "components.dialogue_parser.post_transform": {"@misc": "spacy_sdp.Transformation.v1"},
}


class Treebank(StrEnum):
    syntactic = "syntactic"  # the paper's S
    transformed = "transformed"  # its Sτ


class Signals(StrEnum):
    lexicon = "lexicon"
    masked_lm = "masked-lm"


class Selection(StrEnum):
    none = "none"
    single_view = "single-view"
    multi_view = "multi-view"


@dataclass(frozen=True)
class Experiment:
    train: runs.Trainer
    config: str
    split: str
    treebank: Treebank
    signals: Signals
    selection: Selection
    shots: int

    @property
    def name(self) -> str:
        data = f"{self.split}-{self.shots}-shot" if self.shots else "0-shot"
        return f"paper/{self.config}-{self.treebank}-{self.signals}-{self.selection}-{data}"

    def run(self) -> None:
        gold = runs.read_test(self.split)
        name = self.name if self.shots else f"{self.name}-{self.split}"
        runs.report(name, gold, {"gold_words": runs.parse(spacy.load(self.pipeline()), gold)})

    def pipeline(self) -> Path:
        """The parser behind the rule segmenter and the chosen detector."""
        if self.signals is Signals.lexicon:
            return self._parser()
        # A parser of the plain treebank learns nothing from signals.
        is_plain = self.treebank is Treebank.syntactic and self.selection is Selection.none
        parser = (replace(self, signals=Signals.lexicon) if is_plain else self)._parser()
        detector, output = self._detector(), runs.TRAINED / self.name / "pipeline"

        def assemble() -> None:
            nlp = spacy.load(detector)
            nlp.add_pipe("dialogue_parser", source=spacy.load(parser))
            output.mkdir(parents=True, exist_ok=True)
            nlp.to_disk(output)

        return run_step(assemble, output, [detector, parser])

    def _parser(self) -> Path:
        paths = {
            "paths.train": self._shots(),
            "paths.treebank": self._treebank(),
            "paths.pseudo_labelled": self._pseudo_labelled(),
        }
        return self.train(self.name, self.config, _RULES | paths)

    def _detector(self) -> Path:
        return self.train("paper/masked-lm", "signals", {"paths.train": DIALOGUES / "chats.conllu"})

    def _shots(self) -> Path | None:
        if not self.shots:
            return None
        found = list(dialogue_formats.read(DIALOGUES / self.split / "train.conllu"))
        if self.shots > len(found):
            raise SdpError(f"{self.split} has only {len(found)} training dialogues.")
        random.Random(0).shuffle(found)
        path = runs.TRAINED / "paper" / f"{self.split}-{self.shots}-shot.conllu"
        dialogue_formats.write(found[: self.shots], path)
        return path

    def _treebank(self) -> Path:
        if self.treebank is Treebank.syntactic or self.signals is Signals.lexicon:
            return DIALOGUES / f"{self.treebank}.conllu"
        detector = self._detector()
        path = detector.with_name("transformed.conllu")
        source = DIALOGUES / "syntactic.conllu"

        def transform() -> None:
            nlp, trees = spacy.load(detector), dialogue_formats.read(source)
            dialogue_formats.write(transform_treebank(nlp, trees, Transformation()), path)

        return run_step(transform, path, [detector, source])

    def _pseudo_labelled(self) -> Path | None:
        """Labelled by zero-shot parsers, which saw no dialogue of any fold."""
        if self.selection is Selection.none:
            return None
        treebanks = list(Treebank) if self.selection is Selection.multi_view else [self.treebank]
        teachers = [replace(self, treebank=t, selection=Selection.none, shots=0) for t in treebanks]
        path = runs.TRAINED / teachers[0].name / f"{self.selection}.conllu"
        pipelines = [teacher.pipeline() for teacher in teachers]
        return teach_chats(pipelines, DIALOGUES / "chats.conllu", path, SURE)
