import csv
import json
from xml.etree import ElementTree

import pytest

import spacy_sdp
from spacy_sdp.files import records
from tests.helpers import ROOT, run

CHAT = ROOT / "docs" / "chat.txt"


def read_csv(path, **options):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, **options))


def test_triples_as_json_lines():
    result = run("parse", "en_dm", "--extract", "triples", input="\nHi.\nThe cat wasn't fed.\n")
    (row,) = map(json.loads, result.stdout.splitlines())
    assert row.pop("score") > 0.5
    assert row == {
        "doc": 2,
        "subject": None,
        "predicate": "fed",
        "object": "The cat",
        "negated": True,
        "sentence": "The cat wasn't fed.",
    }


def test_what_cannot_be_extracted_is_refused_before_parsing(tmp_path):
    nlp = spacy_sdp.load("en_dm", config={"components": {"semantic_parser": {"graph_key": "my"}}})
    nlp.to_disk(tmp_path / "named")
    nlp.get_pipe("semantic_parser").cfg["scheme"] = None
    nlp.to_disk(pipeline := tmp_path / "unnamed")
    triples = ["--text", "Dogs bark.", "--extract", "triples"]
    assert "--scheme dm" in run("parse", pipeline, *triples, "-o", tmp_path / "out.csv").stderr
    pairs = ["parse", "zh_dialogue", CHAT, "--extract", "pairs", "--label", "qst_ans"]
    assert "no discourse label" in run(*pairs, "-o", tmp_path / "out.csv").stderr
    assert len(list(tmp_path.iterdir())) == 2
    for arguments in ([pipeline, "--scheme", "dm"], [tmp_path / "named"]):
        assert json.loads(run("parse", *arguments, *triples).stdout)["predicate"] == "bark"


def test_pairs_as_csv(tmp_path):
    run("parse", "zh_dialogue", CHAT, "--extract", "pairs", "-o", tmp_path / "faq.csv")
    header, *_, last = read_csv(tmp_path / "faq.csv")
    assert header[:3] == ["dialogue", "question_speaker", "question"]
    assert last[:4] == ["chat", "客户", "如果不合适，可以退货吗？", "客服"]
    result = run("parse", "zh_dialogue", CHAT, "--extract", "pairs", "--label", "stm-rsp")
    assert {json.loads(line)["label"] for line in result.stdout.splitlines()} == {"stm-rsp"}


@pytest.mark.parametrize(("format", "delimiter"), [("csv", ","), ("tsv", "\t")])
def test_cells_that_a_spreadsheet_would_run_stay_text(tmp_path, format, delimiter):
    formulas = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t1", "\r1", "\n=1", "＝1"]
    rows = [[cell, 0.5] for cell in [*formulas, 'a,"b"\n=c']]
    records.write(rows, ["text", "score"], path := tmp_path / "table", format)
    cells = [row[0] for row in read_csv(path, delimiter=delimiter)[1:]]
    assert cells == [*(f"'{cell}" for cell in formulas), 'a,"b"\n=c']


def test_drawings_by_suffix_and_by_name(tmp_path):
    run("parse", "en_dm", "--text", "Dogs bark. Cats purr.", "-o", tmp_path / "a.svg")
    assert "purr" in ElementTree.parse(tmp_path / "a.svg").getroot().itertext()
    run("parse", "zh_dialogue", CHAT, "-o", tmp_path / "a.html")
    assert (tmp_path / "a.html").read_text(encoding="utf-8").count("sdp-speaker") == 6
    assert "ARG1 of bark" in run("parse", "en_dm", "--text", "Dogs bark.", "--to", "arcs").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["en_dm", "--extract", "pairs"], "needs a pipeline with a dialogue_parser"),
        (["zh_dialogue", "--extract", "triples"], "needs a pipeline with a semantic_parser"),
        (["en_dm", "--extract", "triples", "--to", "sdp"], "jsonl, csv, tsv"),
        (["en_dm", "--to", "csv"], "--extract triples or --extract pairs"),
        (["en_dm", "--scheme", "dm"], "--scheme goes with"),
        (["en_dm", "--label", "cond"], "--label goes with"),
    ],
)
def test_options_that_do_not_fit(arguments, message):
    result = run("parse", *arguments, "--text", "Hi")
    assert result.exit_code == 1 and message in result.stderr
