"""`parse` on files as people have them."""

import gzip
import os
import sys
from pathlib import Path

import pytest
import spacy

from spacy_sdp import SdpError
from spacy_sdp.cli.inputs import find_paths
from spacy_sdp.dialogues import formats
from spacy_sdp.files.docbin import read_docbin
from tests.dialogues.chats import layouts
from tests.helpers import run

CHAT = '{"messages": [{"role": "Q", "content": "好"}]}\n'


@pytest.fixture(autouse=True)
def segmenter(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    nlp = spacy.blank("xx")
    nlp.add_pipe(
        "edu_segmenter", config={"model": {"@architectures": "spacy_sdp.PunctuationRule.v1"}}
    )
    nlp.initialize()
    nlp.to_disk("nlp")


def parse(source, *options):
    return run("parse", "nlp", source, "-o", "out.spacy", *options)


def test_it_says_what_it_read_and_keeps_times_and_ids():
    export = layouts.telegram([("A", "one"), ("B", "two"), ("A", "three")])
    export["messages"][2]["reply_to_message_id"] = 1
    Path("result.json").write_text(layouts.pretty(export))
    assert parse("result.json").stderr == "Read: 1 chat, 3 turns, 2 speakers, as telegram\n"
    (doc,) = read_docbin("out.spacy", spacy.Vocab())
    last = doc._.turns[2]
    assert (last._.time, last._.message_id, last._.reply_to) == ("2024-03-14T12:00:00", "2", "1")
    assert doc[:]._.time is None
    assert next(formats.read("out.spacy")).turns[2].reply_to == "1"


def test_columns_and_an_encoding_can_be_named():
    Path("a.csv").write_text("누구,말,건\n고객,배송은 언제 되나요?,7\n", encoding="euc-kr")
    assert "read as GB18030. If it isn't Chinese, name the file's encoding with --encoding" in (
        parse("a.csv").stderr
    )
    columns = "--speaker-column", "누구", "--text-column", "말", "--id-column", "건"
    assert parse("a.csv", "--encoding", "euc-kr", *columns).exit_code == 0
    (chat,) = formats.read("out.spacy")
    assert (chat.id, chat.turns[0].speaker, chat.turns[0].text) == (
        "7",
        "고객",
        "배송은 언제 되나요?",
    )
    assert "unknown encoding 'korean2'" in parse("a.csv", "--encoding", "korean2").stderr


@pytest.mark.parametrize("bad", [CHAT[:30], "oops", "[1, 2]"])
def test_a_bad_first_line_costs_only_itself(bad):
    Path("a.jsonl").write_text(f"{bad}\n{CHAT}{CHAT}", encoding="utf-8")
    assert "Failed: a.jsonl, line 1" in parse("a.jsonl").stderr
    assert len(list(formats.read("out.spacy"))) == 2


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_whose_name_is_not_utf8_and_one_with_an_endless_line():
    Path("chats").mkdir()
    Path(os.fsdecode(b"chats/caf\xe9.txt")).write_text("Q: hi")
    Path("chats/long.txt.gz").write_bytes(gzip.compress(b"a" * 11_000_000, 1))
    assert "long.txt.gz, line 1: the line has over 10,000,000 characters" in parse("chats").stderr
    assert [chat.id for chat in formats.read("out.spacy")] == ["caf\\xe9"]


def test_standard_input_cannot_be_the_output(monkeypatch):
    Path("a.txt").write_text("Q: hi")
    with Path("a.txt").open() as file, pytest.raises(SdpError, match="is also an input"):
        monkeypatch.setattr("sys.stdin", file)
        find_paths(None, "./a.txt")
