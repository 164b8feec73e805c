import json
from pathlib import Path

import pytest
import spacy

from spacy_sdp.cli import progress
from spacy_sdp.graphs import formats
from tests.helpers import TINY, run

TEXT = "The dog barked. Cats sleep.\nShe left.\n"
SENTENCES = ["The dog barked.", "Cats sleep.", "She left."]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.txt").write_text(TEXT)


def test_the_default_output_is_a_list_of_edges():
    result = run("parse", "en_dm", "--text", "The dog saw the dog.")
    lines = result.stdout.splitlines()
    assert lines[:2] == ["The dog saw the dog.", "  top: saw"]
    assert [line.split()[:3] for line in lines[2:-1]] == [
        ["The", "-BV->", "dog[2]"],
        ["saw", "-ARG1->", "dog[2]"],
        ["saw", "-ARG2->", "dog[5]"],
        ["the", "-BV->", "dog[5]"],
    ]
    assert result.stderr == ""


@pytest.mark.parametrize("format", formats.OUTPUT_FORMATS)
def test_every_output_format(format):
    assert run("parse", "en_dm", "in.txt", "-o", "out", "--to", format).exit_code == 0
    first, *others = formats.read("out", format)
    assert sorted(arc[:3] for arc in first.arcs) == [(0, 1, "BV"), (2, 1, "ARG1")]
    assert len(others) == 2


def test_standard_input_and_folders():
    assert run("parse", "en_dm", input=TEXT).stdout == run("parse", "en_dm", "in.txt").stdout != ""
    Path("texts/more").mkdir(parents=True)
    Path("texts/more/b.txt").write_text("Rain fell.")
    Path("in.txt").rename("texts/a.txt")
    run("parse", "en_dm", "texts", "-o", "out.conllu")
    assert [sentence.text for sentence in formats.read("out.conllu")] == [*SENTENCES, "Rain fell."]


@pytest.mark.parametrize("name", ["in.csv", "in.JSONL"])
def test_a_file_of_fields_is_not_quietly_taken_for_text(name):
    Path("in.txt").rename(name)
    guessed, named = run("parse", "en_dm", name), run("parse", "en_dm", name, "--from", "lines")
    assert "parsed as raw text" in guessed.stderr
    assert (named.stdout, named.stderr) == (guessed.stdout, "")


def test_a_corpus_keeps_its_words_and_loses_its_edges():
    gold = list(formats.read(TINY))
    gold[0].words[5].form = "Old-English"
    gold[1].arcs = [arc._replace(label="made-up") for arc in gold[1].arcs]
    formats.write(gold, "gold.conllu")
    run("parse", "en_dm", "gold.conllu", "-o", "out.conllu")
    parsed = list(formats.read("out.conllu"))
    kept = [
        [(s.id, w.form, w.lemma, w.tag, w.head) for s in c for w in s.words] for c in (parsed, gold)
    ]
    assert kept[0] == kept[1]
    assert {arc.label for arc in parsed[1].arcs} == {"ARG1", "ARG2", "BV"}
    assert 0.5 < json.loads(run("evaluate", "gold.conllu", "out.conllu", "--json").stdout)["lf"] < 1


def test_the_threshold_option():
    lines = run("parse", "en_dm", "--text", "She left.", "--threshold", 1).stdout.splitlines()
    assert lines == ["She left.", "  top: left", ""]


def test_progress_goes_to_standard_error(monkeypatch):
    quiet = run("parse", "en_dm", "in.txt")
    monkeypatch.setattr(progress, "_QUIET_SECONDS", -1)
    result = run("parse", "en_dm", "in.txt")
    assert "10 words" in result.stderr
    assert result.stdout == quiet.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            "en_xx in.txt",
            "Can't find the pipeline 'en_xx'. Give a bundled name (en_dialogue, en_dm,",
        ),
        ("numpy in.txt", "Can't find the pipeline 'numpy'"),
        ("en_dm --text \udce9", "not valid UTF-8"),
        ("en_dm in.txt --to json", ", or list"),
        ("en_dm in.txt --graph-key psd -o out.spacy", "--graph-key: dm"),
        ("blank in.txt", "has no semantic_parser"),
        ("en_dm missing.txt", "missing.txt: No such file"),
        ("en_dm in.txt --text Hi", "not both"),
        ("en_dm in.txt -o in.txt", "also an input"),
        ("en_dm in.txt -o out.xyz", "end the name in one of"),
        ("en_dm in.txt --from xml", "can't read the format"),
        ("en_dm in.txt --graph-key psd", "--graph-key: dm"),
        ("en_dm broken.conllu -o old.sdp", "broken.conllu, line 3"),
        ("en_dm huge.txt -o old.sdp", "the limit for one line or paragraph is 1,000,000"),
    ],
)
def test_bad_input_gets_one_line_and_damages_nothing(arguments, message):
    if "blank" in arguments:
        spacy.blank("en").to_disk("blank")
    Path("old.sdp").write_text("old")
    Path("broken.conllu").write_text("1\tHi" + "\t_" * 8 + "\n\n1\tHo\n")
    Path("huge.txt").write_text("word " * 200_001)
    result = run("parse", *arguments.split())
    assert result.exit_code == 1
    assert message in result.stderr
    assert result.stderr.count("\n") == 1
    assert (Path("old.sdp").read_text(), Path("in.txt").read_text()) == ("old", TEXT)
