"""No input steers the terminal, through a list or a message."""

import warnings

import pytest
import typer

from spacy_sdp.cli import listing
from spacy_sdp.cli.messages import plain_messages, say
from spacy_sdp.core import Arc, SdpError, warn
from spacy_sdp.dialogues import Dialogue, Turn
from spacy_sdp.graphs import Sentence, Word
from tests.helpers import run

each_control = pytest.mark.parametrize("control", ["\x1b", "\x07", "\x08", "\x9b", "\u202e"])


@each_control
def test_lists_show_no_control_characters(control, capsys):
    word, arcs = f"a{control}", [Arc(0, 1, f"L{control}")]
    sentence = Sentence(words=[Word(word), Word("b")], arcs=arcs, tops=[0])
    listing.write_sentences([sentence], "-")
    assert capsys.readouterr().out == "a� b\n  top: a�\n  a�  -L�->  b  1.00\n\n"
    turn = Turn(speaker=f"S{control}", text=f"{word} b", words=[word, "b"])
    listing.write_dialogues([Dialogue([turn], id=f"1{control}", arcs=arcs)], "-")
    assert capsys.readouterr().out == "# 1�\n(0) S�: a� b\n  a�  -L�->  b  1.00\n\n"


@each_control
def test_messages_show_no_control_characters(control, capsys):
    with pytest.raises(typer.Exit), plain_messages():
        warn(f"two  spaces{control}\r\nand more")
        say("Failed", f"a{control}\nb")
        raise SdpError(f"c{control}. Run:\n    this")
    with pytest.raises(typer.Exit), plain_messages():
        raise FileNotFoundError(2, "gone", f"d{control}")
    assert capsys.readouterr().err.split("\n") == [
        "Warning: two  spaces� and more",
        "Failed: a� b",
        "Error: c�. Run:",
        "    this",
        "Error: d�: gone",
        "",
    ]


def test_other_libraries_warnings_show_none_either(recwarn):
    with plain_messages():
        warnings.warn("a\x1b", stacklevel=1)
    assert str(recwarn.pop().message) == "a�"


def test_the_command_shows_none(tmp_path):
    (tmp_path / "a.txt").write_text("The printer \x1b[31mjammed.")
    (tmp_path / "b\x1b[31m.txt").write_bytes(b"\0")
    result = run("parse", "en_dm", tmp_path, "--to", "list")
    assert "printer �[31mjammed" in result.stdout and "b�[31m.txt" in result.stderr
    assert "\x1b" not in result.output
