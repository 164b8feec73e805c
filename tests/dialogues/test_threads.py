from datetime import timedelta

import pytest
from spacy.tokens import Doc

from spacy_sdp import make_dialogue, set_tree
from tests.dialogues.helpers import texts
from tests.dialogues.linked import group_chat, linked
from tests.query.helpers import EN


def numbers(turns):
    return [turn._.turn_number for turn in turns]


def test_a_group_chat_has_threads_pairs_and_an_open_question():
    doc = Doc(EN.vocab).from_bytes(group_chat().to_bytes())
    tree = doc._.dialogue_tree
    assert list(map(numbers, tree.threads())) == [[0, 2, 3], [1, 4], [5]]
    assert texts(tree.unanswered()) == ["is the printer working", "can someone review <b>this</b>"]
    (pair,) = tree.qa_pairs()
    _, answer, *_ = pair
    assert (len(pair), answer.text) == (6, "i do\nit is on my desk")
    assert (pair.question_turn, pair.answer_turn) == (0, 2)
    assert pair.response_time == timedelta(seconds=120)


def test_an_answer_stops_at_another_threads_turn():
    doc = linked(
        "ann: who has the key",
        "bo: i do < 0 qst-ans",
        "bo: lunch is here < 1 tp-chg",
        "bo: it is on my desk < 1 elbr",
        "cy: where is it < 3 stm-rsp",
        "bo: upstairs < 4 qst-ans",
        "bo: do you need it now < 5 elbr",
    )
    assert texts(pair.answer for pair in doc._.dialogue_tree.qa_pairs()) == ["i do", "upstairs"]


@pytest.mark.parametrize(
    ("replies", "unanswered"),
    [
        ("bo: i do < 0 qst-ans", []),
        ("bo: i do, do you need it? < 0 qst-ans", [1]),
        ("bo: on its way < 0 req-proc", []),
        ("bo: cy took it < 0 stm-rsp", []),
        ("bo: lunch is here < 0 tp-chg", [0]),
        ("bo: good question lol < 0 stm-rsp", [0]),
        ("bo: 同问 < 0 stm-rsp", [0]),
        ("bo: 👀 < 0 elbr", [0]),
        ("bo: that door is a pain < 0 eval", [0]),
        ("ann: i need it today < 0 qst-ans", [0]),
        ("ann: anyone? < 0 elbr; ann: ?? < 1 elbr", [0]),
        ("ann: anyone? < 0 elbr; bo: i do < 1 qst-ans", []),
        ("ann: anyone? < 0 elbr; bo: i do < 0 qst-ans", []),
        ("ann: and is it noon yet < 0 elbr; bo: yes < 1 qst-ans", [0]),
        ("bo: ann: which key? < 0 qst-ans", [0, 1]),
        ("bo: which key < 0 stm-rsp; cy: the lab's < 1 qst-ans", [0]),
        ("bo: which key < 0 stm-rsp; ann: the lab's < 1 qst-ans; bo: cy has it < 2 stm-rsp", []),
        ("bo: one moment please < 0 stm-rsp", [0]),
        ("bo: one moment please < 0 stm-rsp; bo: cy has it < 1 elbr", []),
        ("bo: not sure, let me check < 0 stm-rsp", [0]),
        ("bo: hold on < 0 qst-ans; bo: cy has it < 1 elbr", []),
        ("bo: hold on < 0 qst-ans; ann: any update? < 1 stm-rsp; bo: checking < 2 qst-ans", [0]),
        ("bo: lunch < 0 tp-chg; ann: hello?? < 1 stm-rsp; ann: 人呢 < 2 tp-chg", [0]),
        ("bo: lunch < 0 tp-chg; cy: anyone? < 1 tp-chg", [0, 2]),
        ("bo: i do < 0 qst-ans; ann: still there? < 1 tp-chg; ann: hello? < 2 tp-chg", [2]),
    ],
)
def test_what_answers_a_question(replies, unanswered):
    doc = linked("ann: who has the key", *replies.split("; "))
    assert numbers(doc._.dialogue_tree.unanswered()) == unanswered


STALLING = (
    "Let me check that for you.|ok, one moment please|Still checking, bear with me|haha 😂|Hello!"
    "|Hi Sam, thanks for reaching out! I'm looking into it now.|I was wondering that too"
    "|Thanks for your message. An agent will be with you shortly.|Hi, how can I help you today?"
    "|同问|您好|亲，这边帮您核实一下哦，请稍等|好的，正在为您查询，请耐心等待|您好，有什么可以帮您的吗？"
)
ANSWERS = (
    "ok|thanks|please|👍|haha ok|lol 👍|one minute|same problem|no idea|yes, one moment"
    "|let me check... it shipped today|checking account"
    "|好的|嗯嗯|给你看|稍后发货|帮您查询到已经发货了"
)


def test_a_turn_that_stalls_is_no_answer_whatever_its_label():
    def is_open(reply):
        return bool(
            linked("ann: well, when?", f"bo: {reply} < 0 qst-ans")._.dialogue_tree.unanswered()
        )

    assert [reply for reply in STALLING.split("|") if not is_open(reply)] == []
    assert [reply for reply in ANSWERS.split("|") if is_open(reply)] == []


@pytest.mark.parametrize(
    ("text", "is_listed"),
    [
        ("Is there anything else I can help you with today?", False),
        ("Hi, this is Bo. How may I help?", False),
        ("您客气了，请问，还有其他可以帮到您的吗?", False),
        ("What is your order number? And how can I help?", True),
        ("how can i help my dog", True),
        ("有什么办法可以帮我退款吗", True),
        ("订单号是多少，还有什么可以帮您", True),
    ],
)
def test_an_offer_of_help_is_no_open_question(text, is_listed):
    assert bool(linked(f"bo: {text}")._.dialogue_tree.unanswered()) is is_listed


@pytest.mark.parametrize(
    ("first", "unanswered"), [("在不在", []), ("anyone there?", []), ("any update?", [0])]
)
def test_any_reply_answers_a_call_for_attention(first, unanswered):
    doc = linked(f"ann: {first}", "bo: hi, how can i help? < 0 stm-rsp")
    assert numbers(doc._.dialogue_tree.unanswered()) == unanswered


def test_a_greeting_is_answered_with_the_question_after_it():
    doc = linked("甲: 在吗", "甲: 什么时候发货 < 0 elbr", "乙: 明天 < 1 qst-ans")
    assert doc._.dialogue_tree.unanswered() == []


@pytest.mark.parametrize(("label", "unanswered"), [("qst-ans", []), ("elbr", [0])])
def test_without_speakers_the_label_decides(label, unanswered):
    doc = linked(": who has the key", f": the lab's < 0 {label}")
    assert numbers(doc._.dialogue_tree.unanswered()) == unanswered


def test_in_gums_scheme_a_question_hangs_from_its_answer():
    doc = make_dialogue(EN, [("a", "Who?"), ("b", "Me"), ("a", "Why? Luck"), ("b", "When?")])
    edges = [(3, 0, "topic-question"), (7, 5, "topic-question"), (3, 7, "joint-other")]
    marks = [(word, word + 1, "punct") for word in (0, 5, 9)]
    set_tree(doc, [*edges, *marks, (7, 9, "joint-other")], [3], scheme="gum")
    assert list(map(numbers, doc._.dialogue_tree.threads())) == [[0, 1, 2, 3]]
    assert texts(doc._.dialogue_tree.unanswered()) == ["When?"]


def test_a_span_has_its_own_turns_with_the_docs_numbers():
    doc = group_chat()
    turns = doc._.turns
    tree = doc[turns[1].start : turns[4].end]._.dialogue_tree
    assert list(map(numbers, tree.threads())) == [[1, 4], [2, 3]]
    assert numbers(tree.unanswered()) == [1]
    assert tree.qa_pairs() == []
    assert doc[:0]._.dialogue_tree.threads() == []


def test_turn_numbers_count_empty_turns_and_survive_a_merge():
    doc = make_dialogue(EN, [("a", ""), ("b", "New York"), ("a", ""), ("a", ""), ("b", "ok")])
    assert numbers(doc._.turns) == [0, 1, 2, 3, 4]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc._.turns[1])
    assert (numbers(doc._.turns), doc[-1]._.turn_number) == ([0, 1, 2, 3, 4], 4)
    assert (EN("a\nb c")[2:]._.turn_number, EN("")[:]._.turn_number) == (1, None)
