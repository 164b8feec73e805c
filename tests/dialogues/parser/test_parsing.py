import pickle
import random

import pytest
import spacy
from spacy.training import Example

import spacy_sdp
from spacy_sdp import SdpError, SdpWarning
from spacy_sdp.dialogues import doc_to_dialogue, formats
from spacy_sdp.dialogues.pre_transformation import rule_pipeline
from spacy_sdp.ml.parser_model import get_network
from tests.dialogues.helpers import (
    add_parser,
    assert_whole_tree,
    chat,
    chat_examples,
    edges,
    texts,
    trained,
)
from tests.helpers import run_python, train

pytestmark = pytest.mark.filterwarnings("ignore:.*single characters")
POST_TRAN = {"links": "rule", "post_transform": {"@misc": "spacy_sdp.Transformation.v1"}}
TURNS = ["您 好 ， 订单 到 了 吗", "还 没 到", "如果 着急 ， 可以 取消"]


@pytest.fixture(scope="module")
def nlp():
    return trained()


def test_it_learns_trees_and_links_and_keeps_them_when_saved(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    for copy in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        scores = copy.evaluate(chat_examples(copy))
        assert scores["inner_las"] == scores["inter_las"] == scores["edu_f"] == 1


def test_a_parser_whose_training_diverged_says_so(nlp):
    broken = pickle.loads(pickle.dumps(nlp))
    get_network(broken.get_pipe("dialogue_parser").model).root.data.fill_(float("nan"))
    with pytest.raises(SdpError, match="learning rate"):
        broken("订单")


def test_an_untrained_parser_says_so():
    untrained = spacy.blank("zh")
    untrained.add_pipe("dialogue_parser")
    with pytest.raises(SdpError, match=r"(?s)'dialogue_parser' is untrained.*zh_dialogue"):
        untrained("好")


@pytest.mark.parametrize("speakers", ["Q", "QA", "甲乙丙", [None]])
@pytest.mark.parametrize("turns", [["好"], ["？"], ["你 好", "", "在 吗"], TURNS])
def test_small_dialogues(nlp, turns, speakers):
    doc = nlp(chat(nlp, *turns, speakers=speakers))
    assert_whole_tree(doc)
    assert texts(doc._.turns) == [turn.replace(" ", "") for turn in turns]


def test_a_batch_gives_what_each_gives_alone(nlp):
    def inputs():
        return ["", chat(nlp), chat(nlp, *TURNS), " ", chat(nlp, "好"), "一\n\n二", chat(nlp, "")]

    def shape(doc):
        return doc._.dialogue_tree and edges(doc), texts(doc._.edus), texts(doc._.turns)

    assert list(map(shape, nlp.pipe(inputs()))) == [shape(nlp(each)) for each in inputs()]
    assert nlp("")._.dialogue_tree is None


def test_whitespace_and_width_change_nothing(nlp):
    messy = spacy_sdp.make_dialogue(nlp, [("Q", "\u3000好\n的,  谢\t谢 "), ("A", "\u00a0好")])
    assert_whole_tree(nlp(messy))
    assert [edge.replace(",", "，") for edge in edges(messy)] == edges(
        nlp(chat(nlp, "好 的 ， 谢 谢", "好"))
    )


@pytest.mark.parametrize("settings", [{}, {"keep_edus": True}, POST_TRAN])
def test_even_a_barely_trained_parser_gives_a_tree_that_agrees_with_its_edus(settings):
    nlp = trained(steps=1, **settings)
    rng = random.Random(0)
    words = " ".join(TURNS).split()
    turns = [" ".join(rng.choices(words, k=rng.randrange(25))) for _ in range(120)]
    for doc in nlp.pipe(chat(nlp, *turns[start : start + 6]) for start in range(0, 120, 6)):
        assert_whole_tree(doc)
        signals = [edu._.signal_scores for edu in doc._.edus]
        assert signals == nlp.get_pipe("signal_detector").predict([doc])[0]


def test_the_tree_decides_the_edus_unless_they_are_given_or_kept():
    nlp = trained()
    turn = "亲 ， 已经 修改 了"
    assert texts(nlp(chat(nlp, turn))._.edus) == ["亲，已经修改了"]
    doc = chat(nlp, turn)
    doc._.edus = [doc[:3], doc[3:]]
    assert_whole_tree(nlp(nlp(doc)))
    assert texts(doc._.edus) == ["亲，已经", "修改了"]
    nlp.get_pipe("dialogue_parser").keep_edus = True
    assert texts(nlp(chat(nlp, turn))._.edus) == ["亲，", "已经修改了"]


def test_long_turns_and_dialogues_are_parsed_to_the_end(nlp):
    with pytest.warns(SdpWarning, match="A turn of more than 250 words"):
        doc = nlp(chat(nlp, "还 没 到 ， " * 500, *["好 的"] * 500))
    tree = doc._.dialogue_tree
    assert (len(tree.edges), len(tree.turn_roots)) == (2999, 501)
    assert doc._.edus[-1].end == len(doc)


def test_arcs_inside_turns_can_go_to_the_tokens():
    nlp = trained(set_syntax=True)
    doc = chat(nlp, *TURNS)
    doc[3].is_sent_start = True
    assert_whole_tree(nlp(doc))
    assert [s.text.strip() for s in doc.sents] == [
        "您好，",
        "订单到了吗",
        "还没到",
        "如果着急，可以取消",
    ]
    assert [(t.dep_, t.head.text) for t in doc[-5:-3]] == [("adv", "着急"), ("cond", "取消")]


def test_a_treebank_alone_gives_a_parser_with_the_papers_rules(tmp_path):
    rows = [("如果", 2, "adv"), ("着急", 0, "root"), ("，", 2, "punc"), ("取消", 2, "sasubj")]
    rows += [("吗", -1, "none")]
    lines = (f"{n}\t{w}\t_\t_\t_\t_\t{h}\t{d}\t_\t_\n" for n, (w, h, d) in enumerate(rows, 1))
    (tmp_path / "codt.conll").write_text("".join(lines), encoding="utf-8")
    with pytest.warns(SdpWarning, match="links them by rule"):
        nlp = trained(path=tmp_path / "codt.conll", post_transform=POST_TRAN["post_transform"])
    doc = nlp(chat(nlp, "如果 着急 ， 取消 吗", "取消"))
    assert {"取消 cond 着急", "取消 qst-ans 取消"} <= set(edges(doc))
    with nlp.select_pipes(disable="signal_detector"), pytest.raises(SdpError, match="signals"):
        nlp("好")
    nlp.get_pipe("dialogue_parser").links = "learned"
    with pytest.raises(SdpError, match="trained without links"):
        nlp("好")


def test_unannotated_words_teach_nothing():
    nlp = rule_pipeline()
    add_parser(nlp)
    train(nlp, chat_examples(nlp), 1)
    blank = chat(nlp, *TURNS)
    spacy_sdp.set_tree(blank, [])
    empty = Example(chat(nlp), chat(nlp))
    assert nlp.update([Example(chat(nlp, *TURNS), blank), empty])["dialogue_parser"] == 0


def test_training_needs_trees_and_warns_of_other_words():
    nlp = rule_pipeline()
    add_parser(nlp)
    with pytest.raises(SdpError, match="no example has a dialogue tree"):
        nlp.initialize(lambda: [Example(chat(nlp, "好"), chat(nlp, "好"))])
    with pytest.warns(SdpWarning, match="tokenizer splits"):
        losses = train(nlp, chat_examples(nlp, tokens="raw"), 2)
    assert losses["dialogue_parser"] > 0


def test_a_parser_of_words_warns_of_characters(nlp):
    with pytest.warns(SdpWarning, match="single characters"):
        nlp("如果着急可以取消订单修改地址")


def test_a_sourced_parser_works_alone(nlp):
    alone = spacy.blank("zh")
    alone.add_pipe("dialogue_parser", source=nlp)
    assert edges(alone(chat(alone, *TURNS[:2]))) == edges(nlp(chat(nlp, *TURNS[:2])))


def test_spacy_alone_loads_it_and_parses_in_two_processes(nlp, tmp_path):
    nlp.to_disk(tmp_path / "saved")
    formats.write_docs([chat(nlp, *TURNS), chat(nlp, "好 的")], tmp_path / "in.spacy")
    script = """
import spacy
nlp = spacy.load("saved")
docs = spacy.tokens.DocBin().from_disk("in.spacy").get_docs(nlp.vocab)
parsed = nlp.pipe(docs, n_process=2, batch_size=1)
spacy.tokens.DocBin(docs=parsed, store_user_data=True).to_disk("out.spacy")
"""
    run_python("-c", script, cwd=tmp_path)
    expected = [doc_to_dialogue(nlp(doc)) for doc in (chat(nlp, *TURNS), chat(nlp, "好 的"))]
    found = list(formats.read(tmp_path / "out.spacy"))
    assert [[arc[:3] for arc in d.arcs] for d in found] == [
        [arc[:3] for arc in d.arcs] for d in expected
    ]
