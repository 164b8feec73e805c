import pickle
import random
from itertools import product

import pytest
import spacy
import srsly
from spacy.tokens import Doc, DocBin

import spacy_sdp
from spacy_sdp import SdpError
from spacy_sdp.dialogues import dialogue_to_doc, doc_to_dialogue, formats
from spacy_sdp.dialogues.pre_transformation import rule_pipeline
from spacy_sdp.dialogues.view import get_edge
from tests.dialogues.helpers import CHATS, chat, edges, texts
from tests.helpers import run_python

nlp = spacy.blank("zh")


@pytest.fixture
def doc():
    return rule_pipeline()(dialogue_to_doc(nlp, next(formats.read(CHATS))))


def sliced(span):
    return span.as_doc(copy_user_data=True)


def test_views(doc):
    assert [(turn._.speaker, turn.text) for turn in doc._.turns] == [
        ("Q", "您好，订单到了吗"),
        ("A", "还没到"),
        ("A", "如果着急，可以取消"),
        ("Q", "好的"),
    ]
    assert [(edu.text, edu._.signal) for edu in doc._.edus][3:] == [
        ("如果着急，", "cond"),
        ("可以取消", "elbr"),
        ("好的", "elbr"),
    ]
    assert doc._.dialogue_tree.root == doc[4]
    assert doc[4]._.dialogue_edge is doc[7]._.dialogue_edge is None
    assert doc[10]._.dialogue_edge == (doc[4], doc[10], "qst-ans", 1)
    assert edges(doc._.turns[1]) == ["到 adv 还", "到 adv 没"]
    assert (doc[10]._.speaker, doc[:]._.speaker, doc._.dialogue_id) == ("A", None, "1")


def test_every_turn_is_kept_as_it_was_given():
    turns = [
        ("甲", ""),
        (None, " 一\n二  三"),
        ("乙", []),
        ("丙", ["iPad", "Pro", "吗"]),
        ("甲", ""),
    ]
    doc = spacy_sdp.make_dialogue(nlp, turns)
    assert texts(doc._.turns) == ["", " 一\n二  三", "", "iPad Pro吗", ""]
    assert [turn._.speaker for turn in doc._.turns] == ["甲", None, "乙", "丙", "甲"]
    assert texts(doc._.turns[3]) == ["iPad", "Pro", "吗"]


def test_english_words_get_spaces():
    assert chat(spacy.blank("en"), "Hi there !", "Hello").text == "Hi there !\nHello"


@pytest.mark.parametrize(
    ("text", "turns"),
    [
        ("", []),
        ("好", ["好"]),
        ("你好\n\n在吗\n", ["你好", "", "在吗"]),
        ("一\r\n二", ["一", "二"]),
    ],
)
def test_each_line_of_plain_text_is_a_turn(text, turns):
    assert texts(nlp(text)._.turns) == turns


@pytest.mark.parametrize("turn", ["你好", ("Q",), ("Q", None), ("Q", ["好", ""]), ([], "好")])
def test_a_bad_turn_is_refused(turn):
    with pytest.raises(SdpError, match="Turn 1 is"):
        spacy_sdp.make_dialogue(nlp, [("A", "好"), turn])


def test_words_between_given_edus_form_their_own():
    doc = chat(nlp, "一 二 三 四", "五 六")
    doc._.edus = [doc[1:3]]
    assert texts(doc._.edus) == ["一", "二三", "四"]
    for bad in ([doc[3:6]], [doc[0:2], doc[1:3]], [doc[0:0]]):
        with pytest.raises(SdpError, match="An EDU has words of one turn"):
            doc._.edus = bad


@pytest.mark.parametrize(
    "bad", [[(0, 1, "a"), (1, 0, "b")], [(0, 1, "a"), (3, 1, "b")], [(0, 2, "a")], [(0, 9, "a")]]
)
def test_what_is_no_tree_is_refused(bad):
    with pytest.raises(SdpError, match="tree"):
        spacy_sdp.set_tree(chat(nlp, "一 二", "三"), bad)


def test_each_turn_needs_a_confidence():
    with pytest.raises(SdpError, match="2 turns, but got 1"):
        spacy_sdp.set_tree(chat(nlp, "一 二", "三"), [(0, 1, "a")], confidences=[None])


def test_all_of_it_is_read_back_in_a_new_process(doc, tmp_path):
    (tmp_path / "bytes").write_bytes(doc.to_bytes())
    (tmp_path / "pickle").write_bytes(pickle.dumps(doc))
    DocBin(store_user_data=True, docs=[doc]).to_disk(tmp_path / "bin")
    srsly.write_json(tmp_path / "json", doc.to_json(underscore=["sdp_data"]))
    script = """
import json, pickle, spacy
from spacy.tokens import Doc, DocBin
from spacy_sdp.annotations.dialogue import doc_to_dialogue
vocab = spacy.blank("zh").vocab
for doc in [
    Doc(vocab).from_disk("bytes"),
    pickle.load(open("pickle", "rb")),
    *DocBin().from_disk("bin").get_docs(vocab),
    Doc(vocab).from_json(json.load(open("json", "rb"))),
]:
    print(ascii(doc_to_dialogue(doc)))
"""
    assert run_python("-c", script, cwd=tmp_path).splitlines() == [ascii(doc_to_dialogue(doc))] * 4


@pytest.mark.parametrize("seed", range(20))
def test_any_merge_inside_a_turn_leaves_a_tree(doc, seed):
    rng = random.Random(seed)
    turn = rng.choice(doc._.turns)
    start, end = sorted(rng.sample(range(turn.start, turn.end + 1), 2))
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[start:end])
    tree = doc._.dialogue_tree
    words = [token for token in doc if not token.is_space]
    assert sorted([tree.root, *(edge.dependent for edge in tree.edges)]) == words
    assert [token for edu in doc._.edus for token in edu] == words
    spacy_sdp.set_tree(doc, tree.edges)  # refuses cycles


def test_any_merge_across_turns_leaves_a_tree(doc):
    first, _, third, _ = doc._.turns
    for start, end in product(range(third.start - 1), range(first.end + 2, len(doc) + 1, 2)):
        if end - start < 2 or doc[start].is_space:
            continue
        merged = doc.copy()
        with merged.retokenize() as retokenizer:
            retokenizer.merge(merged[start:end])
        tree = merged._.dialogue_tree
        words = [token for token in merged if not token.is_space]
        assert sorted([tree.root, *(edge.dependent for edge in tree.edges)]) == words
        assert list(filter(None, map(get_edge, words))) == tree.edges
        spacy_sdp.set_tree(merged, tree.edges, [tree.root])  # refuses cycles
        assert merged._.dialogue_tree.turn_roots == tree.turn_roots


def test_a_word_merged_with_an_empty_turn_stays_in_its_own():
    doc = spacy_sdp.make_dialogue(nlp, [("甲", ""), ("乙", "好的")])
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    assert texts(doc._.turns) == ["", "\n好的"]


def test_turns_follow_tokens_that_change_but_stay_as_many():
    doc = spacy_sdp.make_dialogue(nlp, [("甲", ["你", "好"]), ("乙", ["好的"])])
    assert list(map(len, doc._.turns)) == [2, 1]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
        retokenizer.split(doc[3], ["好", "的"], heads=[(doc[3], 0)] * 2)
    assert [token._.turn_number for token in doc] == [0, 0, 1, 1]
    assert list(map(len, doc._.turns)) == [1, 2]


def test_a_layer_is_stored_on_the_words_that_a_turn_has_now():
    doc = spacy_sdp.make_dialogue(nlp, [("甲", ["你", "好", "吗"])])
    doc._.edus = [doc[2:]]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    spacy_sdp.set_tree(doc, [(0, 1, "a")])
    assert [(e.head.text, e.dependent.text) for e in doc._.dialogue_tree.edges] == [("你好", "吗")]
    assert [edu.text for edu in doc._.edus] == ["你好", "吗"]


def test_every_slice_keeps_just_its_own_edges(doc):
    for start in range(len(doc)):
        for end in range(start + 1, len(doc) + 1):
            if doc[start:end].text.strip():
                assert edges(sliced(doc[start:end])) == edges(doc[start:end])


def test_joined_turns_keep_only_the_links_that_still_fit(doc):
    first, second, third, fourth = doc._.turns
    joined = Doc.from_docs([sliced(turn) for turn in (first, third, fourth)])
    assert [turn._.speaker for turn in joined._.turns] == ["Q", "A", "Q"]
    assert edges(joined) == edges(first) + edges(doc[third.start :])
    other = chat(nlp, "他 说 ， 快递 来 过 啦")
    spacy_sdp.set_tree(other, [], [4])
    assert edges(Doc.from_docs([other, sliced(second)])) == edges(second)
