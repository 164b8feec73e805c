import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_sdp.cli import app
from spacy_sdp.graphs import Arc, Sentence, Word, formats


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    words = [Word("Cats", tag="NNS"), Word("purr", tag="VBP"), Word(".", tag=".")]
    formats.write([Sentence(words, [Arc(1, 0, "ARG1")], [1])], "gold.sdp")
    formats.write([Sentence(words, [Arc(1, 0, "ARG1"), Arc(1, 2, "P")], [1])], "system.spacy")
    formats.write([Sentence(words)], "edgeless.conllu")
    formats.write([Sentence(words[1:], tops=[0])], "other.mrp")


def evaluate(arguments, input=None):
    return CliRunner().invoke(app, ["evaluate", *arguments.split()], input, catch_exceptions=False)


@pytest.mark.parametrize(("option", "lp"), [("", 2 / 3), ("--no-tops", 0.5), ("--no-punct", 1)])
def test_json(option, lp):
    scores = json.loads(evaluate(f"gold.sdp system.spacy --json {option}").stdout)
    assert list(scores) == ["lp", "lr", "lf", "up", "ur", "uf", "lm", "um"]
    assert scores["lp"] == lp


def test_json_per_label_from_standard_input():
    result = evaluate("gold.sdp - --json --per-label", Path("gold.sdp").read_text())
    assert json.loads(result.stdout)["per_label"]["ARG1"] == {"p": 1, "r": 1, "f": 1}


def test_table():
    lines = evaluate("gold.sdp system.spacy --per-label").stdout.splitlines()
    rows = [" ".join(line.split()) for line in lines]
    assert "Labelled 66.67 100.00 80.00 0.00" in rows
    assert "P 0.00 0.00 0.00 0 1" in rows


def test_a_system_without_edges_draws_a_warning():
    result = evaluate("gold.sdp edgeless.conllu")
    assert (result.exit_code, result.stderr) == (0, "Warning: edgeless.conllu: no edges to score\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("edgeless.conllu gold.sdp", "the gold has no edges"),
        ("gold.sdp other.mrp", "the texts differ: gold sentence 1"),
        ("- -", "only one of"),
    ],
)
def test_errors(arguments, message):
    result = evaluate(arguments)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


def test_graphs_are_not_scored_against_a_pipeline():
    result = evaluate("gold.sdp en_dm")
    assert result.exit_code == 1
    assert "gold.sdp was read as graphs, so SYSTEM must be a file of parses" in result.stderr
