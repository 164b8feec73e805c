from datetime import UTC, date, datetime

import numpy
import pytest
from spacy.tokens import Doc

from spacy_sdp import SdpError, SdpWarning, make_dialogue
from spacy_sdp.dialogues.timing import elapsed
from tests.query.helpers import EN


def details(turns, **options):
    doc = Doc(EN.vocab).from_bytes(make_dialogue(EN, turns, **options).to_bytes())
    return [(t._.speaker, t.text, t._.time, t._.message_id, t._.reply_to) for t in doc._.turns]


def test_dicts_pairs_and_numbers():
    turns = [
        {"speaker": 0, "text": "hi", "id": 0, "time": None, "channel": object()},
        {"text": ["New York", "!"], "message_id": "m1", "reply_to": 0.0},
        (numpy.int64(2**62 + 1), "ok"),
        (float("nan"), "ok"),
    ]
    assert details(turns) == [
        ("0", "hi", None, "0", None),
        (None, "New York !", None, "m1", "0"),
        (str(2**62 + 1), "ok", None, None, None),
        (None, "ok", None, None, None),
    ]
    assert make_dialogue(EN, turns, id=numpy.int64(7))._.dialogue_id == "7"


def test_a_data_frame_with_gaps():
    pandas = pytest.importorskip("pandas")
    times = pandas.to_datetime(["2024-05-01 09:30", None])
    columns = {"speaker": [17, None], "text": [42, None], "id": [1, 2], "reply_to": [None, 1]}
    frame = pandas.DataFrame(columns | {"time": times, "mood": ["a", "b"]})
    expected = [("17", "42", "2024-05-01T09:30:00", "1", None), (None, "", None, "2", "1")]
    assert details(frame.to_dict("records")) == details(frame) == expected
    assert details([dict.fromkeys(columns, pandas.NA)]) == [(None, "", None, None, None)]


@pytest.mark.parametrize(
    ("time", "stored"),
    [
        (datetime(2024, 5, 1, 9, 30, tzinfo=UTC), "2024-05-01T09:30:00+00:00"),
        (date(2024, 5, 1), "2024-05-01"),
        (numpy.datetime64("2024-05-01T09:30", "ns"), "2024-05-01T09:30:00"),
        (numpy.datetime64("NaT"), None),
        ("2024-05-01 09:30Z", "2024-05-01T09:30:00+00:00"),
        ("5/1/24, 9:30 AM", "5/1/24, 9:30 AM"),
        ("2024-05-01 9:30", "2024-05-01T09:30:00"),
        ("May 1, 2024 9:30 PM", "2024-05-01T21:30:00"),
        ("2024年5月1日 下午3:05", "2024-05-01T15:05:00"),
        ("20240501093005", "2024-05-01T09:30:05"),
        (202405010930, "2024-05-01T09:30:00"),
        (20240501.0, "2024-05-01"),
        (2024050109, "2034-02-20T12:08:29+00:00"),
        (" ", None),
        (1714555800, "2024-05-01T09:30:00+00:00"),
        (1714555800_000, "2024-05-01T09:30:00+00:00"),
        ("1714555800.5", "2024-05-01T09:30:00.500000+00:00"),
    ],
)
def test_times_are_stored_as_text(time, stored):
    assert details([{"text": "hi", "time": time}])[0][2] == stored


@pytest.mark.parametrize(
    ("turn", "message"),
    [
        ({"role": "user", "content": "hi"}, "needs the key 'text'"),
        ({"text": b"hi"}, "The text is a string"),
        ({"text": "hi", "speaker": {"name": "ann"}}, "The speaker is a string, a number or None"),
        ({"text": "hi", "reply_to": numpy.arange(2)}, "The reply_to is"),
        *(({"text": "hi", "time": t}, "ISO 8601") for t in ("soon", True, -1, 1e99, "2024-13-45")),
    ],
)
def test_a_bad_dict_is_refused(turn, message):
    with pytest.raises(SdpError, match=f"Turn 1 is .*{message}"):
        make_dialogue(EN, [("ann", "hi"), turn])


def test_one_date_of_a_chat_shows_the_order_of_all():
    turns = [{"text": "hi", "time": time} for time in ("5/12/2024 23:58", "5/13/2024 0:03")]
    assert [turn[2] for turn in details(turns)] == ["2024-05-12T23:58:00", "2024-05-13T00:03:00"]


def test_speakers_under_another_key_are_not_lost_in_silence():
    with pytest.warns(SdpWarning, match="If one of 'user' names it"):
        make_dialogue(EN, [{"user": "ann", "text": "hi"}])


@pytest.mark.parametrize(
    ("earlier", "later", "seconds"),
    [
        ("2024-05-01T09:30:00+02:00", "2024-05-01T08:30:00+00:00", 3600),
        ("2024-05-01T09:30:00+02:00", "2024-05-01T10:30:00", None),
        ("2024-05-01T09:30:00", "2024-05-01T09:29:00", None),
        ("2024-05-01", "2024-05-01", None),
        ("23:59", "00:01", 120),
        ("00:01:02.500", "00:01:04.000", 1.5),
        ("5/2/24, 11:59\u202fAM", "5/2/24, 12:01\u202fPM", 120),
        ("上午11:00", "下午1:00", 7200),
        ("中午11:58", "中午1:03", 3900),
        ("晚上11:58", "晚上12:03", 300),
        ("5/2/24, 9:00", "6/2/24, 9:05", None),
        (None, "09:00", None),
    ],
)
def test_the_time_between_two_turns(earlier, later, seconds):
    time = elapsed(earlier, later)
    assert (time and time.total_seconds()) == seconds
