import pytest

from spacy_sdp import SdpError
from spacy_sdp.dialogues import Dialogue, Turn
from spacy_sdp.dialogues.scoring import Accuracy, score_dialogues
from spacy_sdp.graphs import Arc


def dialogue(turns, arcs, roots):
    result = Dialogue([Turn(None, turn, turn.split()) for turn in turns], [Arc(*a) for a in arcs])
    result.turn_roots = roots
    result.find_edus()
    return result


TURNS = ["您 好 请 说", "查 订单"]
ARCS = [(1, 0, "subj"), (2, 1, "elbr"), (2, 3, "pred"), (2, 4, "req-proc"), (4, 5, "obj")]
GOLD = dialogue(TURNS, ARCS, [2, 4])


def test_arcs_are_split_by_their_gold_label_and_a_later_root_counts_twice():
    arcs = [(1, 0, "subj"), (2, 1, "sasubj"), (2, 3, "elbr"), (3, 4, "req-proc"), (4, 5, "obj")]
    scores = score_dialogues([GOLD], [dialogue(TURNS, arcs, [2, 4])])
    assert (scores.inner, scores.inter) == (Accuracy(5, 5, 4), Accuracy(2, 1, 0))
    assert (scores.edus.gold, scores.edus.system, scores.edus.correct) == (1, 1, 0)
    assert (scores.per_label["elbr"].gold, scores.per_label["root"].f) == (1, 1)


def test_words_that_are_split_otherwise_are_wrong():
    arcs = [(1, 0, "elbr"), (1, 2, "pred"), (1, 3, "req-proc"), (3, 4, "obj")]
    scores = score_dialogues([GOLD], [dialogue(["您好 请 说", TURNS[1]], arcs, [1, 3])]).to_dict()
    assert (scores["inner_las"], scores["inter_las"], scores["edu_f"]) == (0.8, 0.5, 1)
    assert (scores["word_p"], scores["word_r"]) == (4 / 5, 4 / 6)


def test_what_the_gold_leaves_out_is_not_scored():
    scores = score_dialogues([dialogue(TURNS, ARCS[:1], [])], [GOLD]).to_dict()
    assert (scores["inner_las"], scores["inter_las"], scores["edu_f"]) == (1, None, None)


@pytest.mark.parametrize(
    ("system", "message"),
    [
        ([], "the system ends after 0"),
        ([dialogue(TURNS[:1], [], [])], "2 turns in the gold and 1"),
        ([dialogue([TURNS[0], "查"], [], [])], "texts differ: dialogue 1, turn 1"),
    ],
)
def test_other_dialogues_are_refused(system, message):
    with pytest.raises(SdpError, match=message):
        score_dialogues([GOLD], system)
