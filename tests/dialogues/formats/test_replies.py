"""The corpora of links between turns, and IRC logs."""

import json

import pytest

from spacy_sdp import FormatError
from spacy_sdp.dialogues import formats
from tests.dialogues.linked import ANNOTATION, CORPUS, LOG, MODDP


@pytest.fixture
def read(tmp_path):
    def read_text(name, text, format=None):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return list(formats.read(tmp_path / name, format))

    return read_text


def said(dialogue):
    return [(turn.speaker, turn.text) for turn in dialogue.turns]


@pytest.mark.parametrize(
    ("answer", "write"),
    [
        ("Question_answer_pair", lambda item: f"{json.dumps(item)}\n" * 2),  # STAC
        ("QAP", lambda item: json.dumps([item] * 2, indent=4)),  # Molweni
        ("Question-answer_pair", lambda item: json.dumps([item] * 2)),  # MSDC
    ],
)
def test_the_corpora_in_json(read, answer, write):
    first, second = read("dev.json", write(CORPUS).replace("QAP", answer))
    assert first == second and first.id == "7"
    assert said(first)[:2] == [("ann", "who has wood?"), ("bo", "my turn")]
    assert first.links == [(0, 2, "qst-ans"), (2, 3, "cont"), (1, 3, "stm-rsp")]


def test_a_backward_link_is_turned_round_and_a_repeated_one_counts_once(read):
    relations = [{"x": 2.0, "y": 0, "type": "Own"}] * 2
    (dialogue,) = read("dev.json", json.dumps({"relations": relations, "edus": CORPUS["edus"]}))
    assert dialogue.links == [(0, 2, "Own")]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"edus": None}, "a list of units"),
        ({"edus": [{"speaker": "ann"}]}, 'unit 0 has no "text"'),
        ({"relations": 3}, 'a list under "relations"'),
        ({"relations": [{"x": 0, "y": 1}]}, "a type and two of the 4 units"),
        *(({"relations": [{"x": x, "y": 1, "type": "QAP"}]}, "two of") for x in (4, -1, 1, False)),
    ],
)
def test_a_bad_dialogue_is_named(read, change, cause):
    items = [CORPUS, CORPUS | change]
    with pytest.raises(FormatError, match=f"a.json, line 2: dialogue 2: .*{cause}"):
        read("a.json", "\n".join(map(json.dumps, items)))
    with pytest.raises(FormatError, match=f"a.json: dialogue 2: .*{cause}"):
        read("a.json", json.dumps(items, indent=1))


def test_moddp(read):
    first, second = read("eval.csv", MODDP)
    assert said(first) == [("A", "几点开门？"), ("B", "九点"), ("B", "因为要打扫")]
    assert first.links == [(0, 1, "qst-ans"), (1, 2, "cause")]
    assert (second.id, said(second), second.links) == ("tv_2", [("A", "走吧")], [])
    quoted = "\n".join('"' + line.replace("\t", '"\t"') + '"' for line in MODDP.splitlines())
    assert read("quoted.csv", quoted) == [first, second]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("1,2", "1,4", "two of the 3 utterances"),
        ("1,2", "2,2", "two of the 3 utterances"),
        ("九点\t2", "九点\t3", "utterance 2 of 'tv_1'"),
        ("九点\t", "", "8 columns"),
    ],
)
def test_a_bad_row_of_moddp_is_named(read, old, new, cause):
    with pytest.raises(FormatError, match=f"eval.csv, line 2: expected {cause}"):
        read("eval.csv", MODDP.replace(old, new))


def test_a_title_above_moddps_rows_is_named(read):
    with pytest.raises(FormatError, match="eval.csv, line 1: expected 8 columns"):
        read("eval.csv", f"Development set\n{MODDP}")


def test_an_irc_log_has_the_links_beside_it(read, tmp_path):
    (tmp_path / "day.annotation.txt").write_text(ANNOTATION)
    (tmp_path / "day.tok.txt").write_text("<s> hi </s>")
    (log,) = read("day.ascii.txt", LOG)
    assert said(log) == [
        ("cy", "old news"),
        ("ann", "how do i mount it?"),
        (None, "bo has joined #help"),
        ("bo", "ann: use <mount>"),
        ("ann", "cheers"),
    ]
    assert [link[:2] for link in log.links] == [(1, 1), (1, 3), (2, 2), (3, 4)]
    assert (log.id, log.turns[3].time) == ("day", "09:02")
    assert list(formats.read(tmp_path)) == [log]


@pytest.mark.parametrize("bad", ["1 5 -", "1", "one two -"])
def test_a_bad_annotation_is_named(read, tmp_path, bad):
    (tmp_path / "day.annotation.txt").write_text(f"1 1 -\n{bad}\n")
    with pytest.raises(
        FormatError, match="day.annotation.txt, line 2: expected two of the log's 5"
    ):
        read("day.ascii.txt", LOG)


@pytest.mark.parametrize(
    ("notice", "line", "time"),
    [
        ("--- Log opened", "09:01 < ann> hi: all", "09:01"),
        ("09:00 -!- bo has joined", "09:01 <@ann> hi: all", "09:01"),
        ("[09:00:00] *** Joins: bo", "[09:01:30] <ann> hi: all", "09:01:30"),
        ("May 01 09:00:00 *\tbo has joined", "May 01 09:01:30 <ann>\thi: all", "May 01 09:01:30"),
        ("--> bo has joined", "[2024-05-01 09:01:30] <+ann> hi: all", "2024-05-01T09:01:30"),
        ("*** bo has joined", "<ann> hi: all", None),
        ("*** bo has joined", "\x1b[32m<\x0304ann\x03> \x02hi\x02: all\x1b[0m", None),
    ],
)
def test_the_logs_of_irc_clients(read, notice, line, time):
    (log,) = read("help.log", f"{notice}\n{notice}\n{line}\n\n")
    assert [turn.speaker for turn in log.turns] == [None, None, "ann"]
    assert (log.turns[2].text, log.turns[2].time, log.links) == ("hi: all", time, [])


@pytest.mark.parametrize(
    "text", ["[09:01] ann: hi <b> there", "* eggs first\n* then milk", "<ann>: hi"]
)
def test_other_text_is_no_irc_log(tmp_path, text):
    (tmp_path / "chat.txt").write_text(text)
    assert formats.detect(tmp_path / "chat.txt") == "transcript"
