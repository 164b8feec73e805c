"""WhatsApp's text export, from either kind of phone and in many locales."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from spacy_sdp.dialogues.dates import DATE
from spacy_sdp.dialogues.formats.chats.blocks import read_messages
from spacy_sdp.dialogues.records import Dialogue, Turn
from spacy_sdp.files import Skip, StrPath, input_name, read_lines
from spacy_sdp.files.headers import MAX_TITLE_LINES

_MARK = "\u200e"  # an iPhone puts it before all that the app itself writes
_DAY = (
    rf"(?:{DATE}|\d{{4}}년 \d\d?월 \d\d?일|\d\d?[/.]\d\d?\.?"
    r"|(?:[A-Z][a-z]{2} \d\d?|\d\d? [A-Za-z]{3}\.?)(?:,? \d{4})?)"
)
_WORDS = r"[^\d\[\]:-]{0,16}"  # for the time of day
_CLOCK = rf"{_WORDS}\d\d?(?:[:.]|\sh\s)\d\d(?:[:.]\d\d)?{_WORDS}?"
_TIME = rf"(?:{_DAY}[,،]?\s{_CLOCK}|{_CLOCK},?\s{_DAY})"
_START = re.compile(
    rf"[\s\u200e]*+(?:\[(?P<ios>{_TIME})\]|(?P<android>{_TIME})\s[-–]"
    rf"|(?P<old>{DATE}, \d\d?:\d\d:\d\d(?:\s[AP]M)?):(?= [^:]+:))\s"
)
_NAMED = re.compile(r"([^:：]{1,60}?)(?::\s*+|：)(.*)")
_INVISIBLE = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
# Where a notice has a colon, what comes before it looks like a name.
_NO_NAME = re.compile(r'(?:\s"|[“„«「])[^"”“»」]*$|群[组組].*[改为為]| changed (?:the|this) ')
_NOTICES = (
    "This message was deleted|You deleted this message|Missed (?:voice|video) call"
    "|Waiting for this message|(?:image|video|audio|sticker|GIF|document) omitted"
    "|Messages (?:and calls|to this .{1,20}) are .{0,20}end-to-end encrypt.*"
    "|[这此這]?条?則?[消信訊]息已被?[删刪]除|[你您]已?删除了?[这此]条?消息"
    "|消息和通话.{0,5}端到端加密.*"
)
_NOTICE = re.compile(rf"(?:{_NOTICES})[.。]?")
# What stands for a file, before any caption; and what the app adds after a message.
_ATTACHMENT = re.compile(
    rf"\A(?:{_MARK}<.*>|<(?=.{{0,30}}(?:[Mm][eéíi]di|omit|attached|[省忽]略|媒[体體]|미디어)).{{1,99}}>"
    r"|[A-Z]{3}-\d{8}-WA\d+\S* ?[(（].{2,30}[)）]|.{1,200} ?[(（](?:file attached|文件附件)[)）])$",
    re.MULTILINE,
)
_AFTERWORD = re.compile(
    rf"(?:{_MARK}(?:<[^<>\n]{{2,200}}>|\w+ omitted|\w{{2,4}}已[忽省]略)"
    r"|<(?:This message was edited|\w{1,5}息已\w{0,2}[编編][辑輯])>)\Z"
)


def recognizes(lines: list[str]) -> bool:
    """Transcripts may have such times too, but with the year first or with blank lines."""
    turns = list(map(_open, lines))
    first = next((n for n, turn in enumerate(turns[:MAX_TITLE_LINES]) if turn), None)
    if first is None or any(map(_NAMED.match, lines[max(first - 1, 0) : first])):
        return False
    times = [turn.time or "" for turn in turns if turn and turn.speaker]
    has_notices = any(turn and not turn.speaker for turn in turns)
    if not times or has_notices or re.search(f"[{_MARK}\u202f]", "".join(lines)):
        return bool(times)
    is_apart = any(_open(b) for a, b in pairwise(lines[first:]) if not a.strip())
    plain = re.match(r"\d{4}([-/.年])[^,]*$", times[0])
    return not (plain and (is_apart or plain[1] == "-"))


def read(path: StrPath, skip: Skip) -> Iterator[Dialogue]:
    turns = []
    for turn, _ in read_messages(read_lines(path, skip), _open, input_name(path)):
        text = _AFTERWORD.sub("", _ATTACHMENT.sub("", turn.text)).strip()
        if turn.speaker and text and not text.startswith(_MARK) and not _NOTICE.fullmatch(text):
            turns.append(replace(turn, text=text))
    yield from [Dialogue(turns)] if turns else []


def _open(line: str) -> Turn | None:
    """Only a time starts a message. A notice has no speaker."""
    line = line[:40].replace("\u200f", "") + line[40:]  # Arabic has that mark inside its dates
    if not (start := _START.match(f"{line} ")):
        return None
    rest, time = line[start.end() :], (start["ios"] or start["android"] or start["old"]).strip()
    named = _NAMED.fullmatch(rest)
    if not named or _NO_NAME.search(named[1]):
        return Turn(None, rest)
    speaker = " ".join(_INVISIBLE.sub("", named[1]).lstrip("~").split())
    text = named[2].lstrip(_MARK) if start["android"] else named[2]
    return Turn(speaker, text, time=time)
