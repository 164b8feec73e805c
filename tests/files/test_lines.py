import gzip
import io
import os
import threading

import pytest

from spacy_sdp.core.errors import FormatError, SdpWarning
from spacy_sdp.files.lines import read_lines
from spacy_sdp.files.streams import with_encoding
from spacy_sdp.graphs import formats

TABLES = {
    "sdp": "#SDP 2015\n#7\n1\t小猫\t_\tNN\t-\t-\t_\tAgt\n2\t睡觉\t_\tVV\t+\t+\t_\t_\n\n",
    "conllu": "1\t小猫\t_\t_\tNN\t_\t_\t_\t2:Agt\t_\n2\t睡觉\t_\t_\tVV\t_\t_\t_\t0:root\t_\n\n",
    "semeval16": "1\t小猫\t_\tNN\tNN\t_\t2\tAgt\t_\t_\n2\t睡觉\t_\tVV\tVV\t_\t0\tRoot\t_\t_\n\n",
}
SAVINGS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "trailing blanks": lambda text: text.replace("\n", " \t\n").encode(),
    "spaces for tabs": lambda text: text.replace("\t", " ").encode(),
    "one tab as spaces": lambda text: text.replace("\t", "   ", 1).encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-le": lambda text: text.encode("utf-16-le"),
    "utf-16-be": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "gzip of utf-16": lambda text: gzip.compress(text.encode("utf-16")),
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "input"


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("format", TABLES)
def test_ways_of_saving_give_the_clean_result(path, format, saving):
    path.write_bytes(TABLES[format].encode())
    clean = list(formats.read(path))
    path.write_bytes(SAVINGS[saving](TABLES[format]))
    assert formats.detect(path) == format
    assert list(formats.read(path)) == clean
    assert clean[0].arcs == [(1, 0, "Agt", 1.0)]


@pytest.mark.parametrize(
    "text", [*TABLES.values(), "A: 买iPhone吗\nB: 要Pro", "ascii\n" * 500 + "我们明天见。\n"]
)
def test_gb18030_is_read_and_reported(path, text):
    path.write_bytes(text.encode("gb18030"))
    with pytest.warns(SdpWarning, match="GB18030"):
        assert list(read_lines(path)) == text.splitlines()


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("résumés of the cafés", "latin-1"),
        ("Größe und Grüße", "latin-1"),
        ("AÇÃO E REAÇÃO", "latin-1"),
        ("It’s Bob’s", "cp1252"),
    ],
)
def test_other_encodings_are_refused_with_their_line(path, text, encoding):
    path.write_bytes(f"fine\n{text}\n".encode(encoding))
    with pytest.raises(FormatError, match=r"line 2: byte 0x.. is not valid UTF-8.*--encoding"):
        list(read_lines(path))
    assert list(read_lines(with_encoding(path, encoding))) == ["fine", text]


@pytest.mark.parametrize(("text", "encoding"), [("Мама мыла", "cp1251"), ("ねこです", "shift-jis")])
def test_what_passes_for_gb18030_draws_advice(path, text, encoding):
    path.write_bytes(text.encode(encoding))
    with pytest.warns(SdpWarning, match="read as GB18030.*--encoding"):
        list(read_lines(path))


@pytest.mark.filterwarnings("ignore:.*read as GB18030")
@pytest.mark.parametrize("encoding", ["utf-8", "gb18030"])
@pytest.mark.parametrize("bad", [b"\xff", b"\xe5", b"\0", b"a" * 101])
def test_a_late_fault_costs_only_its_line(path, encoding, bad):
    good, failures = "我们明天见。\n".encode(encoding), []
    path.write_bytes(good * 201 + bad + b"\n" + good)
    assert list(read_lines(path, failures.append, limit=100))[200:] == [
        "我们明天见。",
        "",
        "我们明天见。",
    ]
    assert [error.line for error in failures] == [202]


@pytest.mark.filterwarnings("ignore:.*read as GB18030")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be", "utf-32", "gb18030"])
@pytest.mark.parametrize("shift", range(4))
def test_no_character_or_line_end_is_cut_between_reads(path, encoding, shift):
    for lines in (["a" * shift + "好 😊 hi"] * 20_000, ["a" * shift + "你好，世界 😊" * 20_000]):
        path.write_bytes("\r\n".join(lines).encode(encoding))
        assert list(read_lines(path)) == lines


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (gzip.compress(b"some text\n" * 50, mtime=0)[:-9], "gzip data is damaged"),
        ("some text".encode("utf-16")[:-1], "UTF-16 text is damaged"),
        (b"PK\x03\x04\0\0\0\0", "binary data"),
    ],
)
def test_damaged_files(path, data, cause):
    path.write_bytes(data)
    with pytest.raises(FormatError, match=cause):
        list(read_lines(path))


def test_detecting_leaves_standard_input_unread(monkeypatch):
    data = gzip.compress((TABLES["conllu"] * 5000).encode(), compresslevel=0)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert formats.detect("-") == formats.detect("-") == "conllu"
    assert sum(1 for _ in formats.read("-")) == 5000


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_named_pipe_is_read_once(path):
    os.mkfifo(path)
    threading.Thread(target=path.write_bytes, args=[TABLES["sdp"].encode()], daemon=True).start()
    assert [sentence.id for sentence in formats.read(path)] == ["7"]


def test_a_cut_character_does_not_make_utf8_pass_for_gb18030(path):
    path.write_bytes(b"ascii\n" * 200 + "你好\n好的\n再见".encode()[:-2])
    assert list(read_lines(path, lambda error: None))[200:] == ["你好", "好的", ""]
