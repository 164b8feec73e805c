"""Scoring the links between turns."""

import json
from pathlib import Path

import pytest

from spacy_sdp.dialogues import formats
from tests.dialogues.helpers import CHATS
from tests.dialogues.linked import ANNOTATION, CORPUS, LOG, MODDP, linked
from tests.helpers import run


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("irc").mkdir()
    files = {"irc/a.ascii.txt": LOG, "irc/a.annotation.txt": ANNOTATION, "eval.csv": MODDP}
    for name, text in (files | {"dev.json": json.dumps(CORPUS)}).items():
        Path(name).write_text(text, encoding="utf-8")


def scores(gold, system):
    return json.loads(run("evaluate", gold, system, "--json").stdout)


def test_links_and_pairs_stand_beside_their_baselines():
    lines = ["bo: my turn < 0 tp-chg", "cy: me < 0 qst-ans", "cy: but be quick < 2 elbr"]
    formats.write_docs([linked("ann: who has wood?", *lines)], "out.conllu")
    rows = [line.split() for line in run("evaluate", "dev.json", "out.conllu").stdout.splitlines()]
    assert [" ".join(row) for row in rows[2:]] == [
        "P R F Gold",
        "Links between turns 100.00 66.67 80.00 3",
        "previous-turn rule 33.33 33.33 33.33 3",
        "Question-answer pairs 100.00 100.00 100.00 1",
        "question-mark rule 0.00 0.00 0.00 1",
    ]


def test_in_irc_a_threads_start_counts_and_context_does_not():
    lines = ["ann: how do i mount it? < 0 tp-chg", ": bo has joined #help < 1 elbr"]
    lines += ["bo: ann: use <mount> < 1 qst-ans", "ann: cheers < 3 stm-rsp"]
    formats.write_docs([linked("cy: old news", *lines)], "out.spacy")
    found = scores("irc", "out.spacy")
    assert (found["link_f"], found["previous_turn_f"], found["qa_f"]) == (0.75, 0.25, None)


def test_a_pipeline_scores_as_its_parses_do():
    run("parse", "zh_dialogue", "eval.csv", "-o", "out.spacy")
    assert [dialogue.links for dialogue in formats.read("out.spacy")] == [[], []]
    found = scores("eval.csv", "zh_dialogue")
    assert found == scores("eval.csv", "out.spacy")
    assert (found["qa_f"], found["question_mark_f"], found["inner_las"]) == (1, 1, None)


def test_a_treebank_has_those_rows_too():
    found = scores(CHATS, CHATS)
    assert (found["inner_las"], found["link_f"], found["qa_f"]) == (1, 1, 1)


@pytest.mark.parametrize(
    ("gold", "system", "message"),
    [
        ("dev.json", "en_dm", "has no dialogue_parser"),
        ("dev.json", "en_dialog", "Can't find the pipeline"),
        ("dev.json", "out.spacy", "out.spacy: No such file"),
        ("help.log", "help.log", "no arcs or EDUs or links"),
    ],
)
def test_what_cannot_be_scored(gold, system, message):
    Path("help.log").write_text(LOG)
    result = run("evaluate", gold, system)
    assert result.exit_code == 1 and message in result.stderr
