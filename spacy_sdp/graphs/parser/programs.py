"""What a `GraphScorer` without a GNN or other additions computes, as programs for a CPU."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import accumulate, compress, count, pairwise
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
from spacy_sdp.ml.inference.rounding import Rounded, output_limit, round_rows
from spacy_sdp.ml.layers.losses import Floats
from spacy_sdp.ml.layers.lstm import BiLSTM
from spacy_sdp.ml.precision import is_mixed

_KNOWN_PARTS = {"edge_scorer", "label_scorer", "classifier"}


class ScorerPrograms(NamedTuple):
    of_words: SequenceProgram  # from embedded sentences, their lengths and `buckets_for` those
    of_pairs: Program
    n_classes: tuple[int, ...]

    def label(self, scores: list[Floats], lengths: list[int], floor: float) -> tuple[Any, ...]:
        """From what `of_words` gave, the fields of `Candidates` after its lengths."""
        logits, tops, heads, dependents, *chosen = scores
        pairs, edges = _likely_pairs(logits, numpy.array(lengths), floor)
        (labels,) = self.of_pairs(heads.take(pairs[:, 0], 0), dependents.take(pairs[:, 1], 0))
        classes = numpy.full((len(tops), len(self.n_classes)), UNKNOWN)
        for kind, own in zip(compress(count(), self.n_classes), chosen, strict=True):
            classes[:, kind] = own[:, 0]
        return pairs, edges, labels, tops[:, 0], classes


@cache
def scorer_compiler(n_classes: tuple[int, ...]) -> Callable[..., ScorerPrograms | None]:
    """For a network with so many classes of each kind."""
    return partial(_compile, n_classes)


def _compile(
    n_classes: tuple[int, ...], network: GraphScorer, lstm: BiLSTM, projection: nn.Module
) -> ScorerPrograms | None:
    labeller = network.label_scorer
    is_plain = dict(network.named_children()).keys() <= _KNOWN_PARTS and labeller.bilinear.ndim == 2
    if not is_plain or is_mixed(network.root.device, network.mixed_precision):
        return None
    limit = output_limit(projection)
    graph, pairs = SequenceGraph(alone=not limit), Graph()
    score = partial(_score, network, lstm, limit, n_classes, graph.input("int64"))
    scores = graph.by_groups(score)
    labels = label_logits(pairs, labeller, pairs.input(), pairs.input())
    return ScorerPrograms(graph.compile(*scores), pairs.compile(labels), n_classes)


def _score(
    network: GraphScorer,
    lstm: BiLSTM,
    limit: float | None,
    n_classes: tuple[int, ...],
    buckets: Value,
    group: Group,
) -> list[Value]:
    """Logits of edges and tops, words as heads and as dependents of labels, and classes."""
    graph, scorer, labeller = group.graph, network.edge_scorer, network.label_scorer
    states = round_rows(graph, bilstm(group, lstm, limit), state_limit(lstm, lstm.norms[-1]))
    heads, dependents = (apply(graph, each, states) for each in (scorer.head, scorer.dependent))
    return [
        edge_logits(group, scorer, buckets, heads, dependents, by="head"),
        root_logits(graph, scorer, network.root, dependents),
        *(apply(graph, each, states) for each in (labeller.head, labeller.dependent)),
        *_choose_classes(graph, network.classifier, states, n_classes),
    ]


def _choose_classes(
    graph: Graph, classifier: Any, states: Rounded, n_classes: tuple[int, ...]
) -> Iterator[Value]:
    """As `WordClasses.choose`, in floats, for the kinds that have classes."""
    logits = apply(graph, classifier, states) if classifier else ""
    for start, end in pairwise(accumulate(filter(None, n_classes), initial=0)):
        own = graph.op("Slice", logits, [start], [end], [1])
        yield graph.op("Cast", graph.ops(2, "TopK", own, [1])[1], to=FLOAT)  # faster than ArgMax


def _likely_pairs(logits: Floats, lengths: Indices, floor: float) -> tuple[Indices, Floats]:
    """The pairs that the network would choose, and their logits."""
    least = log(floor) - log1p(-floor) if 0 < floor < 1 else (floor - 0.5) * inf
    (cells,) = (logits.ravel() > least).nonzero()
    (heads, places), ends = divmod(cells, logits.shape[1]), lengths.cumsum()
    owners, logits = ends.searchsorted(heads, side="right"), logits.take(cells)
    pairs = numpy.array([heads, places + (ends - lengths)[owners]]).T
    limits, is_kept = MAX_EDGES_PER_WORD * lengths, numpy.ones(len(cells), bool)
    for owner in (numpy.bincount(owners, minlength=len(limits)) > limits).nonzero()[0]:
        own = slice(*owners.searchsorted([owner, owner + 1]))
        is_kept[own] = logits[own] >= numpy.sort(logits[own])[-limits[owner]]
    return pairs[is_kept], logits[is_kept]
