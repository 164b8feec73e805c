"""Messages pasted from WeChat: a line with the name, perhaps one with the time, then the text."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from spacy_sdp.dialogues.dates import CLOCK, DATE
from spacy_sdp.dialogues.formats.chats.blocks import read_messages
from spacy_sdp.dialogues.formats.chats.transcript import named_line, warn_of_odd_speakers
from spacy_sdp.dialogues.records import Dialogue, Turn
from spacy_sdp.files import Skip, StrPath, input_name, read_lines
from spacy_sdp.files.headers import MAX_TITLE_LINES

_NAME = re.compile(r"([^:：。]{1,30}?)\s*+[:：]")
_TIME = re.compile(rf"(?:{DATE}|\d\d?[-/月]\d\d?日?),?\s?{CLOCK}")
_QUOTED = re.compile(r"(?s)\A[「\"“].{1,2000}?[」\"”]\n(?:- ?){5,}\n")  # the message replied to
_NOTICE = re.compile(
    r"\[(?:图片|圖片|语音|視頻|视频|动画表情|文件|位置|名片|Photo|Image|Video|Voice|Audio|Sticker|File)\]"
    r'|(?:你|You |["“].{1,40}["”] ?)(?:撤回了一条消息|recalled a message)\.?'
)
_FLAG = "\0"  # which no line has; it marks the lines that name a speaker


def recognizes(lines: list[str]) -> bool:
    """In a transcript, names also stand inside the blocks between blank lines."""
    marked = list(_mark(lines))
    turns = list(filter(None, map(_open, marked)))
    others = [named_line(line) for line in marked if not line.startswith(_FLAG)]
    names = {turn.speaker for turn in turns}
    is_early = any(line.startswith(_FLAG) for line in marked[:MAX_TITLE_LINES])
    are_inside = any(turn and turn.speaker in names for turn in others)
    is_first = next(filter(None, marked), "").startswith(_FLAG)
    n_others = sum(bool(turn and not (is_first and turn.text)) for turn in others)
    return is_early and len(turns) > max(1, n_others) and not are_inside


def read(path: StrPath, skip: Skip) -> Iterator[Dialogue]:
    turns = []
    for turn, _ in read_messages(_mark(read_lines(path, skip)), _open, input_name(path)):
        turn.text = _QUOTED.sub("", turn.text)
        turns += [turn] if turn.speaker and not _NOTICE.fullmatch(turn.text) else []
    warn_of_odd_speakers(turns, input_name(path))
    yield from [Dialogue(turns)] if turns else []


def _mark(lines: Iterable[str]) -> Iterator[str]:
    """A name comes after a blank line, and has a colon after it or a time below it."""
    follows_blank, is_time = True, False
    for line, below in pairwise(chain(map(str.rstrip, lines), [""])):
        named, time = _NAME.fullmatch(line.strip()), _TIME.fullmatch(below.strip())
        if is_name := follows_blank and line and (named or time):
            yield _FLAG.join(["", named[1] if named else line.strip(), time[0] if time else ""])
        elif not is_time:
            yield line
        follows_blank, is_time = not line, bool(is_name and time)


def _open(line: str) -> Turn | None:
    if not line.startswith(_FLAG):
        return None
    _, speaker, time = line.split(_FLAG)
    return Turn(speaker, "", time=time or None)
