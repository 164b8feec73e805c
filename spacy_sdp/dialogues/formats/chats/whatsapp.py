"""WhatsApp's text export, from either kind of phone and in any locale."""

import re
from collections.abc import Iterator
from itertools import pairwise

from spacy_sdp.dialogues.formats.chats.blocks import MAX_TITLE_LINES, read_messages
from spacy_sdp.dialogues.formats.chats.times import DATE
from spacy_sdp.dialogues.records import Dialogue, Turn
from spacy_sdp.files import Skip, StrPath, input_name, read_lines

_MARK = "\u200e"  # an iPhone puts it before all that the app itself writes
_WORDS = r"[^\d\[\]:-]{0,16}"  # for the time of day
_CLOCK = rf"{_WORDS}\d\d?[:.]\d\d(?:[:.]\d\d)?{_WORDS}?"
_TIME = rf"(?:{DATE},?\s{_CLOCK}|{_CLOCK},\s{DATE})"
_START = re.compile(rf"[\s\u200e\u200f]*+(?:\[(?P<ios>{_TIME})\]|(?P<android>{_TIME})\s[-–])\s")
_NAMED = re.compile(r"([^:：]{1,60}?)(?::\s*+|：)(.*)")
_INVISIBLE = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_QUOTE_MARKS = re.compile('["“”„«»「」]')
_NOTICES = (
    "This message was deleted|You deleted this message|Missed (?:voice|video) call|null"
    "|Waiting for this message|(?:image|video|audio|sticker|GIF|document) omitted"
    "|Messages (?:and calls|to this .{1,20}) are .{0,20}end-to-end encrypt.*"
    "|[这此這]条?則?[消信訊]息已被?[删刪]除|[你您]已?删除了?[这此]条?消息|消息和通话.{0,5}端到端加密.*"
)
_NOTICE = re.compile(rf"(?:{_NOTICES})[.。]?")
# What stands for a file, before any caption; and what the app adds after a message.
_ATTACHMENT = re.compile(
    r"\A(?:<[^<>\n]{2,60}>|[^\n]{1,200}\.\w{2,4} ?[(（][^()\n\d]{2,30}[)）])$", re.M
)
_AFTERWORD = re.compile(
    rf"(?:{_MARK}(?:<[^<>\n]{{2,200}}>|\w+ omitted|\w{{2,4}}已[忽省]略)"
    r"|<(?:This message was edited|\w{1,5}息已\w{0,2}[编編][辑輯])>)\Z"
)


def recognizes(lines: list[str]) -> bool:
    """Transcripts have times in brackets too, but blank lines between their chats."""
    starts = [_START.match(line) for line in lines]
    first = next((n for n, start in enumerate(starts[:MAX_TITLE_LINES]) if start), None)
    if first is None or any(map(_NAMED.match, lines[max(first - 1, 0) : first])):
        return False
    if not any(turn and turn.speaker for turn in map(_open, lines)):
        return False
    is_apart = any(_START.match(b) for a, b in pairwise(lines[first:]) if not a.strip())
    is_marked = any(start and (start["android"] or "\u202f" in start[0]) for start in starts)
    return is_marked or _MARK in "".join(lines) or not is_apart


def read(path: StrPath, skip: Skip) -> Iterator[Dialogue]:
    turns = []
    for turn, _ in read_messages(read_lines(path, skip), _open, input_name(path)):
        if turn.speaker and not turn.text.startswith(_MARK) and not _NOTICE.fullmatch(turn.text):
            turn.text = _AFTERWORD.sub("", _ATTACHMENT.sub("", turn.text)).strip()
            turns += [turn] * bool(turn.text)
    yield from [Dialogue(turns)] if turns else []


def _open(line: str) -> Turn | None:
    """Only a time starts a message. A notice has no name, though its quotation may have a colon."""
    if not (start := _START.match(f"{line} ")):
        return None
    rest, time = line[start.end() :], (start["ios"] or start["android"]).strip()
    named = _NAMED.fullmatch(rest)
    if not named or len(_QUOTE_MARKS.findall(named[1])) % 2:
        return Turn(None, rest)
    speaker = " ".join(_INVISIBLE.sub("", named[1]).lstrip("~").split())
    text = named[2].lstrip(_MARK) if start["android"] else named[2]
    return Turn(speaker, text, time=time)
