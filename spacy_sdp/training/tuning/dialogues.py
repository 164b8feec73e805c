"""Tuning a dialogue parser."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from spacy.tokens import Doc
from spacy.training import Example

from spacy_sdp.core import FormatError, warn
from spacy_sdp.core.counts import Counts
from spacy_sdp.core.errors import counted
from spacy_sdp.core.schemes import find_scheme
from spacy_sdp.dialogues import Dialogue, dialogue_to_doc, doc_to_dialogue, formats
from spacy_sdp.dialogues.adapting import adapt
from spacy_sdp.dialogues.parser.component import DialogueParser
from spacy_sdp.dialogues.scoring import Accuracy, score_dialogues
from spacy_sdp.dialogues.segmenter.component import EduSegmenter
from spacy_sdp.dialogues.view import has_tree
from spacy_sdp.files import StrPath, corpus_files
from spacy_sdp.ml.learner import Learner
from spacy_sdp.training.tuning.comparison import Marks
from spacy_sdp.training.tuning.course import Course

_BATCH_SIZE = 16


class DialogueCourse(Course[Dialogue]):
    unit = "dialogue"
    parser: DialogueParser

    def read(self, path: StrPath) -> Iterator[Dialogue]:
        n_skipped, has_replies = 0, self.parser.model.attrs.get("has_replies")
        for dialogue in formats.read(path):
            if dialogue.arcs or dialogue.turn_roots or (dialogue.links and has_replies):
                yield dialogue
            elif dialogue.links:
                cause = "only a spacy_sdp.TreeParser.v2 learns from links without trees"
                raise FormatError(f"{cause}, and the base has another model", path)
            else:
                n_skipped += 1
        if n_skipped:
            warn(f"{path}: left out {counted(n_skipped, self.unit)} with no tree and no links")

    def read_corpus(self, path: Path) -> list[Dialogue]:
        gold = (each for file in formats.gather(corpus_files(path)) for each in self.read(file))
        return list(adapt(gold, find_scheme(self.parser.scheme), str(path), reshape=True))

    def examples(self, items: Sequence[Dialogue]) -> list[Example]:
        names = self.nlp.pipe_names
        given = self._parse(items, disable=names[names.index(self.parser.name) :])
        references = (dialogue_to_doc(self.nlp, each) for each in items)
        return [Example(*pair) for pair in zip(given, references, strict=True)]

    def labels(self, examples: Iterable[Example]) -> Counter[str]:
        dialogues = [doc_to_dialogue(example.reference) for example in examples]
        found = Counter(arc.label for each in dialogues for arc in each.arcs)
        return found + Counter(
            link.label for each in dialogues for link in each.links if link.label
        )

    def rehearsal(self, docs: Iterable[Doc]) -> Iterator[Example]:
        for doc in self.nlp.pipe(docs, batch_size=_BATCH_SIZE):
            yield from self.examples([replace(doc_to_dialogue(doc), links=[])] if len(doc) else [])

    def reminders(self, examples: Sequence[Example]) -> list[Example]:
        """Gold of links alone would let the encoder forget its syntax."""
        linked = (doc_to_dialogue(e.reference) for e in examples if not has_tree(e.reference))
        return self.examples([_without_links(doc_to_dialogue(doc)) for doc in self._parse(linked)])

    def learners(self, examples: Sequence[Example]) -> list[Learner]:
        turns = (turn for each in examples for turn in doc_to_dialogue(each.reference).turns)
        has_edus = any(turn.edus for turn in turns)
        segmenters = (pipe for _, pipe in self.nlp.pipeline if isinstance(pipe, EduSegmenter))
        return [*(each for each in segmenters if has_edus and each.is_trainable), self.parser]

    def mark(self, examples: Sequence[Example]) -> Marks:
        gold = [doc_to_dialogue(example.reference) for example in examples]
        marks = []
        for right, doc in zip(gold, self._parse(gold), strict=True):
            labels = self.parser.discourse_labels
            scores = score_dialogues([right], [doc_to_dialogue(doc)], discourse_labels=labels)
            marks.append(
                {
                    "LAS": _counts(scores.inner, scores.inter),
                    "Inner LAS": _counts(scores.inner),
                    "Inter LAS": _counts(scores.inter),
                    "EDU F1": scores.edus,
                    "Link F1": scores.replies.links,
                    "Question-answer F1": scores.replies.pairs,
                }
            )
        return marks

    def _parse(self, dialogues: Iterable[Dialogue], disable: Iterable[str] = ()) -> Iterator[Doc]:
        plain = (dialogue_to_doc(self.nlp, each, annotated=False) for each in dialogues)
        return self.nlp.pipe(plain, batch_size=_BATCH_SIZE, disable=disable)


def _without_links(dialogue: Dialogue) -> Dialogue:
    roots = set(dialogue.turn_roots)
    return replace(dialogue, arcs=[arc for arc in dialogue.arcs if arc.dependent not in roots])


def _counts(*parts: Accuracy) -> Counts:
    """An accuracy is an F1 in which the system has as many arcs as the gold."""
    n_arcs = sum(part.gold for part in parts)
    return Counts(n_arcs, n_arcs, sum(part.labelled for part in parts))
