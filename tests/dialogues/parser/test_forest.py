from bisect import bisect_right

import numpy
import pytest

from spacy_sdp.dialogues.parser.forest import Forest
from spacy_sdp.dialogues.parser.trees import best_tree
from tests.dialogues.parser.test_trees import is_tree


def make_forest(matrices):
    for scores in matrices:
        numpy.fill_diagonal(scores[1:], -numpy.inf)
    return Forest(matrices)


@pytest.fixture
def matrices():
    rng = numpy.random.default_rng(0)
    return [-rng.random((n + 1, n), "float32") for n in rng.integers(1, 9, size=200)]


def test_each_segment_has_its_best_tree(matrices):
    forest = make_forest(matrices)
    for segment, scores in enumerate(matrices):
        heads = forest.get_heads(segment)
        assert heads == best_tree(scores)
        own = numpy.exp([scores[head + 1, word] for word, head in enumerate(heads)])
        assert forest.arc_scores[forest.segments[segment]] == pytest.approx(own)


@pytest.mark.parametrize("keep_arcs", [False, True])
def test_fitted_trees_leave_each_edu_once(matrices, keep_arcs):
    forest = make_forest(matrices)
    starts = numpy.random.default_rng(1).random(len(forest.rows)) < 0.3
    starts[[rows.start for rows in forest.segments]] = True
    forest.fit_edus(starts, keep_arcs=keep_arcs)
    for segment, rows in enumerate(forest.segments):
        heads, cuts = forest.get_heads(segment), numpy.flatnonzero(starts[rows])
        leaves = [bisect_right(cuts, w) != bisect_right(cuts, h) for w, h in enumerate(heads)]
        assert is_tree(heads) and sum(leaves) == len(cuts)
        assert forest.heads_edu[rows].tolist() == leaves
    assert not len(forest.fit_edus(starts, keep_arcs=keep_arcs))


def test_a_piece_that_is_cut_off_from_its_root_starts_no_edu():
    forest = make_forest([numpy.zeros((6, 5)), numpy.zeros((3, 2))])
    forest.set_heads(0, [-1, 2, 0, 0, 3])
    forest.set_heads(1, [1, -1])
    forest.heads_edu[:] = [1, 0, 1, 0, 0, 0, 1]
    assert numpy.flatnonzero(forest.labelled_starts()).tolist() == [1]
