import csv
import json

import pytest

from spacy_sdp.cli.outputs import Extract, choose_report
from tests.dialogues.linked import group_chat
from tests.helpers import run
from tests.query.helpers import EN


@pytest.fixture
def extract(tmp_path):
    def rows(name, suffix="jsonl", labels=None, min_score=None):
        path = tmp_path / f"out.{suffix}"
        report = choose_report(str(path), None, Extract(name), labels, None, min_score)
        report.write([group_chat(), EN("")], None)
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file) if suffix == "csv" else map(json.loads, file))

    return rows


def test_pairs_keep_their_first_columns(extract):
    assert list(extract("pairs")[0].items()) == [
        *{"dialogue": "office", "question_speaker": "ann", "question": "who has the key"}.items(),
        *{"answer_speaker": "cy", "answer": "i do\nit is on my desk", "label": "qst-ans"}.items(),
        *{"score": 0.75, "question_turn": 0, "answer_turn": 2}.items(),
        *{"question_time": "2024-05-01T09:00:00", "answer_time": "2024-05-01T09:02:00"}.items(),
        ("response_seconds", 120),
    ]


def test_turns_edus_and_links(extract):
    names = "turn", "message_id", "thread", "head_turn", "label", "response_seconds", "unanswered"
    assert [[row[name] for name in names] for row in extract("turns")[:3]] == [
        [0, "100", 0, None, None, None, False],
        [1, "101", 1, 0, "tp-chg", None, True],
        [2, "102", 0, 0, "qst-ans", 120, False],
    ]
    edu = ["office", 3, 3, "cy", "it is on my desk", None, 2, "elbr", 0.75]
    assert list(extract("edus")[3].values()) == edu
    link = ["office", 0, "ann", "who has the key", 2, "cy", "i do", "qst-ans", 0.75, 120]
    assert [list(row.values()) for row in extract("links", labels=["qst-ans"])] == [link]
    assert (len(extract("links")), extract("links", min_score=0.8)) == (5, [])


def test_threads_and_unanswered_questions(extract):
    first, flat = extract("threads")[0], extract("threads", "csv")[1]
    assert (first["turns"], first["speakers"]) == ([0, 2, 3], ["ann", "cy"])
    assert first["text"] == "ann: who has the key\ncy: i do\ncy: it is on my desk"
    assert (flat["turns"], flat["response_seconds"], flat["n_unanswered"]) == ("1; 4", "180.0", "1")
    row = ["office", 1, "bo", "is the printer working", "2024-05-01T09:01:00", "101", 1]
    assert list(extract("unanswered")[0].values()) == row


def test_a_chat_with_times_gives_its_open_questions():
    chat = "[09:00] 客户: 可以退货吗\n[09:02] 客服: 可以的\n[09:05] 客户: 运费谁出"
    result = run("parse", "zh_dialogue", "--extract", "unanswered", input=chat)
    (row,) = map(json.loads, result.stdout.splitlines())
    assert (row["turn"], row["question"], row["time"]) == (2, "运费谁出", "09:05")


def test_threads_have_no_score_to_cut_at():
    result = run("parse", "zh_dialogue", "--text", "好", "--extract", "threads", "--min-score", 0.5)
    assert result.exit_code == 1 and "not threads" in result.stderr
