"""What a `ThreadedScorer` computes inside turns, as programs for a CPU."""

from functools import partial
from typing import NamedTuple

import numpy

from spacy_sdp.dialogues.parser.network import SIGNAL_SCALE, ThreadedScorer
from spacy_sdp.ml.inference.biaffine import edge_parts, edge_table, label_logits
from spacy_sdp.ml.inference.layers import apply
from spacy_sdp.ml.inference.program import Graph, Program, Value
from spacy_sdp.ml.layers.biaffine import EdgeScorer

_NEVER = numpy.float32(-1e9)


class TurnPrograms(NamedTuple):
    """of_words: from concatenated turns' states, signals and lengths, and the distances' buckets,
        to each turn's flattened (word, head node) log-probabilities, and each word's logit of
        starting an EDU, its vector as a label's head, and that as its dependent.
    of_pairs: from those two vectors to the labels' log-probabilities.
    """

    of_words: Program
    of_pairs: Program


def compile_scorer(scorer: ThreadedScorer) -> TurnPrograms:
    graph, labeller = Graph(), scorer.label_scorer
    words, signals = graph.input(), graph.input()
    lengths, buckets = graph.input("int64"), graph.input("int64")
    edges = scorer.edge_scorer
    heads, dependents = apply(graph, edges.head, words), apply(graph, edges.dependent, words)
    roots, parts = edge_parts(graph, edges, scorer.root, heads, dependents, int8=False)
    arcs = graph.each(partial(_arcs, edges, buckets), lengths, roots, *parts)
    neighbours = graph.op("Concat", graph.op("Pad", words, [1, 0, -1, 0]), words, axis=1)
    starts = apply(graph, scorer.boundary, neighbours)
    signalled = graph.op("Gemm", signals, scorer.signal.weight, words, alpha=SIGNAL_SCALE, transB=1)
    ends = (apply(graph, layer, signalled) for layer in (labeller.head, labeller.dependent))
    pairs = Graph()
    labels = pairs.op("LogSoftmax", label_logits(pairs, labeller, pairs.input(), pairs.input()))
    return TurnPrograms(graph.compile(arcs, starts, *ends), pairs.compile(labels))


def _arcs(scorer: EdgeScorer, buckets: Value, graph: Graph, roots: Value, *parts: Value) -> Value:
    logits = graph.op("Transpose", edge_table(graph, scorer, buckets, *parts))
    logits = graph.op("Add", logits, graph.op("Mul", graph.op("EyeLike", logits), _NEVER))
    scores = graph.op("LogSoftmax", graph.op("Concat", roots, logits, axis=1))
    return graph.op("Reshape", scores, [-1])
