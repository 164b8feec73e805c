from dataclasses import replace

import numpy
import pytest
import torch

from spacy_sdp.graphs import formats
from spacy_sdp.graphs.parser.batch import GraphLogits
from spacy_sdp.graphs.parser.loss import Target, graph_loss
from spacy_sdp.training.distillation import parser_of
from spacy_sdp.training.tuning.formalism.reading import Reading
from spacy_sdp.training.tuning.formalism.soft_graphs import SoftGraph, soft_gradients, soft_graph
from spacy_sdp.training.tuning.formalism.translator import train_translator
from spacy_sdp.training.tuning.graphs import GraphCourse
from spacy_sdp.training.tuning.recipe import Tuner
from tests.helpers import STEPS, TINY, trained

N_WORDS = 5


def target(pairs, labels):
    pairs, present = numpy.array(pairs), numpy.zeros((N_WORDS + 1, N_WORDS + 1), bool)
    present[*(pairs + 1).T] = present[0, 1] = True
    known = ~numpy.eye(N_WORDS + 1, dtype=bool)
    known[:, 0] = False
    return Target(numpy.arange(N_WORDS), present, known, pairs, numpy.array(labels))


def sure_graph(pairs, labels):
    tops = numpy.eye(N_WORDS, dtype="float32")[0]
    return SoftGraph(numpy.array(pairs), numpy.eye(2, dtype="float32")[labels], tops)


def test_a_sure_soft_graph_teaches_what_gold_does():
    graph, rng = ([(0, 1), (3, 2)], [1, 0]), numpy.random.default_rng(0)
    logits = GraphLogits(rng.normal(size=(2, 6, 6)), rng.normal(size=(2, 2)), numpy.array(graph[0]))
    (soft,) = soft_gradients([sure_graph(*graph)], [logits], 0.5)
    _, (hard,) = graph_loss([target(*graph)], [logits], 0.5)
    assert soft.edges == pytest.approx(hard.edges) and soft.labels == pytest.approx(hard.labels)


def test_rivals_share_a_unique_label_and_unlikely_pairs_are_dropped():
    edges = numpy.full((1, 5, 5), -9.0)
    edges[0, 1, 2:4] = 9.0
    logits = GraphLogits(edges, numpy.zeros((3, 1)), numpy.array([(0, 1), (0, 2), (0, 3)]))
    for is_unique, chance in (True, 0.5), (False, 1.0):
        graph = soft_graph(logits, numpy.array([is_unique]))
        assert graph.chances[:, 0] == pytest.approx([chance] * 2, abs=0.01)


def test_a_translator_learns_a_path_and_finds_it_between_other_words():
    """The base has a -> b -> c, and the new formalism c -> a. The words all look alike."""
    torch.manual_seed(0)
    rng, blank = numpy.random.default_rng(0), numpy.zeros((N_WORDS, 1), "float32")
    chains = list({tuple(rng.permutation(N_WORDS)[:3].tolist()): None for _ in range(100)})
    readings = [
        Reading(numpy.zeros(N_WORDS, "uint64"), blank, blank, blank, sure_graph(pairs, [0, 1]))
        for pairs in ([(a, b), (b, c)] for a, b, c in chains)
    ]
    targets = [target([(c, a)], [1]) for a, _, c in chains]
    edges, _ = train_translator(readings[5:], targets[5:], 2, n_steps=30)(readings[:5])
    found = [divmod(int(each[1:, 1:].argmax()), N_WORDS) for each in edges]
    assert found == [(c, a) for a, _, c in chains[:5]]


def test_self_training_leaves_no_trace_in_the_next_run():
    nlp = trained(graph_key="dm")
    course = GraphCourse(nlp, parser_of(nlp))
    gold = course.examples(
        [
            replace(each, arcs=[arc._replace(label=f"x-{arc.label}") for arc in each.arcs])
            for each in formats.read(TINY)
        ]
    )
    tuner, weights = Tuner(course, gold, {STEPS: 2, "training.batcher.size": 10}), []
    for raw in [], ["The cat chased a dog."], ["The cat chased a dog."]:
        tuner.restore()
        tuner.rehearse(map(nlp.make_doc, raw), but=gold)
        tuner.train(gold)
        weights.append(course.parser.model.to_bytes())
    assert weights[0] != weights[1] == weights[2]
