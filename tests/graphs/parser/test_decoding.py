from collections import Counter
from itertools import product

import networkx
import numpy
import pytest

from spacy_sdp.graphs.parser import decoding
from spacy_sdp.graphs.parser.batch import GraphLogits
from spacy_sdp.graphs.parser.candidates import Candidates, join
from spacy_sdp.graphs.parser.decoding import (
    Decoder,
    Valency,
    choose_tops,
    complying_edges,
    labelled_chances,
)
from spacy_sdp.graphs.parser.word_classes import WordClasses

IS_UNIQUE = numpy.array([True, True, False])


def decoder(**changes):
    settings = {"jointly": True, "threshold": 0.4, "temperature": 1.0, "is_unique": IS_UNIQUE}
    return Decoder(**settings | changes, allow_cycles=False, several_tops=False)


def decoded(*segments, **changes):
    rows, scores = decoder(**changes).edges(join(segments, WordClasses()))
    return list(zip(map(tuple, rows.tolist()), scores.tolist(), strict=True))


def logits(rows):
    """From rows of (head, dependent, the edge's logit, the labels')."""
    edges = numpy.zeros((1, 5, 5), dtype="float32")
    for head, dependent, logit, _ in rows:
        edges[0, head + 1, dependent + 1] = logit
    labels = numpy.array([row[3] for row in rows], dtype="float32").reshape(-1, 3)
    return GraphLogits(edges, labels, numpy.array([row[:2] for row in rows], int).reshape(-1, 2))


def complies(edges):
    pairs = Counter((head, dependent) for head, dependent, _ in edges)
    slots = Counter((head, label) for head, _, label in edges if IS_UNIQUE[label])
    is_acyclic = networkx.is_directed_acyclic_graph(networkx.DiGraph(list(pairs)))
    return is_acyclic and max([0, *pairs.values(), *slots.values()]) <= 1


def test_random_scores_give_a_maximal_graph_that_complies():
    rng = numpy.random.default_rng(0)
    for _ in range(200):
        n_words = rng.integers(1, 6)
        scores = rng.random((n_words, n_words, 3))
        edges = [tuple(edge) for edge in numpy.argwhere(scores > 0.6).tolist()]
        kept = complying_edges(edges, [scores[e] for e in edges], IS_UNIQUE, allow_cycles=False)
        graph = [edges[index] for index in kept]
        assert complies(graph)
        assert not any(complies([*graph, edge]) for edge in set(edges) - set(graph))


@pytest.mark.parametrize("jointly", [True, False])
def test_edges_that_skip_the_check_would_have_passed_it(jointly, monkeypatch):
    rng, own = numpy.random.default_rng(0), decoder(jointly=jointly, threshold=0.2)
    for _ in range(100):
        pairs = numpy.argwhere(rng.random((12, 12)) < rng.uniform(0.05, 0.3))
        edges, labels = rng.normal(2, 1, len(pairs)), rng.normal(0, 1, (len(pairs), 3))
        found = Candidates([12], pairs, edges, labels, None, None)
        monkeypatch.setattr(decoding, "_MIN_SIFTED", 0)
        rows, _ = own.edges(found)
        monkeypatch.setattr(decoding, "_MIN_SIFTED", numpy.inf)
        assert rows.tolist() == own.edges(found)[0].tolist()


@pytest.mark.parametrize(("allow_cycles", "kept"), [(False, [0, 2]), (True, [0, 1, 2])])
def test_the_weakest_edge_of_a_cycle_goes(allow_cycles, kept):
    edges = [(0, 1, 0), (1, 2, 0), (2, 0, 0)]
    assert complying_edges(edges, [0.9, 0.6, 0.8], IS_UNIQUE, allow_cycles=allow_cycles) == kept


def test_chances_are_those_of_counting_every_graph():
    """With one unique label, the constraints form a tree, on which the estimate is exact."""
    rng = numpy.random.default_rng(0)
    heads, is_unique = numpy.array([7, 7, 7, 2, 2]), numpy.array([True, False])
    edges, labels = rng.normal(1, 2, 5), rng.normal(0, 2, (5, 2))
    odds = numpy.exp(edges[:, None] + labels) / numpy.exp(labels).sum(1, keepdims=True)
    weights, total = numpy.zeros((5, 2)), 0
    for choice in product([None, 0, 1], repeat=5):
        chosen = [(pair, label) for pair, label in enumerate(choice) if label is not None]
        owners = [heads[pair] for pair, label in chosen if is_unique[label]]
        if len(owners) == len(set(owners)):
            total += (weight := numpy.prod([odds[edge] for edge in chosen]))
            for edge in chosen:
                weights[edge] += weight
    assert labelled_chances(edges, labels, heads, is_unique) == pytest.approx(weights / total)


def test_the_weaker_of_two_rivals_takes_its_next_label():
    rivals = logits([(0, 1, 5, [9, 0, 0]), (0, 2, 5, [3, 2, 0])])
    alone = decoded(rivals, jointly=False, is_unique=numpy.zeros(3, bool))
    assert [edge for edge, _ in alone] == [(0, 1, 0), (0, 2, 0)]
    assert [edge for edge, _ in decoded(rivals)] == [(0, 1, 0), (0, 2, 1)]


def test_a_sure_edge_with_an_unsure_label_scores_low():
    unsure = logits([(0, 1, 30, [numpy.log(0.6), numpy.log(0.4), -50])])
    assert decoded(unsure) == [((0, 1, 0), 0.6)]
    assert decoded(unsure, threshold=0.7) == []


@pytest.mark.parametrize("logit", [10, 1e4])
def test_equal_rivals_share_their_chance_and_one_is_kept(logit):
    rivals = logits([(0, word, logit, [logit, -logit, -logit]) for word in (1, 2)])
    assert decoded(rivals) == [((0, 1, 0), 0.5)]


def test_the_same_word_of_another_segment_is_no_rival():
    segments = [logits([(0, 1, 2, [3, 0, 0])]), logits([]), logits([(0, 1, 4, [3, 0, 0])])]
    ((_, first),), ((_, last),) = decoded(segments[0]), decoded(segments[2])
    assert decoded(*segments) == [((0, 1, 0), first), ((8, 9, 0), last)]


def test_no_likely_pair_gives_no_edge():
    assert decoded(logits([])) == []


@pytest.mark.parametrize(
    ("threshold", "temperature", "floor"),
    [(0.3, 1, 0.3), (0.75, 2, 0.9), (0, 2, 0), (1, 2, 1), (0.5, 1e6, 0.5)],
)
def test_the_floor_is_the_threshold_before_the_temperature(threshold, temperature, floor):
    found = decoder(jointly=False, threshold=threshold, temperature=temperature).floor
    assert found == pytest.approx(floor)


def test_a_label_stays_unique_despite_a_slip():
    valency = Valency()
    for _ in range(99):
        valency.observe([(0, "ARG1"), (1, "ARG1"), (0, "conj")])
    for _ in range(3):
        valency.observe([(0, "ARG1"), (0, "ARG1"), (0, "conj"), (0, "conj")])
    assert (valency.labels, valency.unique_labels) == ({"ARG1", "conj"}, ["ARG1"])


@pytest.mark.parametrize(
    ("scores", "several", "tops"),
    [([0.7, 0.1, 0.9], True, [0, 2]), ([0.7, 0.1, 0.9], False, [2]), ([0.1, 0.2], True, [1])],
)
def test_tops(scores, several, tops):
    assert choose_tops(numpy.array(scores), 0.5, several=several) == tops
