"""What a parser makes of sentences, as the input of a translator."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy
from spacy.tokens import Doc, Token
from thinc.api import Model
from torch import Tensor

from spacy_sdp.core import Indices
from spacy_sdp.graphs.parser.batch import GraphLogits, ParserInput, score_segments
from spacy_sdp.graphs.parser.component import SemanticParser
from spacy_sdp.graphs.parser.loss import soften
from spacy_sdp.ml.encoders.encoding import Segment, Segmented
from spacy_sdp.ml.layers.losses import Floats, log_softmax, sigmoid
from spacy_sdp.ml.shim import get_shim
from spacy_sdp.training.tuning.formalism.soft_graphs import MIN_LOGIT, SoftGraph, soft_graph


class Reading(NamedTuple):
    words: Sequence[Token]
    states: Floats  # (words, width), from the encoder
    classes: Floats  # (words, classes): the chances of frames and tags
    best_classes: Indices  # (words, kinds)
    graph: SoftGraph
    is_tree: bool = False


def read(parser: SemanticParser, docs: Sequence[Doc], segments: Sequence[Segment]) -> list[Reading]:
    words, _ = parser.model(Segmented(docs, segments), False)
    states = words.float().split([len(each.words) for each in segments])
    no_rivals = numpy.zeros(len(parser.labels), bool)
    kinds = [each for each in parser.classes.columns if each.start < each.stop]
    readings = []
    scores = calibrated_logits(parser, docs, segments, MIN_LOGIT, words)
    for (doc, tokens), own, logits in zip(segments, states, scores, strict=True):
        classes = numpy.zeros_like(logits.classes)
        for columns in kinds:
            classes[:, columns] = numpy.exp(log_softmax(logits.classes[:, columns]))
        found, best = [docs[doc][i] for i in tokens.tolist()], parser.classes.choose(logits.classes)
        graph = soft_graph(logits, no_rivals)
        readings.append(Reading(found, own.numpy(force=True), classes, best, graph))
    return readings


def calibrated_logits(
    parser: SemanticParser,
    docs: Sequence[Doc],
    segments: Sequence[Segment],
    floor: float,
    words: Tensor | None = None,
) -> list[GraphLogits]:
    """With labels for the pairs whose logit is above `floor`. `words` saves encoding again."""
    threshold = float(sigmoid(numpy.array(floor * parser.temperature)))
    model = parser.model if words is None else scorers_over(words, parser.model)
    logits, _ = score_segments(model, ParserInput(docs, segments, threshold=threshold))
    return soften(logits, parser.temperature)


def scorers_over(words: Tensor, model: Model) -> Model:
    """A parser's scorers, over words that are encoded already. Their gradient stays in `words`."""

    def forward(_: Model, X: Segmented, is_train: bool) -> tuple[Tensor, Callable]:
        get_shim(model).set_mode(is_train)
        return words, lambda _: None

    return Model("scorers", forward, shims=model.shims, attrs=model.attrs)
