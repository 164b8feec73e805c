"""What a `ThreadedScorer` computes inside turns, as programs for a CPU."""

from functools import partial
from typing import NamedTuple

from torch import nn

from spacy_sdp.dialogues.parser.network import SIGNAL_SCALE, ThreadedScorer
from spacy_sdp.ml.inference.biaffine import edge_logits, label_logits, root_logits
from spacy_sdp.ml.inference.groups import Group, SequenceGraph
from spacy_sdp.ml.inference.layers import apply
from spacy_sdp.ml.inference.lstm import bilstm
from spacy_sdp.ml.inference.program import Graph, Program, Value
from spacy_sdp.ml.inference.rounding import output_limit
from spacy_sdp.ml.layers.lstm import BiLSTM


class TurnPrograms(NamedTuple):
    """of_words: from embedded turns, their lengths, their signals and `buckets_for` them, to each
        word's state, its log-probabilities of head nodes, its logit of starting an EDU, its vector
        as a label's head, and that as its dependent.
    of_pairs: from those two vectors to the labels' log-probabilities.
    """

    of_words: Program
    of_pairs: Program


def compile_scorer(scorer: ThreadedScorer, lstm: BiLSTM, projection: nn.Module) -> TurnPrograms:
    graph, labeller, limit = SequenceGraph(), scorer.label_scorer, output_limit(projection)
    signals, buckets = graph.input(), graph.input("int64")
    words, arcs = graph.by_groups(partial(_score, scorer, lstm, limit, buckets), alone=not limit)
    neighbours = graph.op("Concat", graph.op("Pad", words, [1, 0, -1, 0]), words, axis=1)
    starts = apply(graph, scorer.boundary, neighbours)
    signalled = graph.op("Gemm", signals, scorer.signal.weight, words, alpha=SIGNAL_SCALE, transB=1)
    ends = (apply(graph, layer, signalled) for layer in (labeller.head, labeller.dependent))
    pairs = Graph()
    labels = pairs.op("LogSoftmax", label_logits(pairs, labeller, pairs.input(), pairs.input()))
    return TurnPrograms(graph.compile(words, arcs, starts, *ends), pairs.compile(labels))


def _score(
    scorer: ThreadedScorer, lstm: BiLSTM, limit: float | None, buckets: Value, group: Group
) -> list[Value]:
    graph, edges, words = group.graph, scorer.edge_scorer, bilstm(group, lstm, limit)
    heads, dependents = apply(graph, edges.head, words), apply(graph, edges.dependent, words)
    roots = root_logits(graph, edges, scorer.root, dependents)
    logits = edge_logits(group, edges, buckets, heads, dependents, by="dependent")
    return [words, graph.op("LogSoftmax", graph.op("Concat", roots, logits, axis=1))]
