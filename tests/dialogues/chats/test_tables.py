"""Rows of messages never mix or split chats without a word."""

from datetime import datetime

import pytest

from spacy_sdp import FormatError, SdpWarning
from spacy_sdp.files import workbooks
from tests.dialogues.chats.layouts import lines, pretty, workbook

pytestmark = pytest.mark.filterwarnings("error::spacy_sdp.SdpWarning")

TWO = [["Q|一", "A|二"], ["Q|三", "A|四"]]
TURNS = [("Q", "一"), ("A", "二"), ("Q", "三"), ("A", "四")]


def table(column, ids):
    return f"{column},speaker,text\n" + "".join(
        f"{id},{','.join(TURNS[n % 4])}\n" for n, id in enumerate(ids)
    )


def records(ids):
    pairs = zip(ids, TURNS, strict=True)
    return [{"conversation_id": id, "role": who, "content": text} for id, (who, text) in pairs]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", pretty(records("aabb"))),
        ("a.jsonl", lines(records([1, 1.0, 2.0, "2"]))),
        ("a.csv", table("ticket", ["T-1", "T-1", "T-2", "T-2"])),
        ("a.csv", table("chat", ["1", "1.0", "2.0", ""])),
        ("a.csv", '"date, time",speaker,text,id\n"a, b",Q,一,1\n,A,二,1\n,Q,三,2\n,A,四,2\n'),
        ("a.csv", "\ufeffid,speaker,text\n1,Q,一\n1,A,二\n\ufeffid,speaker,text\n2,Q,三\n2,A,四\n"),
        ("a.csv", table("id,ticket", ["1,T", "1,T", "2,T", "2,T"])),
        ("a.csv", "speaker;text\nQ;一\nA;二\nText;Speaker\n三;Q\n四;A\n"),
        ("a.xlsx", workbook([("speaker", "text"), *TURNS[:2]], [("角色", "内容"), *TURNS[2:]])),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_two_chats(said, name, content):
    assert said(name, content) == TWO


@pytest.mark.parametrize(
    ("content", "warning", "n_chats"),
    [
        (table("customer", "aabb"), "If customer tells dialogues apart, name it with --id-col", 1),
        (table("id", "12334567"), "'id' seems to number the rows", 1),
        (
            table("编号", ["1", "2", "", "4", "5", "", "7", "8"]),
            "'编号' seems to number the rows",
            1,
        ),
        (table("channel", "abab"), "If channel tells dialogues apart", 1),
        (table("id", "11") * 2, "line 5: the id 1 is also under another header", 1),
        (table("chat", "112211"), "line 6: the id 1 is back after other chats", 2),
        (
            table("chat,date", ["1,8.1.2024", "2,8.1.2024", "1,8.1.2024", "2,19.2.2024"]),
            "line 5: the id 2 is back",
            2,
        ),
    ],
    ids=range(7),
)
def test_doubt_draws_a_warning(read, content, warning, n_chats):
    with pytest.warns(SdpWarning, match=warning):
        assert len(read("a.csv", content)) == n_chats


def test_interleaved_chats_are_grouped_in_silence(read):
    assert len(read("a.csv", table("chat", "1212"))) == 2
    assert len(read("a.csv", table("chat,date", [f"{id},2024-01-08" for id in "112211"]))) == 2


def test_columns_can_be_named_in_any_kind_of_table(read, said):
    names = "Who", "What", "Case", "When", "text"
    rows = [(*turn, n // 2, "2024-01-08 09:30:00", "no") for n, turn in enumerate(TURNS)]
    options = {"speaker_column": "who", "text_column": "What", "id_column": "Case"}
    files = {
        "a.txt": "\n".join("\t".join(map(str, row)) for row in [names, *rows]),
        "a.jsonl": lines(dict(zip(names, row, strict=True)) for row in rows),
        "a.xlsx": workbook([names, *((*r[:3], datetime(2024, 1, 8, 9, 30), r[4]) for r in rows)]),
    }
    for name, content in files.items():
        assert said(name, content, **options) == TWO
        chats = read(name, content, **options, time_column="When")
        assert (chats[1].id, chats[1].turns[0].time) == ("1", "2024-01-08T09:30:00")
    with pytest.raises(FormatError, match="the columns are 'Who', .* --speaker-column"):
        read("a.xlsx", files["a.xlsx"])
    with pytest.raises(FormatError, match="no header with a column 'Ticket'"):
        read("a.csv", files["a.txt"], **options | {"id_column": "Ticket"})
    with pytest.raises(FormatError, match="Ticket"):
        read("a.jsonl", files["a.jsonl"], **options | {"id_column": "Ticket"})


def test_an_authors_id_and_a_time_in_digits(read):
    (chat,) = read("a.csv", "author_id,created_at,text\n17,202403141305,hi\n")
    assert (chat.turns[0].speaker, chat.turns[0].time) == ("17", "2024-03-14T13:05:00")


def test_a_date_and_a_time_are_joined(read):
    (chat,) = read("a.csv", 'Date,Time,Sender,Body\n"March 14, 2024",1:05 PM,A,hi\n')
    assert chat.turns[0].time == "2024-03-14T13:05:00"


def test_a_long_cell_is_read_whole_up_to_the_limit(read, monkeypatch):
    assert len(read("a.csv", f'speaker,text\nA,"{"好" * 150_000}"')[0].turns[0].text) == 150_000
    with pytest.raises(FormatError, match="line 2: a cell has over 10,000,000 characters"):
        read("a.csv", 'speaker,text\nA,"' + ("a" * 999_999 + "\n") * 11)
    monkeypatch.setattr(workbooks, "MAX_BYTES", 1000)
    with pytest.raises(FormatError, match="it unpacks to"):
        read("a.xlsx", workbook(TURNS))
