"""What a `GraphScorer` without a GNN or other additions computes, as programs for a CPU."""

from collections.abc import Callable
from functools import cache, partial
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy

from spacy_sdp.core import Indices
from spacy_sdp.graphs.parser.network import MAX_EDGES_PER_WORD, GraphScorer
from spacy_sdp.graphs.parser.word_classes import UNKNOWN
from spacy_sdp.ml.inference.biaffine import edge_parts, edge_table, label_logits
from spacy_sdp.ml.inference.layers import apply_together, bilstm_states
from spacy_sdp.ml.inference.onnx_format import FLOAT
from spacy_sdp.ml.inference.program import Graph, Program, Value
from spacy_sdp.ml.layers.losses import Floats
from spacy_sdp.ml.layers.lstm import BiLSTM
from spacy_sdp.ml.precision import is_mixed

_KNOWN_PARTS = {"edge_scorer", "label_scorer", "classifier"}


class ScorerPrograms(NamedTuple):
    of_words: Program  # from embedded sentences, their lengths and `buckets_for` those
    of_pairs: Program

    def label(self, scores: list[Floats], lengths: list[int], floor: float) -> tuple[Any, ...]:
        """From what `of_words` gave, the fields of `Candidates` after its lengths."""
        logits, tops, heads, dependents, classes = scores
        pairs, edges = _likely_pairs(logits, numpy.array(lengths), floor)
        (labels,) = self.of_pairs(heads[pairs[:, 0]], dependents[pairs[:, 1]])
        return pairs, edges, labels, tops[:, 0], classes.astype(int)


@cache
def scorer_compiler(n_classes: tuple[int, ...]) -> Callable[..., ScorerPrograms | None]:
    """For a network with so many classes of each kind."""
    return partial(_compile, n_classes)


def _compile(
    n_classes: tuple[int, ...], network: GraphScorer, lstm: BiLSTM
) -> ScorerPrograms | None:
    """The encoder's BiLSTM is in the same program, since a second call would wait for the GIL."""
    labeller = network.label_scorer
    is_plain = dict(network.named_children()).keys() <= _KNOWN_PARTS and labeller.bilinear.ndim == 2
    if not is_plain or is_mixed(network.root.device, network.mixed_precision):
        return None
    graph, pairs = Graph(), Graph()
    words, lengths, buckets = graph.input(), graph.input("int64"), graph.input("int64")
    scores = graph.each(partial(_score_sentence, network, lstm, n_classes, buckets), lengths, words)
    labels = label_logits(pairs, labeller, pairs.input(), pairs.input())
    return ScorerPrograms(graph.compile(*scores), pairs.compile(labels))


def _score_sentence(
    network: GraphScorer,
    lstm: BiLSTM,
    n_classes: tuple[int, ...],
    buckets: Value,
    graph: Graph,
    words: Value,
) -> list[Value]:
    """Logits of edges (flat) and tops, words as heads and as dependents of labels, and classes."""
    scorer, labeller = network.edge_scorer, network.label_scorer
    readers = [scorer.head, scorer.dependent, labeller.head, labeller.dependent, network.classifier]
    found = apply_together(graph, list(filter(None, readers)), bilstm_states(lstm, graph, words))
    tops, parts = edge_parts(graph, scorer, network.root, *found[:2], int8=True)
    edges = graph.op("Reshape", edge_table(graph, scorer, buckets, *parts), [-1])
    return [edges, tops, *found[2:4], _choose_classes(graph, found[-1], n_classes)]


def _choose_classes(graph: Graph, logits: Value, n_classes: tuple[int, ...]) -> Value:
    """As `WordClasses.choose`, in floats. The logits would be most of a program's output."""
    chosen = []
    for start, end in pairwise(accumulate(n_classes, initial=0)):
        own = (start, end) if start < end else (0, 1)
        best = graph.op("ArgMax", graph.op("Slice", logits, own[:1], own[1:], [1]), axis=1)
        chosen.append(best if start < end else graph.op("Add", best, UNKNOWN))
    return graph.op("Cast", graph.op("Concat", *chosen, axis=1), to=FLOAT)


def _likely_pairs(logits: Floats, lengths: Indices, floor: float) -> tuple[Indices, Floats]:
    """The pairs that the network would choose, and their logits."""
    with numpy.errstate(divide="ignore"):
        cells = numpy.flatnonzero(logits > float(numpy.log(floor) - numpy.log1p(-floor)))
    ends = (lengths**2).cumsum()
    owners = ends.searchsorted(cells, side="right")
    pairs = numpy.stack(divmod(cells - (ends - lengths**2)[owners], lengths[owners]), axis=1)
    pairs += (lengths.cumsum() - lengths)[owners, None]
    logits, is_kept = logits[cells], pairs[:, 0] != pairs[:, 1]
    limits = MAX_EDGES_PER_WORD * lengths
    for owner in numpy.flatnonzero(numpy.bincount(owners[is_kept], minlength=len(limits)) > limits):
        own = slice(*owners.searchsorted([owner, owner + 1]))
        is_kept[own] &= logits[own] >= numpy.sort(logits[own][is_kept[own]])[-limits[owner]]
    return pairs[is_kept], logits[is_kept]
