import pytest

from spacy_sdp import SdpError
from tests.query.helpers import support_chat, tree_doc


def texts(found):
    return [(first.text, second.text) for first, second, *_ in found]


def test_an_answer_runs_on_until_its_speaker_asks_something():
    pairs = support_chat()._.dialogue_tree.qa_pairs()
    assert texts(pairs) == [("发货了吗", "还没\n明天寄出"), ("还有问题", "没有如果晚退款")]
    assert pairs[0][2:] == ("Q", "A", "qst-ans", 0.8)


@pytest.mark.parametrize(
    ("last", "link", "answer"),
    [("A:c", "elbr", "b\nc"), (":c", "elbr", "b"), ("Q:c", "elbr", "b"), ("A:c", "tp-chg", "b")],
)
def test_only_the_same_speaker_goes_on(last, link, answer):
    doc = tree_doc(["Q:a", "A:b", last], f"a qst-ans b; b {link} c")
    assert texts(doc._.dialogue_tree.qa_pairs()) == [("a", answer)]


@pytest.mark.parametrize("asked", ["还有事吗", "c?"])
def test_a_question_that_nobody_answers_is_no_part_of_an_answer(asked):
    doc = tree_doc(["Q:a", "A:b", f"A:{asked}"], f"a qst-ans b; b elbr {asked}")
    assert texts(doc._.dialogue_tree.qa_pairs()) == [("a", "b")]


def test_a_turn_is_not_both_an_answer_and_a_request():
    doc = tree_doc(["Q:a", "A:b", "A:c", "Q:d"], "a qst-ans b; b elbr c; c req-proc d")
    assert texts(doc._.dialogue_tree.qa_pairs(["qst-ans", "req-proc"])) == [("a", "b"), ("c", "d")]


def test_unknown_speakers_empty_turns_and_an_answer_in_the_questions_turn():
    doc = tree_doc([":a", ":b", ":", ":c", ":d e"], "a qst-ans b; b expl c; c elbr d; d qst-ans e")
    assert texts(doc._.dialogue_tree.qa_pairs()) == [("a", "b\n\nc\nd e"), ("d", "e")]


def test_other_labels_on_request():
    tree = support_chat()._.dialogue_tree
    assert texts(tree.qa_pairs("req-proc")) == [("没有如果晚退款", "好的")]
    assert len(tree.qa_pairs(["qst-ans", "req-proc", "prob-sol"])) == 3
    with pytest.raises(SdpError, match="'qa' is no discourse label"):
        tree.qa_pairs("qa")


def test_views_by_turn_and_by_edu():
    doc = support_chat()
    labels = [edge.label for edge in doc._.dialogue_tree.by_turn()]
    assert labels == ["qst-ans", "elbr", "elbr", "qst-ans", "req-proc"]
    assert texts(doc._.turns[4]._.dialogue_tree.by_edu()) == [("退款", "如果晚"), ("没有", "退款")]
    doc._.edus = [doc._.turns[4][1:]]
    assert texts(doc._.turns[4]._.dialogue_tree.by_edu()) == [("没有", "如果晚退款")]
