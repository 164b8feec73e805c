"""What a `ThreadedScorer` computes inside turns, as programs for a CPU."""

from functools import partial
from typing import Any, NamedTuple

from torch import nn

from spacy_sdp.dialogues.parser.network import SIGNAL_SCALE, ThreadedScorer
from spacy_sdp.ml.inference.biaffine import edge_logits, label_logits, root_logits
from spacy_sdp.ml.inference.groups import Group, SequenceGraph, SequenceProgram
from spacy_sdp.ml.inference.layers import UnknownLayer, apply
from spacy_sdp.ml.inference.lstm import bilstm
from spacy_sdp.ml.inference.program import Graph, Program, Value
from spacy_sdp.ml.inference.rounding import output_limit
from spacy_sdp.ml.layers.biaffine import LabelScorer
from spacy_sdp.ml.layers.lstm import BiLSTM


class TurnPrograms(NamedTuple):
    """of_words: from embedded turns, their lengths, each word's signals, its node in its turn and
        `buckets_for` the turns, to the fields of `WordScores`.
    of_pairs: from the `heads` and `dependents` of those, to the labels' log-probabilities.
    """

    of_words: SequenceProgram
    of_pairs: Program


class WordScores(NamedTuple):
    """Each has a row for every word."""

    states: Any
    arcs: Any  # log-probabilities of head nodes
    starts: Any  # the logit of starting an EDU
    heads: Any  # the word as a label's head
    dependents: Any
    steps: Any  # to its likeliest head
    labels: Any  # log-probabilities, for that head


def compile_scorer(scorer: ThreadedScorer, lstm: BiLSTM, projection: nn.Module) -> TurnPrograms:
    limit, labeller = output_limit(projection), scorer.label_scorer
    graph, pairs = SequenceGraph(alone=not limit), Graph()
    signals, nodes, buckets = graph.input(), graph.input("int64"), graph.input("int64")
    words, arcs = graph.by_groups(partial(_score, scorer, lstm, limit, buckets))
    starts = _starts(graph, scorer.boundary, words)
    signalled = graph.op("Gemm", signals, scorer.signal.weight, words, alpha=SIGNAL_SCALE, transB=1)
    heads, dependents = (apply(graph, m, signalled) for m in (labeller.head, labeller.dependent))
    steps = graph.op("Sub", graph.op("ArgMax", arcs, axis=1, keepdims=0), nodes)
    rows = graph.op("Add", graph.op("Range", 0, graph.op("Size", nodes), 1), steps)
    labels = _labels(graph, labeller, graph.op("Gather", heads, rows), dependents)
    return TurnPrograms(
        graph.compile(*WordScores(words, arcs, starts, heads, dependents, steps, labels)),
        pairs.compile(_labels(pairs, labeller, pairs.input(), pairs.input())),
    )


def _starts(graph: Graph, boundary: nn.Module, words: Value) -> Value:
    """As `ThreadedScorer.starts`, but for the first row, which means nothing.

    Each half of the first layer multiplies apart, to avoid a copy that is twice as wide.
    """
    match list(boundary.children()):
        case nn.Dropout(), nn.Linear() as first, *others if isinstance(boundary, nn.Sequential):
            of_previous, of_own = first.weight.chunk(2, 1)
            previous = graph.op("Gemm", words, of_previous, first.bias, transB=1)
            shifted = graph.op("Pad", previous, [1, 0, -1, 0])
            hidden = graph.op("Gemm", words, of_own, shifted, transB=1)
            return apply(graph, nn.Sequential(*others), hidden)
    raise UnknownLayer(f"{boundary} has no ONNX form.")


def _labels(graph: Graph, scorer: LabelScorer, heads: Value, dependents: Value) -> Value:
    return graph.op("LogSoftmax", label_logits(graph, scorer, heads, dependents))


def _score(
    scorer: ThreadedScorer, lstm: BiLSTM, limit: float | None, buckets: Value, group: Group
) -> list[Value]:
    graph, edges, words = group.graph, scorer.edge_scorer, bilstm(group, lstm, limit)
    heads, dependents = apply(graph, edges.head, words), apply(graph, edges.dependent, words)
    roots = root_logits(graph, edges, scorer.root, dependents)
    logits = edge_logits(group, edges, buckets, heads, dependents, by="dependent")
    return [words, graph.op("LogSoftmax", graph.op("Concat", roots, logits, axis=1))]
