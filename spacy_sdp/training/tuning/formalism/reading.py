"""What a parser makes of sentences, as the input of a translator."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy
from spacy.attrs import LOWER
from spacy.tokens import Doc

from spacy_sdp.core import Indices
from spacy_sdp.graphs.parser.batch import GraphLogits, ParserInput, score_segments
from spacy_sdp.graphs.parser.component import SemanticParser
from spacy_sdp.graphs.parser.loss import soften
from spacy_sdp.ml.encoders.encoding import Segment, Segmented
from spacy_sdp.ml.layers.losses import Floats, log_softmax, sigmoid
from spacy_sdp.training.tuning.formalism.soft_graphs import MIN_LOGIT, SoftGraph, soft_graph


class Reading(NamedTuple):
    forms: Any  # (words,): the hash of each in lower case
    states: Floats  # (words, width), from the encoder
    classes: Floats  # (words, classes): the chances of frames and tags
    best_classes: Indices  # (words, kinds)
    graph: SoftGraph


def read(parser: SemanticParser, docs: Sequence[Doc], segments: Sequence[Segment]) -> list[Reading]:
    words, _ = parser.model(Segmented(docs, segments), False)
    states = words.float().split([len(each.words) for each in segments])
    no_rivals = numpy.zeros(len(parser.labels), bool)
    kinds = [each for each in parser.classes.columns if each.start < each.stop]
    readings = []
    for (doc, tokens), own, logits in zip(
        segments, states, calibrated_logits(parser, docs, segments, MIN_LOGIT), strict=True
    ):
        classes = numpy.zeros_like(logits.classes)
        for columns in kinds:
            classes[:, columns] = numpy.exp(log_softmax(logits.classes[:, columns]))
        forms, best = docs[doc].to_array(LOWER)[tokens], parser.classes.choose(logits.classes)
        graph = soft_graph(logits, no_rivals)
        readings.append(Reading(forms, own.numpy(force=True), classes, best, graph))
    return readings


def calibrated_logits(
    parser: SemanticParser, docs: Sequence[Doc], segments: Sequence[Segment], floor: float
) -> list[GraphLogits]:
    """With labels for the pairs whose logit is above `floor`."""
    threshold = float(sigmoid(numpy.array(floor * parser.temperature)))
    logits, _ = score_segments(parser.model, ParserInput(docs, segments, threshold=threshold))
    return soften(logits, parser.temperature)
