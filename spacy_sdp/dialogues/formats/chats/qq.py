"""QQ's text export: a banner for each chat, and a line of time and sender above each message."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

from spacy_sdp.dialogues.dates import CLOCK, DATE
from spacy_sdp.dialogues.formats.chats.blocks import read_messages
from spacy_sdp.dialogues.formats.chats.speakers import Speakers
from spacy_sdp.dialogues.records import Dialogue, Turn
from spacy_sdp.files import Skip, StrPath, input_name, read_lines

_RULE = re.compile(r"\s*+={40,}\s*+")
_BANNER = re.compile(r"[^:：\d]{1,30}[:：]\s*+(.*)")
_WEEKDAY = r"(?:(?:星期|周).|[A-Z][a-z]{2,8})\s"
_HEADING = re.compile(
    rf"\s*+({DATE}),?\s(?:{_WEEKDAY})?(?=\D{{0,3}}\d+:\d+:)({CLOCK})(?:\s++(.{{0,120}}))?"
)
_SENDER = re.compile(r"(?:【[^】]*】)?(.*?)\s*+(?:\((\d{5,})\)|<([^<>]+@[^<>]+)>)?")
_SYSTEM = {"10000", "1000000", "系统消息", "系統消息", "System Message"}
_NOTICE = re.compile(r"(?:\[(?:图片|圖片|表情|语音|视频|Image|Picture|Emoji)\])*")


def recognizes(lines: list[str]) -> bool:
    filled = [line.strip() for line in lines if line.strip()]
    has_banner = any(_RULE.fullmatch(a) and _BANNER.fullmatch(b) for a, b in pairwise(filled[:6]))
    return has_banner and any(map(_open, filled))


def read(path: StrPath, skip: Skip) -> Iterator[Dialogue]:
    for (_, id), lines in groupby(_by_banner(read_lines(path, skip)), key=lambda each: each[0]):
        speakers, turns = Speakers(), []
        for turn, _ in read_messages((line for _, line in lines), _open, input_name(path)):
            sender = _SENDER.fullmatch(turn.speaker or "")
            if sender and turn.time and _SYSTEM.isdisjoint(sender.groups()):
                turn.speaker = speakers.name(sender[2] or sender[3], sender[1])
                turns += [] if _NOTICE.fullmatch(turn.text) else [turn]
        yield from [Dialogue(turns, id=id)] if turns else []


def _by_banner(lines: Iterable[str]) -> Iterator[tuple[tuple[int, str | None], str]]:
    """The other lines, each with the number and the value of the banner above it."""
    held: list[str] = []
    banner: tuple[int, str | None] = 0, None
    for line in lines:
        if _RULE.fullmatch(line):
            if len(held) > 1 and (match := _BANNER.fullmatch("".join(held[1:]).strip())):
                # The rule that ends a banner is no text, but may start the next.
                banner, held = (banner[0] + 1, match[1] or None), [""]
            else:
                yield from ((banner, each) for each in held)
                held = [line]
        elif held and sum(bool(each.strip()) for each in [*held[1:], line]) <= 1 and len(held) < 4:
            held.append(line)
        else:
            yield from ((banner, each) for each in [*held, line])
            held = []
    yield from ((banner, each) for each in held)


def _open(line: str) -> Turn | None:
    match = _HEADING.fullmatch(line)
    return Turn(match[3], "", time=f"{match[1]} {match[2]}") if match else None
