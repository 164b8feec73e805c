import json
from pathlib import Path

import pytest

import spacy_sdp
from spacy_sdp.dialogues import formats as dialogue_formats
from spacy_sdp.dialogues.pre_transformation import rule_pipeline
from spacy_sdp.dialogues.view import Confidence
from spacy_sdp.training.selection import choose_view, select_turns
from tests.dialogues.helpers import CHATS, chat, trained
from tests.helpers import run


@pytest.fixture(scope="module")
def pipeline(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pipeline")
    trained().to_disk(folder)
    return folder


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_default_output_lists_each_turn(pipeline):
    lines = run("parse", pipeline, CHATS).stdout.splitlines()
    assert lines[:3] == ["# 1", "(0) Q: 您 好 ， | 订单 到 了 吗", "  root: 到"]
    link = lines[lines.index("(1) A: 还 没 到") + 1]
    assert link.split()[:4] == ["(0)", "到", "-qst-ans->", "到"]


@pytest.mark.parametrize("name", ["out.json", "out.conllu", "out.spacy"])
def test_parse_then_evaluate_gives_the_score_with_gold_words(pipeline, name):
    run("parse", pipeline, CHATS, "-o", name)
    scores = json.loads(run("evaluate", CHATS, name, "--json").stdout)
    assert {scores[f"{arcs}_{s}"] for arcs in ("inner", "inter") for s in ("uas", "las")} == {1}
    assert "100.00" in run("evaluate", CHATS, name, "--per-label").stdout.splitlines()[-1]


def test_raw_ignores_the_words_of_a_corpus(pipeline):
    run("parse", pipeline, CHATS, "--raw", "-o", "out.conllu")
    assert json.loads(run("evaluate", CHATS, "out.conllu", "--json").stdout)["word_f"] < 0.7


@pytest.mark.parametrize("name", ["in.spacy", "in.conllu"])
def test_edus_that_come_without_a_tree_are_kept(pipeline, name):
    doc = chat(rule_pipeline(), "还 没 到")
    doc._.edus = [doc[:1]]
    dialogue_formats.write_docs([doc], name)
    assert "Q: 还 | 没 到" in run("parse", pipeline, name).stdout
    spacy_sdp.set_tree(doc, [(2, 0, "elbr")])
    dialogue_formats.write_docs([doc], name)
    assert "Q: 还 没 到" in run("parse", pipeline, name).stdout


def test_a_folder_of_chats(pipeline):
    Path("chats").mkdir()
    Path("chats/a.txt").write_text("Q：好\nA：到\n", encoding="utf-16")
    Path("chats/b.csv").write_text("id,speaker,text\n9,Q,好\n", encoding="utf-8")
    run("parse", pipeline, "chats", "-o", "out.conllu")
    assert [(d.id, len(d.arcs)) for d in dialogue_formats.read("out.conllu")] == [
        ("a", 1),
        ("9", 0),
    ]
    assert "(1) A: 到" in run("parse", pipeline, input="Q: 好\nA: 到").stdout


def test_convert_knows_dialogues():
    run("convert", CHATS, "out.conllu")
    run("convert", "out.conllu", "out.spacy")
    run("convert", "out.spacy", "out.json")
    assert list(dialogue_formats.read("out.json")) == list(dialogue_formats.read(CHATS))


def test_transform():
    rows = [
        "1\t来\t_\t_\t_\t_\t0\troot\t_\t_",
        "2\t，\t_\t_\t_\t_\t1\tpunc\t_\t_",
        "3\t再\t_\t_\t_\t_\t1\tsasubj\t_\t_",
    ]
    Path("codt.conll").write_text("\n".join(rows), encoding="utf-8")
    run("transform", "codt.conll", "out.conllu")
    assert [arc.label for arc in next(dialogue_formats.read("out.conllu")).arcs] == ["punc", "temp"]


def test_the_surest_view_above_the_threshold_is_chosen():
    assert choose_view([(0.99, 0.97), (0.981, 0.99), (0.99, 0.99), ()], 0.98) == 2
    assert choose_view([(1.0, 0.98)], 0.98) is None


def test_views_are_merged_turn_by_turn():
    def view(label, link_score, *sure):
        doc = chat(rule_pipeline(), "一 二", "三 四", "五 六")
        arcs = [(0, 1, label), (3, 4, label), (6, 7, label), (0, 3, "elbr", link_score)]
        spacy_sdp.set_tree(doc, arcs, [0, 6], confidences=[Confidence(s, 1) for s in sure])
        return doc

    merged = select_turns([view("obj", 0.5, 0.99, 0.9, 0.1), view("att", 0.9, 0.9, 0.99, 0.1)], 0.8)
    assert [arc[:3] for arc in merged.arcs] == [(0, 1, "obj"), (0, 2, "elbr"), (2, 3, "att")]
    assert merged.turn_roots == [0, 2]
    assert len(select_turns([view("obj", 0.5, 0.9, 0.9, 0.1)], 0.8).arcs) == 2


def test_pseudo_labels_can_be_trained_on(pipeline):
    result = run("pseudo-label", pipeline, CHATS, "out.conllu", "--view", pipeline)
    assert "Kept the arcs of 7 of 7 turns" in result.stderr
    assert "req-proc" in trained(1, "out.conllu").get_pipe("dialogue_parser").labels


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("parse PIPELINE chat.txt -o old.sdp", "end the name in one of .json"),
        ("parse PIPELINE chat.txt --threshold 0.9", "need a pipeline with a semantic_parser"),
        ("parse PIPELINE bad.csv -o old.json", "bad.csv, line 1"),
        ("convert chat.txt old.json --from transcript", "parse them first"),
        ("evaluate CHATS chat.txt", "4 turns in the gold and 1"),
        ("pseudo-label PIPELINE chat.txt old.json --threshold 1", "none of 1 turns"),
        ("pseudo-label PIPELINE chat.txt old.json --view en_dm", "needs a dialogue_parser"),
    ],
)
def test_bad_input_gets_one_line_and_damages_nothing(pipeline, arguments, message):
    Path("chat.txt").write_text("Q: 好", encoding="utf-8")
    Path("bad.csv").write_text("a,b")
    Path("old.json").write_text("old")
    result = run(*({"PIPELINE": pipeline, "CHATS": CHATS}.get(a, a) for a in arguments.split()))
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert message in result.stderr
    assert Path("old.json").read_text() == "old"
