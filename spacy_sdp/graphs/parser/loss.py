"""The semantic parser's targets, and its loss (Li et al., 2024, eq. 16)."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy
from numpy.typing import NDArray
from spacy.tokens import Doc
from spacy.training import Example

from spacy_sdp.core import Indices, sentence_words
from spacy_sdp.graphs.parser.batch import GraphLogits
from spacy_sdp.graphs.parser.gold import gold_graph as gold_graph
from spacy_sdp.graphs.parser.gold import unannotated_tokens
from spacy_sdp.graphs.parser.word_classes import UNKNOWN, WordClasses
from spacy_sdp.graphs.records import reaches
from spacy_sdp.graphs.view import SemanticGraph, annotated_tokens
from spacy_sdp.ml.checks import align_tokens, number_labels
from spacy_sdp.ml.layers.losses import edge_divergence, edge_loss, label_divergence, label_loss
from spacy_sdp.ml.segments import windows

_CLASS_WEIGHT = 0.25


class Target(NamedTuple):
    """The gold for one segment. Node 0 is the root and word i is node i + 1."""

    words: Indices
    present: NDArray[numpy.bool_]  # (head node, dependent node)
    known: NDArray[numpy.bool_]  # the same shape: false where the loss is masked
    pairs: Indices  # (edges, 2): head word, dependent word
    labels: Indices  # (edges,)
    classes: Indices | None = None  # (words, kinds), as `WordClasses` numbers them


def make_targets(
    example: Example,
    graph: SemanticGraph,
    labels: Sequence[str],
    max_length: int,
    classes: WordClasses | None = None,
) -> Iterator[Target]:
    """A target for each segment. Words that gold splits otherwise, or doesn't cover, are masked,
    and so are the edges that end at a word that it marks as unannotated."""
    aligned = align_tokens(example)
    is_known = numpy.zeros(len(example.predicted) + 1, dtype=bool)  # the last takes the -1s
    for tokens in annotated_tokens(example.reference, graph.key):
        is_known[aligned[tokens]] = True
    has_heads = is_known.copy()
    has_heads[aligned[unannotated_tokens(example.reference)]] = False
    numbers = number_labels((edge.label for edge in graph.edges), labels)
    edges = [(e.head.i, e.dependent.i, n) for e, n in zip(graph.edges, numbers, strict=True)]
    heads, dependents, edge_labels = numpy.array(edges, dtype="int64").reshape(-1, 3).T
    heads, dependents = aligned[heads], aligned[dependents]
    tops = aligned[[top.i for top in graph.tops]]
    word_classes = numpy.full((len(is_known), 2), UNKNOWN)
    if classes and classes.size:
        word_classes[aligned] = classes.number(example.reference, graph)
        word_classes[~is_known] = UNKNOWN
    for sentence in _sentences(example, aligned):
        for words in windows(sentence, max_length):
            nodes = numpy.zeros(len(is_known), dtype="int64")
            nodes[words] = numpy.arange(1, len(words) + 1)
            inside = (nodes[heads] > 0) & (nodes[dependents] > 0) & (heads != dependents)
            inside &= has_heads[dependents]
            pairs = numpy.stack([nodes[heads], nodes[dependents]], axis=1)[inside]
            known = numpy.outer([True, *is_known[words]], [False, *has_heads[words]])
            numpy.fill_diagonal(known, False)
            present = numpy.zeros_like(known)
            present[pairs[:, 0], pairs[:, 1]] = present[0, nodes[tops]] = True
            yield Target(words, present, known, pairs - 1, edge_labels[inside], word_classes[words])


def _sentences(example: Example, aligned: Indices) -> list[Indices]:
    """The predicted Doc's sentences or, if it has none, the reference's."""
    sentences = sentence_words(example.predicted)
    if len(sentences) != 1:
        return sentences
    starts = [aligned[words[0]] for words in sentence_words(example.reference)]
    cuts = numpy.flatnonzero(numpy.isin(sentences[0], starts))
    return numpy.split(sentences[0], cuts[cuts > 0])


def has_several_tops(doc: Doc, graph: SemanticGraph) -> bool:
    """Whether any one sentence has more than one top."""
    tops = [top.i for top in graph.tops]
    sentences = annotated_tokens(doc, graph.key) if len(tops) > 1 else []
    return any(sum(top in tokens for top in tops) > 1 for tokens in sentences)


def has_cycle(graph: SemanticGraph) -> bool:
    dependents = defaultdict(list)
    for edge in graph.edges:
        dependents[edge.head.i].append(edge.dependent.i)
    return any(reaches(dependents, edge.dependent.i, edge.head.i) for edge in graph.edges)


def soften(scores: Sequence[GraphLogits], temperature: float) -> list[GraphLogits]:
    return [s._replace(edges=s.edges / temperature, labels=s.labels / temperature) for s in scores]


def graph_loss(
    targets: Sequence[Target],
    scores: Sequence[GraphLogits],
    edge_weight: float,
    consistency: float = 0.0,
) -> tuple[float, list[GraphLogits]]:
    """The weighted edge and label losses, divided by the number of words, and their gradients.

    consistency: if above 0, the batch's halves are the same segments with different dropout, and
        this weighs their mean KL divergence (R-Drop).
    """
    n_words = sum(len(target.words) for target in targets)
    edge_scale, label_scale = edge_weight / n_words, (1 - edge_weight) / n_words
    loss = 0.0
    gradients = []
    for index, (target, logits) in enumerate(zip(targets, scores, strict=True)):
        on_edges, d_edges = edge_loss(logits.edges, target.present, target.known)
        on_labels, d_labels = label_loss(logits.labels, target.labels)
        loss += edge_scale * on_edges + label_scale * on_labels
        if consistency:
            twin = scores[index - len(scores) // 2]
            on_edges, to_edges = edge_divergence(logits.edges, twin.edges, target.known)
            on_labels, to_labels = label_divergence(logits.labels, twin.labels)
            loss += consistency / 4 * (edge_scale * on_edges + label_scale * on_labels)  # met twice
            d_edges += consistency / 2 * to_edges
            d_labels += consistency / 2 * to_labels
        gradients.append(GraphLogits(edge_scale * d_edges, label_scale * d_labels, target.pairs))
    return loss, gradients


def with_class_loss(
    classes: WordClasses,
    targets: Sequence[Indices],
    scores: Sequence[GraphLogits],
    gradients: Sequence[GraphLogits],
) -> tuple[float, list[GraphLogits]]:
    """The mean loss of the words' frames and tags, and the gradients with its own beside them."""
    logits, gold = numpy.concatenate([each.classes for each in scores]), numpy.concatenate(targets)
    loss, d_logits, scale = 0.0, numpy.zeros_like(logits), _CLASS_WEIGHT / len(gold)
    for columns, numbers in zip(classes.columns, gold.T, strict=True):
        if (is_known := numbers != UNKNOWN).any():
            own, d_logits[is_known, columns] = label_loss(
                logits[is_known, columns], numbers[is_known]
            )
            loss += scale * own
    d_logits *= scale
    parts = numpy.split(d_logits, numpy.cumsum([len(each) for each in targets[:-1]]))
    return loss, [each._replace(classes=d) for each, d in zip(gradients, parts, strict=True)]
