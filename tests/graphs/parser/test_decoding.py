import networkx
import numpy
import pytest

from spacy_sdp.graphs.parser.decoding import acyclic_edges, choose_tops


def test_random_scores_give_a_maximal_acyclic_graph():
    rng = numpy.random.default_rng(0)
    for _ in range(1000):
        n_words = rng.integers(1, 9)
        scores = rng.random((n_words, n_words))
        pairs = [tuple(pair) for pair in numpy.argwhere(scores > 0.5).tolist()]
        kept = acyclic_edges(pairs, [scores[pair] for pair in pairs])
        graph = networkx.DiGraph([pairs[index] for index in kept])
        assert networkx.is_directed_acyclic_graph(graph)
        for head, dependent in set(pairs) - set(graph.edges):
            assert head == dependent or networkx.has_path(graph, dependent, head)


def test_the_weakest_edge_of_a_cycle_goes():
    assert acyclic_edges([(0, 1), (1, 2), (2, 0)], [0.9, 0.6, 0.8]) == [0, 2]


@pytest.mark.parametrize(
    ("scores", "several", "tops"),
    [([0.7, 0.1, 0.9], True, [0, 2]), ([0.7, 0.1, 0.9], False, [2]), ([0.1, 0.2], True, [1])],
)
def test_tops(scores, several, tops):
    assert choose_tops(numpy.array(scores), 0.5, several=several) == tops
