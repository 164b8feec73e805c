"""Output that UD's validator and mtool accept, and that people can edit."""

import json
import re
import unicodedata
from dataclasses import replace
from datetime import date

import pytest
from spacy.vocab import Vocab

from spacy_sdp import FormatError, SdpWarning, set_graph
from spacy_sdp.dialogues import formats as dialogue_formats
from spacy_sdp.dialogues.records import Dialogue, Turn
from spacy_sdp.graphs import Arc, Sentence, Word, formats

pytestmark = pytest.mark.filterwarnings("error::spacy_sdp.errors.SdpWarning")

BREAKING = ["a\tb", "a\nb", "a\r\n b", "a\n", "a ", "\0", "订单\0号"]
ODD = [*BREAKING, "a  b", "cafe\u0301", "\uf900", "\ufffd", "\x1b[31m", "a\u2028b", "%0A|\t=,"]
GAPPED = """\
# text = Ann won and Bo too
1 Ann _ _ _ _ 2 nsubj 2:nsubj _
2 won _ _ _ _ 0 root 0:root _
3 and _ _ _ _ 4 cc 4.1:cc _
4 Bo _ _ _ _ 2 conj 2:dep|4.1:nsubj|5:dep _
4.1 won _ _ _ _ _ _ 2:conj CopyOf=2
5 too _ _ _ _ 4 orphan 4.1:advmod _

"""


def tabbed(text):
    return re.sub(r"(?m)^\d.*", lambda row: row[0].replace(" ", "\t"), text)


def assert_level_one(path):
    """The rules of the first level of UD's validator."""
    text = path.read_bytes().decode()
    assert unicodedata.is_normalized("NFC", text)
    assert not re.search("[\0\r\ufffd]", text)
    for block in text.removesuffix("\n\n").split("\n\n"):
        rows = [line.split("\t") for line in block.split("\n") if not line.startswith("#")]
        assert [row[0] for row in rows] == [str(n + 1) for n in range(max(len(rows), 1))]
        for row in rows:
            assert len(row) == 10
            assert all(re.fullmatch(r"\S+(\s\S+)*", cell) for cell in row)
            assert all(re.fullmatch(r"\S+", cell) for cell in row[3:9])


@pytest.mark.parametrize("odd", ODD)
@pytest.mark.parametrize("name", ["a.conllu", "a.spacy"])
def test_odd_words_and_speakers_read_back(tmp_path, name, odd):
    path = tmp_path / name
    sentences = [Sentence([Word("x"), Word(odd, lemma=odd, frame=odd)], [Arc(0, 1, "ARG1")], [0])]
    dialogues = [Dialogue([Turn(odd, f"x {odd}", ["x", odd]), Turn("客服", "好", ["好"])])]
    for module, written in ((formats, sentences), (dialogue_formats, dialogues)):
        module.write(written, path)
        assert list(module.read(path)) == written
        if name == "a.conllu":
            assert_level_one(path)


def test_a_word_that_was_edited_loses_its_exact_spelling(tmp_path):
    path = tmp_path / "a.conllu"
    formats.write([Sentence([Word("a\tb")], tops=[0])], path)
    path.write_text(path.read_text().replace("a b", "c"))
    assert [sentence.text for sentence in formats.read(path)] == ["c"]


@pytest.mark.parametrize("odd", BREAKING)
@pytest.mark.parametrize("format", ["sdp", "sdp2014", "semeval16"])
def test_tables_without_escapes_report_what_they_respell(tmp_path, format, odd):
    with pytest.warns(SdpWarning, match=r"respelled \(1\), such as " + re.escape(ascii(odd))):
        formats.write([Sentence([Word(odd), Word("x")], tops=[0])], tmp_path / "a", format)
    (sentence,) = formats.read(tmp_path / "a", format)
    assert sentence.words[0].form == " ".join(odd.replace("\0", "?").split())


def test_json_escapes_or_reports(tmp_path):
    written = Sentence([Word("a\t\0\nb"), Word("c ")], tops=[0, 1])
    with pytest.warns(SdpWarning, match=r"\(1\), such as 'c ' as 'c'"):
        formats.write([written], tmp_path / "a.mrp", graph_key="dm")
    assert [sentence.text for sentence in formats.read(tmp_path / "a.mrp")] == ["a\t\0\nb c"]

    dialogues = [Dialogue([Turn("a\t\nb", "\0", ["\0"])], id="1")]
    dialogue_formats.write(dialogues, tmp_path / "a.json")
    assert list(dialogue_formats.read(tmp_path / "a.json")) == dialogues
    for word in ("a\tb", "a\n"):
        with pytest.raises(FormatError, match="can't hold the word"):
            dialogue_formats.write([Dialogue([Turn("A", word, [word])])], tmp_path / "a.json")


@pytest.mark.parametrize("odd", ["a\tb", "a\0", "e\u0301", "\ufffd"])
def test_other_values_are_respelled_for_conllu_and_reported(tmp_path, odd):
    path = tmp_path / "a.conllu"
    word = Word("a", tag=odd, pos="x y", head=0, dep=odd, misc=f"Note={odd}")
    with pytest.warns(SdpWarning, match=r"respelled \(7\)"):
        formats.write([Sentence([word], id=odd, metadata={odd: odd})], path)
    assert_level_one(path)
    with pytest.warns(SdpWarning, match=r"respelled \(1\)"):
        dialogue_formats.write([Dialogue([Turn("A", "a", ["a"])], id=odd)], path)
    assert_level_one(path)


def test_a_dialogue_without_words_still_has_a_row(tmp_path):
    path = tmp_path / "a.conllu"
    written = [
        Dialogue([Turn("A", "", [])], id="1"),
        Dialogue([]),
        Dialogue([Turn("A", "_", ["_"])]),
    ]
    dialogue_formats.write(written, path)
    assert_level_one(path)
    assert list(dialogue_formats.read(path)) == written
    path.write_text('# sent_id = 1\n# speakers = ["A"]\n# text = \n\n')
    assert list(dialogue_formats.read(path)) == written[:1]


def test_turns_keep_their_times_and_ids(tmp_path):
    path = tmp_path / "a.conllu"
    turns = [
        Turn("A", "hi", ["hi"], time="4/15/24, 9:05\u202fAM", message_id="m=1\n"),
        Turn(None, "", [], message_id=""),
        Turn("B", "yes", ["yes"], time="上午9:06", reply_to="m=1\n"),
    ]
    written = [Dialogue(turns), Dialogue([Turn("A", "hi", ["hi"])])]
    dialogue_formats.write(written, path)
    assert_level_one(path)
    assert list(dialogue_formats.read(path)) == written
    assert path.read_text().count("# times") == 1
    with pytest.warns(SdpWarning, match=r"times \(2\), message ids \(2\), reply-to ids \(1\)"):
        dialogue_formats.write(written, tmp_path / "a.json")
    path.write_text(path.read_text().replace("[null, null, ", "["))
    with pytest.raises(FormatError, match="reply_to needs an item for each"):
        list(dialogue_formats.read(path))


def test_empty_nodes_go_back_with_their_own_graph_only(tmp_path):
    source, stored, out = (tmp_path / name for name in ("a.conllu", "a.spacy", "b.conllu"))
    source.write_text(tabbed(GAPPED))
    with pytest.warns(SdpWarning, match="empty nodes"):
        formats.convert([source], stored)
    formats.convert([stored], out)
    assert out.read_text() == source.read_text()
    (doc,) = formats.read_docs(stored, Vocab())
    set_graph(doc, [(1, 0, "ARG1")], [1])
    formats.write_docs([doc], out)
    assert "4.1" not in out.read_text()


@pytest.mark.parametrize("edit", [("4.1", "4.2"), ("4.1", "9.1"), ("2:conj\t", "2:a b\t")])
def test_malformed_empty_nodes_stay_out(tmp_path, edit):
    path = tmp_path / "a.conllu"
    path.write_text(tabbed(GAPPED).replace(*edit))
    with pytest.warns(SdpWarning, match="empty nodes"):
        formats.convert([path], path)
    assert_level_one(path)
    assert len(list(formats.read(path))) == 1


@pytest.mark.parametrize(
    ("deps", "expected"),
    [
        ("2:ARG1|3:a,b:%2C", [(1, "ARG1", 0.25), (2, "a,b:%2C", 0.5)]),
        ("3:a,b:%2C|2:ARG1", [(1, "ARG1", 0.25), (2, "a,b:%2C", 0.5)]),
        ("3:a,b:%2C", [(2, "a,b:%2C", 0.5)]),
        ("2:ARG2|3:a,b:%2C", [(1, "ARG2", 1), (2, "a,b:%2C", 0.5)]),
        ("0:root|2:ARG1|3:ARG1", [(1, "ARG1", 0.25), (2, "ARG1", 1)]),
        ("_", []),
    ],
)
def test_deps_can_be_edited_by_hand(tmp_path, deps, expected):
    path = tmp_path / "a.conllu"
    arcs = [Arc(1, 0, "ARG1", 0.25), Arc(2, 0, "a,b:%2C", 0.5)]
    formats.write([Sentence([Word("a"), Word("b"), Word("c")], arcs)], path)
    path.write_text(path.read_text().replace("\t2:ARG1|3:a,b:%2C\t", f"\t{deps}\t"))
    (sentence,) = formats.read(path)
    assert [(arc.head, arc.label, arc.score) for arc in sentence.arcs] == expected


def test_bare_scores_go_with_deps_in_order(tmp_path):
    def scores(deps):
        path = tmp_path / "a.conllu"
        path.write_text(tabbed(f"1 a _ _ _ _ _ _ {deps} EdgeScores=1,0.5\n2 b _ _ _ _ _ _ _ _\n"))
        return [arc.score for sentence in formats.read(path) for arc in sentence.arcs]

    assert scores("0:root|2:ARG1") == [0.5]
    with pytest.warns(SdpWarning, match=r"no longer match DEPS \(2\)"):
        assert scores("2:ARG1") == [1]


def as_mrp(tmp_path, label="ARG1", graph_key=None, **metadata):
    sentence = Sentence([Word("a"), Word("b")], [Arc(1, 0, label)], [1], metadata=metadata)
    formats.write([replace(sentence, arcs=[]), sentence], tmp_path / "a.mrp", graph_key=graph_key)
    return json.loads((tmp_path / "a.mrp").read_text().splitlines()[0])


def test_mrp_has_a_time_that_is_a_date(tmp_path):
    before = date.today()
    for metadata in ({}, {"time": "noon"}, {"time": "2024-13-01"}, {"time": None}):
        graph = as_mrp(tmp_path, **metadata)
        assert graph["time"] in (before.isoformat(), date.today().isoformat())
        assert graph.get("comments", {}) == metadata
    for time in ("2019-04-09", "2019-04-09 (14:47)"):
        assert as_mrp(tmp_path, time=time)["time"] == time


def test_mrp_has_a_framework_or_asks_for_one(tmp_path):
    assert as_mrp(tmp_path)["framework"] == "dm"
    assert as_mrp(tmp_path, framework="own")["framework"] == "own"
    assert as_mrp(tmp_path, "ACT-arg", "psd", framework="own")["framework"] == "psd"
    with pytest.warns(SdpWarning, match="2 have none. Name it with --graph-key"):
        assert "framework" not in as_mrp(tmp_path, "ACT-arg")
