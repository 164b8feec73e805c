"""The commands and the program of docs/guides/correcting.md, as they are written there."""

import re
import shlex
from pathlib import Path

import spacy

from spacy_sdp.graphs import formats
from tests.helpers import ROOT, STEPS, named, run

GUIDE = (ROOT / "docs" / "guides" / "correcting.md").read_text(encoding="utf-8")
TEXT = "\n".join(f"The {who} loaded a crate." for who in "cook mate pilot clerk guard crew".split())


def blocks(language):
    return re.findall(f"```{language}\n(.*?)```", GUIDE, re.DOTALL)


def correct():
    """In the editor's place: finish all but one of the sentences."""
    chosen = run("review", "en_dm", "mine.txt").stdout
    Path("review.conllu").write_text(chosen.replace("reviewed = no", "reviewed = yes", 5))


def test_the_loop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SPACY_CONFIG_OVERRIDES", f"--{STEPS} 2")
    Path("mine.txt").write_text(TEXT)
    commands = [shlex.split(line)[1:] for block in blocks("sh") for line in block.splitlines()]
    assert len(commands) < 10
    printed = {}
    for command in commands:
        result = run(*command)
        assert result.exit_code == 0, result.output
        printed[command[0]] = result.output
        if "review.html" in command:
            correct()
    assert "Rehearsing 1 sentence" in printed["train"] and "Nothing was gained" in printed["train"]
    assert "1 sentence to more.html" in printed["review"]
    assert len(list(formats.read("parsed.conllu"))) == 6
    doc = spacy.load("my-parser")("The cook loaded a crate.")
    assert doc._.semantic_graph.triples() and doc[2].lemma_ == "load"


def test_the_program():
    (program,) = blocks("python")
    exec(program, names := {})
    graph = names["nlp"]("Ship the crates.")._.semantic_graph
    assert named(graph) == named(names["gold"]._.semantic_graph)
