from bisect import bisect_right
from itertools import product

import networkx
import numpy
import pytest

from spacy_sdp.core.edge import cycles
from spacy_sdp.dialogues.parser import trees as decoders
from spacy_sdp.dialogues.parser.trees import best_links, best_tree, best_tree_of_units


def is_tree(heads):
    return heads.count(-1) == 1 and not any(cycles(dict(enumerate(heads))))


def total(scores, heads):
    return scores[numpy.array(heads) + 1, numpy.arange(len(heads))].sum()


@pytest.mark.parametrize("n_words", [1, 2, 3, 4, 5])
def test_the_best_tree_is_that_of_exhaustive_search(n_words):
    trees = list(filter(is_tree, map(list, product(range(-1, n_words), repeat=n_words))))
    for scores in numpy.random.default_rng(0).normal(size=(10, n_words + 1, n_words)):
        scores[0] += 2  # tempts several roots
        assert best_tree(scores) == max(trees, key=lambda heads: total(scores, heads))


def test_a_thousand_random_matrices_give_trees_that_fit_their_units():
    rng = numpy.random.default_rng(0)
    for _ in range(1000):
        n_words = int(rng.integers(1, 20))
        scores = rng.normal(scale=50, size=(n_words + 1, n_words))
        scores[rng.random(scores.shape) < 0.2] = -numpy.inf
        starts = [word for word in range(n_words) if word == 0 or rng.random() < 0.3]
        heads = best_tree_of_units(scores, starts)
        assert is_tree(heads) and is_tree(best_tree(scores))
        units = [(bisect_right(starts, w), bisect_right(starts, h)) for w, h in enumerate(heads)]
        assert [own for own, other in units if own != other] == list(range(1, len(starts) + 1))


@pytest.mark.parametrize("block", [2, 400])
def test_links_in_both_directions_give_a_tree(block, monkeypatch):
    monkeypatch.setattr(decoders, "_BLOCK", block)
    pairs = [(turn, head) for turn in range(5) for head in range(5) if -2 <= head - turn <= 1]
    dependents, heads = numpy.array(pairs).T

    def tree_of(links):
        return [-1 if heads[link] == turn else heads[link] for turn, link in enumerate(links)]

    choices = product(*(numpy.flatnonzero(dependents == turn) for turn in range(5)))
    trees = [list(links) for links in choices if is_tree(tree_of(links))]
    for scores in numpy.random.default_rng(0).normal(size=(50, len(pairs))):
        links = best_links(dependents, heads, scores)
        assert links in trees
        assert block < 5 or links == max(trees, key=lambda links: scores[links].sum())


def test_larger_trees_score_as_networkx_finds():
    for scores in numpy.random.default_rng(0).normal(size=(20, 16, 15)):
        graph = networkx.DiGraph()
        for (head, word), score in numpy.ndenumerate(scores):
            graph.add_edge(head, word + 1, weight=score - 1000 * (head == 0))
        best = networkx.maximum_spanning_arborescence(graph).size("weight") + 1000
        assert total(scores, best_tree(scores)) == pytest.approx(best)
