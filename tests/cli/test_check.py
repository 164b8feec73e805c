import csv
from collections import Counter

import pytest

from spacy_sdp.review import checking
from spacy_sdp.review.formalism import Formalism
from spacy_sdp.review.typos import find_typos
from tests.helpers import TINY, run
from tests.review.helpers import dialogue, graph, save

GOOD = graph("The dog/1:BV|3:ARG1 chased/0:root a cat/3:ARG2|4:BV")


@pytest.fixture(autouse=True)
def loaded(monkeypatch, tmp_path, en_dm, zh_dialogue):
    monkeypatch.setattr(checking, "load", {"en_dm": en_dm, "zh_dialogue": zh_dialogue}.get)
    monkeypatch.chdir(tmp_path)


def check(folder, *blocks, options=()):
    return run("check", save(folder, *blocks).name, *options)


def test_good_gold_is_counted(tmp_path):
    result = check(tmp_path, GOOD)
    assert result.exit_code == 0 and result.stdout.splitlines() == [
        *("Gold: sentences 1, tops 1, words 5, edges 4", "Labels: BV 2, ARG1 1, ARG2 1"),
        *("", "Found nothing wrong."),
    ]


@pytest.mark.parametrize(
    ("block", "finding", "status"),
    [
        (graph("a/0:root b/1:AGR1"), "line 8: 'AGR1'; did you mean 'ARG1'?", 1),
        (graph("a/0:root b/1:bv"), "line 8: 'bv'; did you mean 'BV'?", 1),
        (graph("a/0:root b/1:ARG5"), "line 8: 'ARG5' is used once", 0),
        (graph("a/0:root b/3:ARG1 c/2:ARG1"), "line 8: b (2) -> c (3) -> b (2)", 1),
        (graph("a/0:root|1:ARG1"), "line 7: a (1) -> a (1)", 1),
        (graph("a/0:root b/9:ARG1"), "line 8: there is no word 9", 1),
        (graph("a/0:root b/1:ARG1 c/1:ARG1"), "line 7: 'a' has ARG1 2 times", 0),
        (graph("a/0:root b/1:ARG1|1:ARG2"), "line 8: 2 edges run from 'a' to 'b'", 0),
        (graph("a/0:root b/0:root"), "line 8: 'b' is a second top", 0),
        (graph("a b"), "line 7: the sentence has no top and no edges", 0),
        (graph("I cannot/0:root"), "line 8: [cannot] becomes [can] [not]", 0),
        (graph("Not yet", "no"), "line 8: Not yet", 0),
        (graph("Half/7:ARG1", "no"), "line 8: there is no word 7", 0),
        (graph("a/0:root b/1:ＡＲＧ１"), "line 8: 'ＡＲＧ１'; did you mean 'ARG1'?", 1),
        (graph("a/0:root b/1:ARG1,3:BV c"), "line 8: 'ARG1,3:BV' is read as one label", 1),
        (graph("a/0:root b/1:my~own").replace("~", " "), "line 8: 'my own': a label has no", 1),
        (graph("a/0:root b/1:_"), "line 8: the edge has no label", 1),
        ("# text = Go on.\n" + graph("Go/0:root on"), "line 9: the words end where", 0),
        ("# text = Go on\n" + graph("Go/0:root in"), "line 9: the words go on with 'in'", 0),
        (graph("a/0:root b").replace("b" + "\t_" * 5, "b\t_\t_\t_\t_\t1"), "line 8: HEAD is", 0),
        (graph("a/0:root").replace("_\n", "Heads=?\n"), "line 7: 'a' has Heads=?", 0),
        (GOOD, "line 7: as at gold.conllu, line 1", 0),
    ],
)
def test_a_graphs_fault_has_its_line(tmp_path, block, finding, status):
    result = check(tmp_path, GOOD, block, options=["--base", "en_dm"])
    assert f"  gold.conllu, {finding}" in result.stdout and result.exit_code == status


@pytest.mark.parametrize(
    ("turns", "finding"),
    [
        (["好/1:qst-asn"], "line 6: 'qst-asn'; did you mean 'qst-ans'?"),
        (["好/6:obj 的/5:adjct"], "line 6: 的 (6) -> 好 (5) -> 的 (6)"),
        (["好/1:obj"], "line 6: obj is syntactic, but joins two EDUs"),
        (["好/1:elbr 的/5:cause"], "line 7: cause joins EDUs, but is inside one"),
        (["好/1:elbr |的/1:elbr"], "line 7: turn 1 has 2 roots"),
        (["好/6:elbr", "的/1:elbr"], "line 6: turn 1 hangs from a later one"),
        (["好/1:"], "line 6: the edge has no label"),
        (["好/0:root"], "line 6: turn 1 hangs from no other"),
        (["好/1:elbr 的"], "line 7: words with no head in turn 1: 1"),
        (["谢/1:elbr 谢/5:obj"], "line 6: [谢] [谢] becomes [谢谢]"),
    ],
)
def test_a_trees_fault_has_its_line(tmp_path, turns, finding):
    result = check(tmp_path, dialogue("到/0:root 了/1:adjct 吗/1:adjct ？/1:punc", *turns))
    assert f"  gold.conllu, {finding}" in result.stdout


@pytest.mark.parametrize(
    ("name", "place"),
    [
        ("a.sdp", "line 11"),
        ("a.conll", "line 10"),
        ("a.mrp", "line 2"),
        ("a.spacy", "item 2, word 2"),
    ],
)
def test_other_formats_have_places_too(tmp_path, name, place):
    run("convert", save(tmp_path, GOOD, graph("a/0:root b/1:AGR1")), name)
    assert f"{name}, {place}: 'AGR1'" in run("check", name).stdout


@pytest.mark.parametrize("dialect", [csv.excel, csv.excel_tab, csv.unix_dialect])
@pytest.mark.parametrize(
    "block",
    ['# text = "Go"\n' + graph('" Go/0:root "', "yes"), dialogue("走/0:root", reviewed="y")],
)
def test_a_spreadsheets_doing_is_named(tmp_path, block, dialect):
    with (tmp_path / "sheet.conllu").open("w", encoding="utf-8", newline="") as file:
        rows = ((line.split("\t") + [""] * 9)[:10] for line in block.splitlines())
        csv.writer(file, dialect).writerows(rows)
    result = run("check", "sheet.conllu")
    assert result.exit_code == 1 and "a spreadsheet seems to have saved this" in result.stdout


def test_respelled_words_and_a_whole_tree_beside_the_graph_are_no_slips(tmp_path):
    block = (
        "# text = zum Café\n1-2\tzum\t_\t_\t_\t_\t_\t_\t_\t_\n"
        "1\tzu\t_\t_\t_\t_\t3\tcase\t0:root\t_\n2\tdem\t_\t_\t_\t_\t3\tdet\t_\t_\n"
        "3\tCafé\t_\t_\t_\t_\t0\troot\t2:BV\t_\n\n"
    )
    result = check(tmp_path, block, "# text = Cafe\u0301  open\n" + graph("Café open/0:root"))
    assert result.exit_code == 0 and "slips" not in result.stdout


def test_another_formalism_is_not_judged_by_the_bases(tmp_path):
    result = check(tmp_path, graph("a/0:root|2:acl b/1:nsubj"), options=["--base", "en_dm"])
    assert result.exit_code == 0 and "few rules apply" in result.stdout
    assert "Cycles: 1" in result.stdout and "not a known label" not in result.stdout


def test_without_a_scheme_a_typo_is_near_a_common_label():
    counts = Counter({"verb_ARG1": 40, "verb_ARG3": 1, "vreb_ARG1": 1, "Verb_ARG1": 5, "x": 1})
    typos = find_typos(counts, Formalism(has_turns=False))
    assert typos == {"vreb_ARG1": "verb_ARG1", "Verb_ARG1": "verb_ARG1"}


def test_every_bad_sentence_is_found_and_long_lists_are_cut(tmp_path):
    blocks = [graph("a/7:ARG1")] * 12
    assert "and 2 more" in check(tmp_path, *blocks).stdout
    assert check(tmp_path, *blocks, options=["--all"]).stdout.count("no word 7") == 12


def test_text_does_not_steer_the_terminal(tmp_path):
    result = check(tmp_path, graph("a/0:root \x1b[2J/1:\x1b[31m"), graph("\x1b[2J", "no"))
    assert "\x1b" not in result.output and "\ufffd[31m" in result.stdout


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.conllu", graph("Go/0:root", "no"), "nothing is marked as reviewed"),
        ("a.conllu", "", "no edges to train on"),
        ("a.txt", "Just text.", "raw text must be parsed first"),
        ("a.html", "<!DOCTYPE html>", "give the file that it saves"),
    ],
)
def test_a_file_without_gold_fails(tmp_path, name, content, cause):
    result = run("check", save(tmp_path, content, name=name))
    assert result.exit_code == 1 and cause in result.output


def test_graphs_and_dialogues_dont_mix(tmp_path):
    save(tmp_path, TINY.read_text(), name="a.conllu")
    save(tmp_path, dialogue("走/0:root"), name="b.conllu")
    assert "b.conllu: graphs and dialogues" in run("check", ".").stderr


@pytest.mark.parametrize(
    ("block", "cause"),
    [
        (graph("a/0:root b/1:ARG1,3:BV c"), "line 8: 'ARG1,3:BV' is read as one label"),
        (graph("a/0:root b/1:_"), "line 8: the edge has no label"),
        ('"# text = a, b"\n' + GOOD, "line 7: a spreadsheet seems to have saved this"),
    ],
)
def test_training_stops_at_a_slip_that_it_would_learn(tmp_path, block, cause):
    result = run("train", save(tmp_path, GOOD, block).name, "tuned", "--base", "en_dm")
    assert result.exit_code == 1 and f"gold.conllu, {cause}" in result.stderr
