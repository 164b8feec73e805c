"""A parser learns raw text's graphs, as its tuned self and translators of other parses see them.

Meanwhile its encoder goes on serving the base's scorers, so that it keeps what it knew.
"""

from collections.abc import Callable, Iterator, Sequence
from math import log
from typing import Any, NamedTuple

import numpy
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model, Optimizer

from spacy_sdp.core import Indices
from spacy_sdp.graphs.parser.batch import GraphLogits, ParserInput, score_segments
from spacy_sdp.graphs.parser.component import SemanticParser
from spacy_sdp.graphs.parser.gold import gold_graph
from spacy_sdp.graphs.parser.loss import make_targets, soften, with_class_loss
from spacy_sdp.ml.encoders.encoding import Segment, Segmented
from spacy_sdp.ml.layers.batching import length_batches
from spacy_sdp.ml.segments import sentence_segments
from spacy_sdp.ml.shim import get_shim
from spacy_sdp.training.tuning.formalism.features import features
from spacy_sdp.training.tuning.formalism.reading import (
    Reading,
    calibrated_logits,
    read,
    scorers_over,
)
from spacy_sdp.training.tuning.formalism.soft_graphs import (
    MIN_LOGIT,
    SoftGraph,
    soft_gradients,
    soft_graph,
)
from spacy_sdp.training.tuning.formalism.syntax import EnglishSyntax
from spacy_sdp.training.tuning.formalism.translator import (
    Translator,
    endless_batches,
    train_translator,
)

_BATCH_WORDS = 600  # a translator holds vectors for all pairs of words
_GOLD_EVERY, _REPORT_EVERY = 5, 150  # steps
_BOLDNESS = log(3)  # a mean of logits misses more edges than it invents
_OLD_WEIGHT = 0.6  # of the base's graph in the loss, against the new one


class Lesson(NamedTuple):
    segment: Segment
    new: SoftGraph
    old: SoftGraph
    classes: Indices


class SelfTrainer:
    """`base` is a copy of the parser from before the gold. `train` changes its scorers too."""

    def __init__(
        self,
        parser: SemanticParser,
        base: SemanticParser,
        docs: Sequence[Doc],
        say: Callable[[str], object],
    ) -> None:
        self._parser, self._base, self._docs = parser, base, docs
        self._say = say
        self._syntax = EnglishSyntax() if parser.vocab.lang == "en" else None
        base.model.shims[:] = [get_shim(base.model).copy()]  # with an id of its own, to optimize by

    def lessons(self, gold: Sequence[Example], n_steps: int) -> list[Lesson]:
        """Train translators on the gold, each for `n_steps`, and label the text."""
        self._say("  Learning to translate the base's parses")
        translators = self._translators(gold, n_steps)
        self._say("  Labelling the text")
        parser, docs = self._parser, self._docs
        is_unique = numpy.isin(parser.labels, parser.cfg["unique_labels"])
        segments = sentence_segments(docs, parser.max_length)
        lessons = []
        for numbers in length_batches([len(each.words) for each in segments], _BATCH_WORDS):
            batch = [segments[number] for number in numbers]
            own_docs, renumbered = _alone(docs, batch)
            views = self._read(own_docs, renumbered)
            tuned = calibrated_logits(parser, own_docs, renumbered, 2 * MIN_LOGIT)
            scores = [
                translator(list(map(features, view)))[0]
                for translator, view in zip(translators, views, strict=True)
            ]
            for n, (segment, reading) in enumerate(zip(batch, views[0], strict=True)):
                others = [(edges[n].numpy(), labels[n].numpy()) for edges, labels in scores]
                graph = soft_graph(_mean(tuned[n], others), is_unique)
                lessons.append(Lesson(segment, graph, reading.graph, reading.best_classes))
        return lessons

    def train(
        self,
        lessons: Sequence[Lesson],
        gold: Iterator[list[Example]],
        optimizer: Optimizer,
        n_steps: int,
        size: int,
    ) -> None:
        """On batches of up to `size` words of the lessons, with one of gold now and then."""
        batches = endless_batches([len(each.segment.words) for each in lessons], size)
        for step in range(1, n_steps + 1):
            if (n_steps - step) % _GOLD_EVERY == 1:
                self._parser.update(next(gold))
            else:
                self._backprop([lessons[index] for index in next(batches)])
                get_shim(self._base.model).finish_update(optimizer)
            self._parser.finish_update(optimizer)
            optimizer.step_schedules()
            if step % _REPORT_EVERY == 0:
                self._say(f"  Step {step:,} of {n_steps:,}")

    def _translators(self, gold: Sequence[Example], n_steps: int) -> list[Translator]:
        parser = self._parser
        found = [
            (Segment(index, target.words), target)
            for index, example in enumerate(gold)
            if (graph := gold_graph(example, parser.graph_key))
            for target in make_targets(example, graph, parser.labels, parser.max_length)
        ]
        segments, targets = zip(*found, strict=True)
        return [
            train_translator(list(map(features, view)), targets, len(parser.labels), n_steps)
            for view in self._read([example.predicted for example in gold], segments)
        ]

    def _read(self, docs: Sequence[Doc], segments: Sequence[Segment]) -> list[list[Reading]]:
        """For each translator. The second reads the base's graphs too, if there is no syntax."""
        own = read(self._base, docs, segments)
        return [own, self._syntax.reread(own, docs, segments) if self._syntax else own]

    def _backprop(self, lessons: Sequence[Lesson]) -> None:
        segments, new, old, classes = zip(*lessons, strict=True)
        parser, inputs = self._parser, _alone(self._docs, segments)
        words, backprop_words = parser.model(Segmented(*inputs), True)

        def teach(model: Model, graphs: Sequence[SoftGraph], weight: float) -> None:
            X = ParserInput(*inputs, [graph.pairs for graph in graphs])
            scores, backprop = score_segments(scorers_over(words, model), X, is_train=True)
            gradients = soft_gradients(graphs, soften(scores, parser.temperature), weight)
            if parser.classes.size and model is parser.model:
                _, gradients = with_class_loss(parser.classes, classes, scores, gradients)
            backprop(gradients)

        teach(parser.model, new, parser.edge_weight)
        teach(self._base.model, old, _OLD_WEIGHT * parser.edge_weight)
        backprop_words(words.grad)


def _alone(docs: Sequence[Doc], segments: Sequence[Segment]) -> tuple[list[Doc], list[Segment]]:
    """Some segments with only their own Docs, since an encoder may read all that it is given."""
    renumbered = [Segment(index, each.words) for index, each in enumerate(segments)]
    return [docs[each.doc] for each in segments], renumbered


def _mean(tuned: GraphLogits, others: Sequence[tuple[numpy.ndarray, ...]]) -> GraphLogits:
    """`others` are a translator's padded edges and labels each."""
    nodes, count = slice(tuned.edges.shape[1]), 1 + len(others)
    edges: Any = tuned.edges[:1] + sum(edges[nodes, nodes] for edges, _ in others)
    labels: Any = tuned.labels + sum(labels[*tuned.pairs.T] for _, labels in others)
    return GraphLogits(edges / count + _BOLDNESS, labels / count, tuned.pairs)
