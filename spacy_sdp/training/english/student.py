"""en_dm's last stage: it learns from en_dm_trf, on gold sentences and on raw ones."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import fix_random_seed

from spacy_sdp.files import corpus_files
from spacy_sdp.graphs import Sentence, formats, to_doc, to_sentences
from spacy_sdp.graphs.parser.batch import score_segments
from spacy_sdp.graphs.parser.component import SemanticParser
from spacy_sdp.graphs.parser.loss import with_class_loss
from spacy_sdp.graphs.parser.word_classes import ANNOTATIONS, ClassCounter, WordClasses
from spacy_sdp.ml.layers.batching import length_batches
from spacy_sdp.ml.transformer_tensor import restore_tensor
from spacy_sdp.training import distillation
from spacy_sdp.training.english import lessons as teaching
from spacy_sdp.training.english.constructions import rewrite
from spacy_sdp.training.english.lemmas import mend_lemmas
from spacy_sdp.training.english.lessons import Lesson
from spacy_sdp.training.english.relatives import object_relatives
from spacy_sdp.training.english.teacher import training_docs
from spacy_sdp.training.inheriting import inherit, untrained_like

_DROPOUT = 0.08  # there is far more text than the network can learn by heart
_CHANGES: dict[str, Any] = {
    "annotations": list(ANNOTATIONS),
    "model.class_width": 72,
    "model.mixed_precision": True,
    "model.tok2vec.embed.rows": [28_000, 4_000, 400],
    **{f"model.{layer}dropout": _DROPOUT for layer in ("", "tok2vec.embed.", "tok2vec.encode.")},
}
_BATCH_WORDS = 1500
_LEARN_RATE = 0.002
_RESPELT_SHARE = 0.15
_GOLD_WEIGHT = 1.5
_MAX_WORDS = 100


class Course(NamedTuple):
    lessons: list[Lesson]
    weights: list[float]  # how often an epoch has each
    classes: WordClasses


def teach(
    teacher: Language, start: Language, corpus: Path, raw: Path, output: Path, n_steps: int
) -> None:
    """Train a copy of `start`'s parser, and save it when it is best on the corpus's `dev.spacy`."""
    parser = distillation.parser_of(teacher)
    course = make_course(parser, corpus_files(raw))
    add_graphs(course, parser, training_docs(start, corpus), _GOLD_WEIGHT)
    learn(grown(start, parser, course), course, corpus / "dev.spacy", output, n_steps)


def make_course(teacher: SemanticParser, shards: Sequence[Path]) -> Course:
    """The shards hold sentences with the tags, trees and states that the teacher reads."""
    counter = ClassCounter(["tag", "lemma"])
    for doc in (doc for shard in shards for doc in _read(teacher, shard)):
        counter.observe(mend_lemmas(doc), None)
    course = Course([], [], replace(counter.classes(), frames=teacher.classes.frames))
    sources: list[Sentence] = []
    for docs in (_read(teacher, shard) for shard in shards):
        course.lessons.extend(teaching.from_teacher(teacher, docs, course.classes))
        course.weights.extend(map(_weigh, docs))
        sources += (sentence for doc in teacher.pipe(docs) for sentence in to_sentences(doc))
    copies = chain(rewrite(sources, Random(0)), object_relatives(sources, Random(0)))
    add_graphs(course, teacher, (to_doc(teacher.vocab, [sentence]) for sentence in copies), 1)
    return course


def add_graphs(course: Course, teacher: SemanticParser, docs: Iterable[Doc], weight: float) -> None:
    for doc in docs:
        if len(doc) <= _MAX_WORDS and (lesson := teaching.from_graph(doc, teacher, course.classes)):
            course.lessons.append(lesson)
            course.weights.append(weight)


def grown(start: Language, teacher: SemanticParser, course: Course) -> Language:
    """The student, with the teacher's labels, and with rows for more of the commonest words."""
    fix_random_seed(0)
    student = untrained_like(start, _CHANGES)
    old, new = distillation.parser_of(start), distillation.parser_of(student)
    learned = {name: teacher.cfg[name] for name in ("labels", "unique_labels")}
    new.cfg = old.cfg | new.cfg | learned
    new.set_classes(course.classes)
    inherit(old, new)
    forms = Counter(form for lesson in _epoch(course, Random(0)) for form in lesson.forms)
    embed, doc = new.model.get_ref("tok2vec").get_ref("embed"), Doc(student.vocab, list(forms))
    for attr in embed.attrs["columns"]:
        counts: Counter[int] = Counter()
        for value, count in zip(doc.to_array(attr).tolist(), forms.values(), strict=True):
            counts[value] += count
        ranked = dict.fromkeys([*embed.attrs[attr].rows, *dict(counts.most_common())])
        embed.attrs[attr].assign(list(ranked)[: embed.attrs[attr].n_rows - 1])
    return student


def learn(student: Language, course: Course, dev: Path, output: Path, n_steps: int) -> None:
    parser = distillation.parser_of(student)

    def backprop(batch: list[Lesson]) -> None:
        inputs = teaching.to_input(student.vocab, batch)
        scores, finish = score_segments(parser.model, inputs, is_train=True)
        gold = [lesson.classes for lesson in batch]
        finish(with_class_loss(course.classes, gold, scores, teaching.gradients(batch, scores))[1])

    steps = distillation.fit(parser, map(backprop, _batches(course)), n_steps, _LEARN_RATE)
    distillation.save_best(student, steps, n_steps, dev, output)


def _read(teacher: SemanticParser, shard: Path) -> list[Doc]:
    return [restore_tensor(doc, doc) for doc in formats.read_docs(shard, teacher.vocab)]


def _weigh(doc: Doc) -> float:
    """More for what a parser that has learned mostly from news gets wrong."""
    relations = {token.dep_ for token in doc}
    is_order = any(token.dep_ == "ROOT" and token.tag_ == "VB" for token in doc)
    is_rare = is_order or "?" in doc.text or "dative" in relations
    return 0.7 + 0.6 * is_rare + 0.2 * len(relations & {"relcl", "conj", "appos"})


def _epoch(course: Course, rng: Random) -> list[Lesson]:
    weighted = zip(course.lessons, course.weights, strict=True)
    chosen = (each for each, weight in weighted for _ in range(int(weight + rng.random())))
    return [teaching.respelt(e, rng) if rng.random() < _RESPELT_SHARE else e for e in chosen]


def _batches(course: Course) -> Iterator[list[Lesson]]:
    rng = Random(0)
    while True:
        rng.shuffle(lessons := _epoch(course, rng))
        batches: list[Any] = list(length_batches([len(e.forms) for e in lessons], _BATCH_WORDS))
        rng.shuffle(batches)
        yield from ([lessons[index] for index in batch] for batch in batches)
