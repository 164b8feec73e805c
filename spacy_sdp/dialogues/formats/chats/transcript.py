"""Chats as lines of `speaker: text`, or with a line of speaker and time above each message."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile

from spacy_sdp.core import warn
from spacy_sdp.dialogues.dates import CLOCK, DATE
from spacy_sdp.dialogues.formats.chats.blocks import Opener, read_messages
from spacy_sdp.dialogues.records import Dialogue, Turn
from spacy_sdp.files import Skip, StrPath, input_name, read_lines
from spacy_sdp.files.headers import MAX_TITLE_LINES

_LOOK_AHEAD = 200  # lines
_TIME = rf"[\[(（【]?((?:{DATE},?[ T]?)?{CLOCK})[\])）】]?"
_SPEAKER = r"(?P<speaker>[^:：，。！？,!?]{1,60}?)"
_COLON = r"(?:：|(?<!\d):(?!//)|:(?!\d\d\b|//))"  # not that of a link or a time
_LINE = re.compile(rf"(?:{_TIME}(?: -)?\s*+)?+{_SPEAKER}\s*+(?:{_TIME}\s*+)?{_COLON}(?P<text>.*)")
_HEADINGS = re.compile(rf"{_SPEAKER}\s++{_TIME}"), re.compile(rf"{_TIME}\s++{_SPEAKER}")
_DAY_RULE = re.compile(rf"\s*+[-—=]{{3,}}+\s*+{DATE}\s*+[-—=]{{3,}}")


def read(path: StrPath, skip: Skip) -> Iterator[Dialogue]:
    return parse(read_lines(path, skip), input_name(path))


def parse(lines: Iterable[str], name: str) -> Iterator[Dialogue]:
    """A blank line before a turn starts a dialogue, unless most turns have one."""
    lines = (line.rstrip() for line in lines if not _DAY_RULE.fullmatch(line.rstrip()))
    ahead = list(islice(lines, _LOOK_AHEAD))
    n_title, opener = _choose_layout(ahead)
    ahead[:n_title] = [""] * n_title
    sizes = [len(turns) for turns in _blocks(ahead, opener, name)]
    blocks: Iterable[list[Turn]] = _blocks(chain(ahead, lines), opener, name)
    if sizes.count(1) > len(sizes) / 2:
        blocks = [[turn for turns in blocks for turn in turns]]
    for turns in blocks:
        warn_of_odd_speakers(turns, name)
        yield Dialogue(turns)


def named_line(line: str) -> Turn | None:
    if not (match := _LINE.fullmatch(line.lstrip())):
        return None
    return Turn(match["speaker"].strip() or None, match["text"].lstrip(), time=match[1] or match[3])


def warn_of_odd_speakers(turns: list[Turn], name: str) -> None:
    """A line such as `Phone: 555` inside a message can't be told from a turn."""
    counts = Counter(turn.speaker for turn in turns if turn.speaker)
    odd = [speaker for speaker, count in counts.items() if count == 1]
    if odd and len(counts) - len(odd) > 1:
        warn(
            f"{name}: {odd[0]!r} is read as a speaker who speaks once. If it is part of a "
            "message, join it to the line before, or use CSV"
        )


def _heading(line: str) -> Turn | None:
    for pattern, time in zip(_HEADINGS, (2, 1), strict=True):
        if match := pattern.fullmatch(line.lstrip()):
            return Turn(match["speaker"], "", time=match[time])
    return None


def _bare_line(line: str) -> Turn:
    return Turn(None, line)


def _choose_layout(lines: list[str]) -> tuple[int, Opener]:
    """The number of lines that a title takes, and what starts a turn below it."""
    top = lines[: MAX_TITLE_LINES + 1]
    n_above = len(list(takewhile(lambda line: not _heading(line), top)))
    if n_above < len(top) and _has_headings(lines[n_above:], is_titled=any(top[:n_above])):
        return n_above, _heading
    n_above = len(list(takewhile(lambda line: not named_line(line), top)))
    if n_above < len(top) and _has_names(lines[n_above:]):
        if n_above and not top[n_above - 1] and sum(map(bool, top[:n_above])) <= 2:
            return n_above, named_line
        if sum(map(bool, top[:n_above])) == 1:  # perhaps no title, so it stays, with no speaker
            return 0, named_line
    return 0, named_line if _has_names(lines) else _bare_line


def _has_headings(lines: list[str], *, is_titled: bool) -> bool:
    """Under other text, `see you at 10:30` is no heading: a name must recur, or a time be full."""
    headings = list(filter(None, map(_heading, lines)))
    are_full = all(len(turn.time or "") >= len("10:30:00") for turn in headings)
    recurs = len({turn.speaker for turn in headings}) < len(headings)
    outnumber = len(headings) > sum(map(bool, map(named_line, lines)))
    return len(headings) > 1 and (not is_titled or (outnumber and (are_full or recurs)))


def _has_names(lines: list[str]) -> bool:
    """Speakers are named if most lines name one, or if two take turns from the first line on."""
    turns = [named_line(line) for line in lines if line]
    speakers = Counter(turn.speaker for turn in turns if turn)
    n_spare = 2 * speakers.total() - len(turns)
    n_regular = len(speakers) if n_spare == 0 else sum(count > 1 for count in speakers.values())
    takes_turns = n_regular > 1 or (n_regular and len(speakers) > 1)
    return n_spare > 0 or bool(takes_turns and turns[0])


def _blocks(lines: Iterable[str], opener: Opener, name: str) -> Iterator[list[Turn]]:
    turns: list[Turn] = []
    for turn, follows_blank in read_messages(lines, opener, name):
        if follows_blank and turns:
            yield turns
            turns = []
        turns.append(turn)
    if turns:
        yield turns
