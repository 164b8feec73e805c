"""What a `GraphScorer` without a GNN or other additions computes, as programs for a CPU."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import accumulate, pairwise
from math import inf, log, log1p
from typing import Any, NamedTuple

import numpy
from torch import nn

from spacy_sdp.core import Indices
from spacy_sdp.graphs.parser.network import MAX_EDGES_PER_WORD, GraphScorer
from spacy_sdp.graphs.parser.word_classes import UNKNOWN
from spacy_sdp.ml.inference.biaffine import edge_logits, label_logits, root_logits
from spacy_sdp.ml.inference.groups import Group, SequenceGraph, SequenceProgram
from spacy_sdp.ml.inference.layers import apply
from spacy_sdp.ml.inference.lstm import bilstm, state_limit
from spacy_sdp.ml.inference.onnx_format import FLOAT
from spacy_sdp.ml.inference.program import Graph, Program, Value
from spacy_sdp.ml.inference.rounding import Rounded, output_limit, round_rows, scale_for
from spacy_sdp.ml.layers.biaffine import LabelScorer
from spacy_sdp.ml.layers.losses import Floats
from spacy_sdp.ml.layers.lstm import BiLSTM
from spacy_sdp.ml.precision import is_mixed

_KNOWN_PARTS = {"edge_scorer", "label_scorer", "classifier"}
_BLOCK_PAIRS = 256  # whose features fit a CPU's cache
_TOP, _CLASSES, _EDGES = 0, slice(1, 3), slice(3, None)  # the columns of a word's scores


class ScorerPrograms(NamedTuple):
    """Words are scored first, and then the likely pairs are labelled.

    of_words: from embedded sentences, their lengths and `buckets_for` those, to the words'
        rounded states and their scores.
    of_pairs: from the states of heads and of dependents, to the labels' logits.
    """

    of_words: SequenceProgram
    of_pairs: Program

    def label(self, outputs: list[Any], lengths: list[int], floor: float) -> tuple[Any, ...]:
        """From what `of_words` gave, the fields of `Candidates` after its lengths."""
        states, scores = outputs
        pairs, edges = _likely_pairs(scores[:, _EDGES], lengths, floor)
        starts = range(0, len(pairs) or 1, _BLOCK_PAIRS)
        blocks = (states.take(pairs[start : start + _BLOCK_PAIRS].T, 0) for start in starts)
        labels = numpy.concatenate([self.of_pairs(*block)[0] for block in blocks])
        return pairs, edges, labels, scores[:, _TOP], scores[:, _CLASSES].astype(int)


@cache
def scorer_compiler(n_classes: tuple[int, ...]) -> Callable[..., ScorerPrograms | None]:
    """For a network with so many frames and tags."""
    return partial(_compile, n_classes)


def _compile(
    n_classes: tuple[int, ...], network: GraphScorer, lstm: BiLSTM, projection: nn.Module
) -> ScorerPrograms | None:
    labeller = network.label_scorer
    is_plain = dict(network.named_children()).keys() <= _KNOWN_PARTS and labeller.bilinear.ndim == 2
    if not is_plain or is_mixed(network.root.device, network.mixed_precision):
        return None
    input_limit, limit = output_limit(projection), state_limit(lstm, lstm.norms[-1])
    graph = SequenceGraph(alone=not input_limit)
    buckets = graph.input("int64")

    def score(group: Group) -> list[Value]:
        states = round_rows(group.graph, bilstm(group, lstm, input_limit), limit)
        return [states.rows, _score_words(group, network, states, n_classes, buckets)]

    of_words = graph.compile(*graph.by_groups(score, types=["uint8", "float32"]))
    return ScorerPrograms(of_words, _compile_labeller(labeller, limit))


def _compile_labeller(labeller: LabelScorer, limit: float) -> Program:
    graph = Graph()
    heads, dependents = (
        apply(graph, layer, Rounded(graph.input("uint8"), scale_for(limit)))
        for layer in (labeller.head, labeller.dependent)
    )
    return graph.compile(label_logits(graph, labeller, heads, dependents))


def _score_words(
    group: Group, network: GraphScorer, states: Rounded, n_classes: tuple[int, ...], buckets: Value
) -> Value:
    """One table, since each output of a loop has a fixed cost."""
    graph, scorer = group.graph, network.edge_scorer
    heads, dependents = (apply(graph, each, states) for each in (scorer.head, scorer.dependent))
    tops = root_logits(graph, scorer, network.root, dependents)
    # Without a classifier, no column is read, so any table with the right rows will do.
    logits = apply(graph, network.classifier, states) if network.classifier else tops
    edges = edge_logits(group, scorer, buckets, heads, dependents, by="head")
    return graph.op("Concat", tops, *_choose_classes(graph, logits, n_classes), edges, axis=1)


def _choose_classes(graph: Graph, logits: Value, n_classes: tuple[int, ...]) -> Iterator[Value]:
    """As `WordClasses.choose`, in floats."""
    for start, end in pairwise(accumulate(n_classes, initial=0)):
        own = graph.op("Slice", logits, [start], [end], [1])
        if start == end:  # no columns, so add one
            yield graph.op("Pad", own, [0, 0, 0, 1], numpy.float32(UNKNOWN))
        else:  # TopK is faster than ArgMax
            yield graph.op("Cast", graph.ops(2, "TopK", own, [1])[1], to=FLOAT)


def _likely_pairs(logits: Floats, lengths: list[int], floor: float) -> tuple[Indices, Floats]:
    """The pairs that the network would choose, and their logits."""
    least = log(floor) - log1p(-floor) if 0 < floor < 1 else (floor - 0.5) * inf
    is_likely, starts = logits > least, [*accumulate(lengths, initial=0)]
    for start, end in pairwise(starts):
        if numpy.count_nonzero(is_likely[start:end]) > (n := MAX_EDGES_PER_WORD * (end - start)):
            is_likely[start:end] = logits[start:end] >= numpy.sort(logits[start:end], None)[-n]
    heads, places = divmod(is_likely.ravel().nonzero()[0], logits.shape[1])
    dependents = places + numpy.array(starts[:-1]).repeat(lengths)[heads]
    return numpy.array([heads, dependents]).T, logits[heads, places]
