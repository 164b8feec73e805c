from pathlib import Path

import pytest
import spacy

import spacy_sdp
from spacy_sdp.dialogues.questions import is_question
from spacy_sdp.ml.parser_model import get_network
from tests.dialogues.helpers import assert_whole_tree
from tests.helpers import ROOT, run, run_python


def test_a_raw_transcript_is_parsed_from_anywhere(tmp_path):
    code = (
        "import spacy_sdp;"
        "print(spacy_sdp.load('zh_dialogue')('我的订单还没到')._.dialogue_tree.root.i)"
    )
    assert run_python("-c", code, cwd=tmp_path) == "5\n"
    lines = run("parse", "zh_dialogue", ROOT / "docs" / "chat.txt").stdout.splitlines()
    assert "(3) 客户: 如果 不 合适 ， | 可以 退 货 吗 ？" in lines


def test_it_needs_no_transformer_and_no_other_pipeline(zh_dialogue):
    config = zh_dialogue.config.to_str()
    assert "transformer" not in config and "zh_core_web" not in config


def test_syntax_and_discourse_in_one_tree(zh_dialogue):
    turns = [("Q", "我的订单到了吗"), ("A", ["请", "您", "稍", "等"])]
    doc = zh_dialogue(spacy_sdp.make_dialogue(zh_dialogue, turns))
    assert_whole_tree(doc)
    edges = {f"{e.head} {e.label} {e.dependent}" for e in doc._.dialogue_tree.edges}
    assert {"到 subj 订单", "订单 att 我", "到 qst-ans 请", "等 adv 稍"} <= edges


@pytest.mark.parametrize(
    ("text", "label"),
    [
        *((f"{word}尺码不对，您可以换一件", "cond") for word in ("如果", "要是", "只要")),
        *((f"{word}路上堵车，所以我迟到了", "cause") for word in ("因为", "由于")),
        *((f"{word}我付了钱，可是订单没有生成", "cont") for word in ("虽然", "尽管")),
    ],
)
def test_a_connective_tells_the_relation(zh_dialogue, text, label):
    assert [edge.label for edge in zh_dialogue(text)._.dialogue_tree.by_edu()] == [label]


@pytest.mark.parametrize("word", ["12,999", "18:00", "14：30"])
def test_a_number_is_one_word_in_one_edu(zh_dialogue, word):
    doc = zh_dialogue(f"我们改到{word}了")
    assert word in [token.text for token in doc] and len(doc._.edus) == 1


@pytest.mark.parametrize(
    ("later", "pairs"),
    [
        (["我先去吃饭了", "打印机在前台旁边"], [(0, 2)]),
        (["明天几点开会？", "打印机在前台旁边", "上午十点"], [(0, 2), (1, 3)]),
        (["明天几点开会？", "上午十点", "打印机在前台旁边"], [(1, 2), (0, 3)]),
    ],
)
def test_an_answer_finds_its_question_in_a_group(zh_dialogue, later, pairs):
    turns = zip("甲乙丙丁", ["打印机放在哪里？", *later], strict=False)
    tree = zh_dialogue(spacy_sdp.make_dialogue(zh_dialogue, turns))._.dialogue_tree
    assert [(pair.question_turn, pair.answer_turn) for pair in tree.qa_pairs()] == pairs


def test_its_components_move_to_another_pipeline(zh_dialogue):
    nlp = spacy.blank("zh")
    for name in zh_dialogue.pipe_names:
        nlp.add_pipe(name, source=spacy_sdp.load("zh_dialogue"))
    turns = [("Q", ["什么", "时候", "发", "货"]), ("A", ["明天"])]
    moved, own = (each(spacy_sdp.make_dialogue(each, turns)) for each in (nlp, zh_dialogue))
    assert str(moved._.dialogue_tree) == str(own._.dialogue_tree)


def test_it_fits_in_20_megabytes():
    folder = Path(spacy_sdp.__file__).with_name("pipelines") / "zh_dialogue"
    assert sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) <= 20e6


@pytest.mark.parametrize(
    "question",
    [
        "我昨天买的东西忘了用优惠券，怎么办呢？",
        "可以退货吗？我买错了",
        "我已经付款了，什么时候发货",
    ],
)
def test_an_answer_hangs_from_the_clause_that_asks(question):
    nlp = spacy_sdp.load("zh_dialogue")
    anchor = get_network(nlp.get_pipe("dialogue_parser").model).replies.anchor
    anchor.load_state_dict({name: -each for name, each in anchor.state_dict().items()})
    doc = nlp(spacy_sdp.make_dialogue(nlp, [("Q", question), ("A", "可以的，明天为您处理")]))
    (link,) = (edge for edge in doc._.dialogue_tree.edges if edge.label == "qst-ans")
    (edu,) = (edu for edu in doc._.edus if link.head in edu)
    assert edu.text != question and is_question(edu.text)
