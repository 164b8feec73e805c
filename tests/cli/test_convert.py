import json
from pathlib import Path

import pytest
from spacy.vocab import Vocab
from typer.testing import CliRunner

from spacy_sdp.cli import app
from spacy_sdp.graphs import Sentence, Word, formats, graph_keys, set_graph, to_doc

SDP = "#SDP 2015\n#7\n1\tCats\tcat\tNNS\t-\t-\tn:x\tARG1\n2\tpurr\tpurr\tVBP\t+\t+\t_\t_\n\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.sdp").write_text(SDP)


def convert(arguments, input=None):
    return CliRunner().invoke(app, ["convert", *arguments.split()], input, catch_exceptions=False)


def test_inputs_are_joined_in_order():
    Path("b.sdp").write_text(SDP.replace("#7", "#8"))
    assert convert("b.sdp b.spacy").output == ""
    assert convert("b.spacy a.sdp out.mrp.gz").output == ""
    assert [sentence.id for sentence in formats.read("out.mrp.gz")] == ["8", "7"]


@pytest.mark.parametrize("format", ["conllu", "mrp", "spacy"])
def test_pipes(format):
    piped = convert(f"- - --to {format}", SDP).stdout_bytes
    assert convert("- - --to sdp", piped).stdout == SDP


def test_in_place_with_one_line_of_warning():
    result = convert("a.sdp a.sdp --to sdp2014")
    assert (result.exit_code, result.stdout) == (0, "")
    assert result.stderr == "Warning: SDP 2014 has no place for: frames (1)\n"
    assert Path("a.sdp").read_text().startswith("#7\n1\tCats\tcat\tNNS\t-\t-\tARG1\n")


def test_graph_keys():
    doc = to_doc(Vocab(), [Sentence([Word("Cats"), Word("purr")])], graph_key="dm")
    set_graph(doc, [(1, 0, "ACT", 1.0)], [1], key="psd")
    formats.write_docs([doc], "two.spacy")
    convert("two.spacy copy.spacy")
    (copy,) = formats.read_docs("copy.spacy", Vocab())
    assert sorted(graph_keys(copy)) == ["dm", "psd"]
    graph = json.loads(convert("copy.spacy - --to mrp --graph-key psd").stdout)
    assert (graph["framework"], graph["edges"][0]["label"]) == ("psd", "ACT")
    assert "no graph 'pas'" in convert("copy.spacy - --graph-key pas").stderr


def test_a_tree_without_deps_is_not_converted_silently():
    result = convert("- out.sdp", "1\tHi\t_\t_\t_\t_\t0\troot\t_\t_\n")
    assert "found no edges" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing.sdp a.sdp", "missing.sdp: No such file"),
        ("a.sdp bad.sdp a.sdp", "bad.sdp, line 6: expected"),
        ("bad.sdp new.conllu", "bad.sdp, line 6: expected"),
        ("empty.sdp a.sdp", "empty.sdp: found no sentences"),
        ("raw.txt a.sdp", "raw text must be parsed first"),
        ("bare.spacy a.sdp", "store_user_data=True"),
        ("bare.spacy new.spacy", "store_user_data=True"),
        (". a.sdp", "not a Redwoods profile"),
        ("a.sdp new.xyz", "name the format"),
        ("a.sdp a.sdp --to redwoods", "can't write the format 'redwoods'"),
        ("a.sdp a.sdp --from xml", "can't read the format 'xml'"),
    ],
)
def test_a_failure_is_one_line_and_changes_no_file(arguments, message):
    Path("bad.sdp").write_text(SDP + "oops\n")
    Path("empty.sdp").touch()
    Path("raw.txt").write_text("Cats purr.")
    formats.write_docs([to_doc(Vocab(), [Sentence([Word("Hi")])], graph_key=None)], "bare.spacy")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = convert(arguments)
    (line,) = result.stderr.splitlines()
    assert result.exit_code == 1
    assert line.startswith("Error: ") and message in line
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
