"""The end-to-end pipeline: word segmenter, EDU segmenter, lexicon and parser with learned links."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import spacy

from spacy_sdp.dialogues import DISCOURSE_LABELS
from spacy_sdp.dialogues import formats as dialogue_formats
from spacy_sdp.training.bundling import copy_component
from spacy_sdp.training.configs import STEPS
from spacy_sdp.training.corpora.dialogues import DIALOGUES, RELEASE, all_splits
from spacy_sdp.training.dialogue import runs
from spacy_sdp.training.dialogue.baselines import report_pairs
from spacy_sdp.training.runner import run_step
from spacy_sdp.training.self_training import teach_chats

_CHATS = DIALOGUES / "chats.conllu"
_TREEBANK = DIALOGUES / "transformed-between-edus.conllu"


@dataclass(frozen=True)
class Recipe:
    train: runs.Trainer
    config: str
    teacher: str | None = None  # the config of a parser that labels the chats for this one

    def run(self, splits: list[str]) -> None:
        """Train a pipeline for each split, and score them together on their test dialogues."""
        gold, with_words, from_text = [], [], []
        for split in splits:
            nlp = spacy.load(self.pipeline(split))
            gold += (test := runs.read_test(split))
            with_words += runs.parse(nlp, test)
            from_text += runs.parse(nlp, test, raw=True)
        name = self._name(self.config, splits[0] if len(splits) == 1 else "pooled")
        parses = {"gold_words": with_words, "raw_text": from_text}
        runs.report(name, gold, parses)
        report_pairs(name, gold, parses)

    def pipeline(self, split: str) -> Path:
        paths = _paths(split)
        segmented = {"paths.treebank": _TREEBANK, "paths.pseudo_labelled": _CHATS}
        words = self.train(f"learned/words-{split}", "words", paths | segmented)
        taught = {"paths.pseudo_labelled": self._pseudo_labelled(split), STEPS: 1000}
        edus = self.train(
            self._name("edus", split), "edus", paths | (taught if self.teacher else {})
        )
        parser = self._parser(split)

        model = spacy.util.load_config(words / "config.cfg")["components"]["senter"]["model"]
        segmenter = {"@tokenizers": "spacy_sdp.WordSegmenter.v1", "model": model}
        nlp = spacy.blank("zh", config={"nlp": {"tokenizer": segmenter, "batch_size": 64}})
        tokenizer: Any = nlp.tokenizer
        tokenizer.initialize(source=words)
        copy_component(edus, nlp, "edu_segmenter")
        nlp.add_pipe("signal_detector")
        copy_component(parser, nlp, "dialogue_parser")
        nlp.to_disk(output := parser.with_name("pipeline"))
        return output

    def _name(self, config: str, split: str) -> str:
        return f"learned/{config}-{'taught-' if self.teacher else ''}{split}"

    def _parser(self, split: str) -> Path:
        name, paths = self._name(self.config, split), _paths(split)
        if self.config == "transformer" and not self.teacher:
            return self.train(name, "fine-tune", paths | {"paths.base": self._treebank_parser()})
        more = {"paths.treebank": _TREEBANK, "paths.pseudo_labelled": self._pseudo_labelled(split)}
        return self.train(name, self.config, paths | more)

    def _treebank_parser(self) -> Path:
        """A transformer is slow, so all splits start from one that has seen only the treebank."""
        settings = {
            "paths.train": _TREEBANK,
            "corpora.train.repeat": 1,
            "initialize.components.dialogue_parser.labels": list(DISCOURSE_LABELS),
        }
        trained = self.train(f"learned/{self.config}-base", self.config, settings)
        base = trained.with_name("with-links")

        def add_links() -> None:
            nlp = spacy.load(trained)
            parser: Any = nlp.get_pipe("dialogue_parser")
            parser.links = "learned"
            nlp.to_disk(base)

        return run_step(add_links, base, [trained])

    def _pseudo_labelled(self, split: str) -> Path | None:
        """All of the teacher's arcs, sure or not. It has seen only the split's training data."""
        if not self.teacher:
            return None
        if split == RELEASE:
            return self._from_two_teachers()
        teacher = Recipe(self.train.of_teacher(), self.teacher)._parser(split)
        return teach_chats([teacher], _CHATS, teacher.with_name("chats.conllu"), threshold=0.0)

    def _from_two_teachers(self) -> Path:
        """Any two folds' teachers have seen every dialogue between them. They take turns."""
        paths = filter(None, map(self._pseudo_labelled, all_splits()[-2:]))
        files = list(map(dialogue_formats.read, paths))
        chats = (
            views[number % len(views)] for number, views in enumerate(zip(*files, strict=True))
        )
        dialogue_formats.write(
            chats, path := runs.TRAINED / self._name("chats", f"{RELEASE}.conllu")
        )
        return path


def _paths(split: str) -> dict[str, Path | None]:
    return dict.fromkeys(["paths.train", "paths.dev"], DIALOGUES / split / "train.conllu")
