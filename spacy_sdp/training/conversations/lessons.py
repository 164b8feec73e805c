"""Training on batches that are prepared once, and drawn from several sources in set shares."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

import torch
from spacy.language import Language
from spacy.training import Example
from spacy.training.batchers import minibatch_by_words
from torch import Tensor

from spacy_sdp.dialogues import Dialogue, dialogue_to_doc
from spacy_sdp.dialogues.edus import read_edus, write_edus
from spacy_sdp.dialogues.parser.batch import Batch
from spacy_sdp.dialogues.parser.lesson import Lesson
from spacy_sdp.dialogues.segmenter.component import EduSegmenter
from spacy_sdp.dialogues.segmenter.model import build_punctuation_rule
from spacy_sdp.dialogues.turns import turn_words
from spacy_sdp.ml.encoders.encoding import Segmented
from spacy_sdp.ml.layers.batching import length_batches
from spacy_sdp.ml.parser_model import get_network
from spacy_sdp.ml.shim import get_shim
from spacy_sdp.training.conversations.pieces import stack
from spacy_sdp.training.distillation import fit

PARSER = "dialogue_parser"
_N_REPORTS = 10

Course = Sequence[tuple[float, Sequence[Any]]]  # each source's share of the steps, and its batches


def packs(sentences: Iterable[Dialogue], n_words: int) -> list[Dialogue]:
    """Distinct sentences of like length, as the turns of dialogues."""
    distinct = list({tuple(each.words): each for each in sentences}.values())
    batches = length_batches([len(each.words) for each in distinct], n_words)
    return [stack(distinct[index] for index in batch) for batch in batches]


def tree_lessons(nlp: Language, sentences: Iterable[Dialogue], n_words: int) -> list[Lesson]:
    """For the syntax and the EDUs inside sentences."""
    return [_lesson(nlp, [each], with_links=False) for each in packs(sentences, n_words)]


def segmenter_lessons(nlp: Language, sentences: Iterable[Dialogue], n_words: int) -> list[Example]:
    return [make_example(nlp, each) for each in packs(sentences, n_words)]


def dialogue_lessons(nlp: Language, dialogues: Iterable[Dialogue], n_turns: int) -> list[Lesson]:
    """For all that is annotated, links too."""
    batches = minibatch_by_words(dialogues, n_turns, get_length=lambda each: len(each.turns))
    lessons = (_lesson(nlp, batch, with_links=True) for batch in batches)
    return [lesson for lesson in lessons if lesson.has_links]


def _lesson(nlp: Language, dialogues: Sequence[Dialogue], *, with_links: bool) -> Lesson:
    """The signals are those of the gold's EDUs or, where it has none, of the punctuation rule's."""
    parser: Any = nlp.get_pipe(PARSER)
    examples = [make_example(nlp, dialogue) for dialogue in dialogues]
    docs = [example.predicted for example in examples]
    if any(dialogue.turn_roots or dialogue.arcs for dialogue in dialogues):
        rule = EduSegmenter(nlp.vocab, build_punctuation_rule())
        for doc, example in zip(docs, examples, strict=True):
            turns = turn_words(doc)
            write_edus(doc, turns, read_edus(example.reference, turns))
            nlp.get_pipe("signal_detector")(rule(doc))
    elif nlp.has_pipe("senter"):
        senter: Any = nlp.get_pipe("senter")
        docs = list(senter.pipe(docs))
    batch = Batch.of(docs, parser.max_length, parser.unit)
    signal_names = parser.cfg["discourse_labels"]
    return Lesson.of(examples, batch, parser.model, parser.labels, signal_names, with_links)


def make_example(nlp: Language, dialogue: Dialogue) -> Example:
    return Example(dialogue_to_doc(nlp, dialogue, annotated=False), dialogue_to_doc(nlp, dialogue))


@dataclass
class Encoded:
    """A lesson in links for a parser whose encoder no longer changes."""

    lesson: Lesson
    words: Tensor
    roots: list[int]

    @classmethod
    @torch.no_grad()
    def of(cls, nlp: Language, lesson: Lesson) -> "Encoded":
        parser: Any = nlp.get_pipe(PARSER)
        model, batch = parser.model, lesson.batch
        words = model.predict(Segmented(batch.docs, batch.segments))
        _, roots = lesson.loss_in_turns(get_network(model), words)
        return cls(replace(lesson, batch=replace(batch, docs=[])), words.half(), roots)

    def backprop(self, model: Any) -> float:
        get_shim(model).set_mode(is_train=True)
        loss = self.lesson.loss_of_links(get_network(model), self.words.float(), self.roots)
        (loss := loss / len(self.roots)).backward()
        return loss.item()


def encoded_lessons(nlp: Language, dialogues: Iterable[Dialogue], n_turns: int) -> list[Encoded]:
    return [Encoded.of(nlp, lesson) for lesson in dialogue_lessons(nlp, dialogues, n_turns)]


def train_parser(nlp: Language, course: Course, n_steps: int, learn_rate: float) -> None:
    parser: Any = nlp.get_pipe(PARSER)
    _train(parser, (each.backprop(parser.model) for each in draw(course)), n_steps, learn_rate)


def train_labels(nlp: Language, course: Course, n_steps: int, learn_rate: float) -> None:
    """Only the label scorer and its signals learn. The course's batches are Encoded."""
    parser: Any = nlp.get_pipe(PARSER)
    network = get_network(parser.model).requires_grad_(False).train()
    for part in (network.label_scorer, network.signal):
        part.requires_grad_(True)

    def backprop(each: Encoded) -> float:
        loss, _ = each.lesson.loss_in_turns(network, each.words.float())
        (loss := loss / len(each.words)).backward()
        return loss.item()

    _train(parser, map(backprop, draw(course)), n_steps, learn_rate)
    network.requires_grad_(True)


def train_segmenter(nlp: Language, course: Course, n_steps: int, learn_rate: float) -> None:
    """The course's batches are Examples."""
    segmenter: Any = nlp.get_pipe("edu_segmenter")
    losses = (segmenter.update([example])[segmenter.name] for example in draw(course))
    _train(segmenter, losses, n_steps, learn_rate)


def _train(component: Any, losses: Iterable[float], n_steps: int, learn_rate: float) -> None:
    """Each loss is that of a backward pass, which is made as it is asked for."""
    recent: list[float] = []
    for step in fit(component, map(recent.append, losses), n_steps, learn_rate):
        if step % max(1, n_steps // _N_REPORTS) == 0:
            print(f"{component.name}, step {step:,}: loss {fmean(recent):.3f}", flush=True)
            recent.clear()


def draw(course: Course) -> Iterator[Any]:
    """Endless batches. Each source goes through all of its own before it repeats one."""
    shares, sources = zip(*((share, _epochs(own)) for share, own in course if own), strict=True)
    while True:
        yield next(random.choices(sources, shares)[0])


def _epochs(batches: Sequence[Any]) -> Iterator[Any]:
    while True:
        yield from random.sample(batches, len(batches))
