"""What a student learns from: sentences with a teacher's chance for each edge and label."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import Any, NamedTuple

import numpy
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from spacy_sdp.core import Indices
from spacy_sdp.graphs.parser.batch import GraphLogits, ParserInput, score_segments
from spacy_sdp.graphs.parser.component import SemanticParser
from spacy_sdp.graphs.parser.loss import Target, gold_graph, make_targets
from spacy_sdp.graphs.parser.word_classes import WordClasses
from spacy_sdp.ml.encoders.clean_text import plain_form
from spacy_sdp.ml.encoders.encoding import Segment
from spacy_sdp.ml.layers.losses import Floats, log_softmax, sigmoid
from spacy_sdp.training.english.spellings import respell

# It softens only the student. With a soft teacher beside hard gold graphs, the student would be
# unsure in some genres and too sure in others, which no one temperature can calibrate.
TEMPERATURE = 2.0
_MIN_CHANCE = 0.02  # a less likely pair teaches no label


class Lesson(NamedTuple):
    """Node 0 is the root and word i is node i + 1."""

    forms: list[str]
    edges: Any  # (head node, dependent node): chances, in half precision
    pairs: Indices  # (pairs, 2): head word, dependent word
    labels: Any  # (pairs, labels): chances, in half precision
    classes: Indices  # (words, kinds)


def from_teacher(
    teacher: SemanticParser, docs: Sequence[Doc], classes: WordClasses
) -> Iterator[Lesson]:
    """A lesson for each sentence, which has what the teacher reads."""
    segments = [Segment(index, numpy.arange(len(doc))) for index, doc in enumerate(docs)]
    found, _ = score_segments(teacher.model, ParserInput(docs, segments, threshold=_MIN_CHANCE))
    for doc, logits in zip(docs, found, strict=True):
        edges = sigmoid(logits.edges[0])
        labels = numpy.exp(log_softmax(logits.labels))
        numbers = classes.number(doc, None)
        numbers[:, 0] = teacher.classes.choose(logits.classes)[:, 0]
        yield _lesson(doc, edges, logits.pairs, labels, numbers)


def from_graph(doc: Doc, teacher: SemanticParser, classes: WordClasses) -> Lesson | None:
    """The Doc's own graph as a lesson, in the teacher's labels."""
    example = Example(doc, doc)
    if not (graph := gold_graph(example, teacher.graph_key)):
        return None
    target: Target = next(make_targets(example, graph, teacher.labels, len(doc) + 1, classes))
    labels = numpy.eye(len(teacher.labels))[target.labels]
    return _lesson(doc, target.present, target.pairs, labels, target.classes)


def respelt(lesson: Lesson, rng: Random) -> Lesson:
    likely = lesson.edges > 0.5
    kept, forms = respell(lesson.forms, (likely.any(0) | likely.any(1))[1:].tolist(), rng)
    nodes, places = [0, *(word + 1 for word in kept)], numpy.full(len(lesson.forms), -1)
    places[kept] = range(len(kept))
    pairs = places[lesson.pairs]
    stays = (pairs >= 0).all(1)
    edges = lesson.edges[numpy.ix_(nodes, nodes)]
    return Lesson(forms, edges, pairs[stays], lesson.labels[stays], lesson.classes[kept])


def to_input(vocab: Vocab, lessons: Sequence[Lesson]) -> ParserInput:
    docs = [Doc(vocab, words=each.forms, spaces=[False] * len(each.forms)) for each in lessons]
    segments = [Segment(index, numpy.arange(len(doc))) for index, doc in enumerate(docs)]
    return ParserInput(docs, segments, [each.pairs for each in lessons])


def gradients(lessons: Sequence[Lesson], scores: Iterable[GraphLogits]) -> list[GraphLogits]:
    """Those of the cross-entropy with the lessons. A pair's label counts as much as its edge."""
    scale = 1 / sum(len(lesson.forms) for lesson in lessons)
    found = []
    for lesson, logits in zip(lessons, scores, strict=True):
        chances = lesson.edges.astype("float32")
        d_edges = sigmoid(logits.edges / TEMPERATURE) - chances
        d_edges[:, :, 0] = 0
        numpy.fill_diagonal(d_edges[0], 0)
        d_labels: Floats = numpy.exp(log_softmax(logits.labels / TEMPERATURE)) - lesson.labels
        d_labels *= chances[1:, 1:][*lesson.pairs.T][:, None]
        found.append(GraphLogits(scale * d_edges, scale * d_labels, lesson.pairs))
    return found


def _lesson(doc: Doc, edges: Any, pairs: Indices, labels: Any, classes: Any) -> Lesson:
    edges = edges.astype("float16")
    edges[:, 0] = 0
    numpy.fill_diagonal(edges, 0)
    forms = [plain_form(token.text) for token in doc]
    return Lesson(forms, edges, pairs.copy(), labels.astype("float16"), classes)
