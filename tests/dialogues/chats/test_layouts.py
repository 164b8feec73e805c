"""Any chat reads back from every layout, and no damage to one gives a traceback."""

import gzip
import warnings
from contextlib import suppress
from random import Random

import pytest

from spacy_sdp import SdpError
from tests.dialogues.chats.layouts import ONE_CHAT, SEVERAL_CHATS, START

pytestmark = pytest.mark.filterwarnings("ignore:.*(speaks once|read as GB18030)")

NAMES = ["小禾", "Ann Lee", "Zoë", "+44 7700 900123", "客服1", "O'Neil"]
WORDS = ["好", "ok,", "at 10:30", "http://a.example/b", '"so"', "👍", "a;b", "7", "吗？", "5/2/24"]
LAYOUTS = SEVERAL_CHATS | {
    name: lambda chats, write=write: write(chats[0]) for name, write in ONE_CHAT.items()
}
SAVINGS = [
    lambda text: text.encode(),
    lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    lambda text: text.replace("\n", "\r").rstrip().encode("utf-16"),
    lambda text: gzip.compress(f"\n{text}\n\n".encode()),
]


def random_chats(rng, name):
    def line():
        return " ".join(["那", *rng.choices(WORDS, k=rng.randint(0, 3))])

    def chat():
        speakers = rng.choices(rng.sample(NAMES, 3), k=rng.randint(2, 8))
        return [(who, "\n".join(line() for _ in range(rng.choice([1, 1, 3])))) for who in speakers]

    return [chat() for _ in range(1 if name in ONE_CHAT else rng.randint(1, 3))]


@pytest.mark.parametrize("name", LAYOUTS)
def test_random_chats_read_back_however_they_are_saved(read, name):
    for seed in range(12):
        content = LAYOUTS[name](chats := random_chats(Random(seed), name))
        found = read(name, SAVINGS[seed % 4](content) if isinstance(content, str) else content)
        assert [[(turn.speaker, turn.text) for turn in chat.turns] for chat in found] == chats


@pytest.mark.parametrize(
    "name",
    [name for name in LAYOUTS if name.startswith(("iph", "and", "qq", "wechat-", "res", "d"))],
)
def test_times_are_read_in_every_locale(read, name):
    (chat,) = read(name, LAYOUTS[name]([[("A", "一"), ("B", "二"), ("A", "三")]]))
    assert [chat.turns[0].time, chat.turns[2].time] == [START.isoformat(), "2024-03-14T12:00:00"]


def damaged(data, rng):
    junk = [b"", b"\n", b'"', b"null", b"[]", b"{}", b"1e999", b"\xff", b":", b"99", b",", b"\0"]
    for _ in range(rng.randint(1, 4)):
        at, other = rng.randrange(len(data) + 1), rng.randrange(len(data) + 1)
        insert = rng.choice([*junk, data[other : other + 30]])
        data = data[:at] + insert + data[at + rng.choice([0, 1, len(insert), 20]) :]
    return data


@pytest.mark.parametrize("name", LAYOUTS)
def test_damage_gives_chats_or_a_message(read, name):
    rng = Random(0)
    content = LAYOUTS[name](random_chats(rng, name))
    data = content.encode() if isinstance(content, str) else content
    for _ in range(25):
        with suppress(SdpError), warnings.catch_warnings(action="ignore"):
            turns = [turn for chat in read(name, damaged(data, rng)) for turn in chat.turns]
            assert all(isinstance(turn.text, str) for turn in turns)
