"""Chats as lines of `speaker: text`, or with a line of speaker and time above each message."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

from spacy_sdp.core import warn
from spacy_sdp.dialogues.records import Dialogue, Turn
from spacy_sdp.files import StrPath, input_name, read_lines

_LOOK_AHEAD = 200  # lines
_DATE = r"\d{1,4}[-/.年]\d\d?[-/.月]\d{1,4}日?,?[ T]?"
_CLOCK = r"(?:[上下]午 ?)?\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d| ?[AaPp][Mm]\b)?"
_TIME = rf"[\[(（【]?(?:{_DATE})?{_CLOCK}[\])）】]?"
_SPEAKER = r"(?P<speaker>[^:：，。！？,!?]{1,60}?)"
_COLON = r"(?:：|(?<!\d):(?!//)|:(?!\d\d\b|//))"  # not that of a link or a time
_LINE = re.compile(rf"(?:{_TIME}(?: -)?\s*+)?+{_SPEAKER}\s*+(?:{_TIME}\s*+)?{_COLON}(?P<text>.*)")
_HEADINGS = re.compile(rf"{_SPEAKER}\s++{_TIME}"), re.compile(rf"{_TIME}\s++{_SPEAKER}")

Opener = Callable[[str], Turn | None]  # the turn that a line starts, if it starts one


def read(path: StrPath) -> Iterator[Dialogue]:
    return parse(read_lines(path), input_name(path))


def parse(lines: Iterable[str], name: str) -> Iterator[Dialogue]:
    """A blank line before a turn starts a dialogue, unless most turns have one."""
    lines = (line.rstrip() for line in lines)
    ahead = list(islice(lines, _LOOK_AHEAD))
    opener = _choose_opener([line for line in ahead if line])
    sizes = [len(turns) for turns in _blocks(ahead, opener)]
    blocks: Iterable[list[Turn]] = _blocks(chain(ahead, lines), opener)
    if sizes.count(1) > len(sizes) / 2:
        blocks = [[turn for turns in blocks for turn in turns]]
    for turns in blocks:
        _warn_of_odd_speakers(turns, name)
        yield Dialogue(turns)


def _named_line(line: str) -> Turn | None:
    match = _LINE.fullmatch(line.lstrip())
    return Turn(match["speaker"].strip() or None, match["text"].lstrip()) if match else None


def _heading(line: str) -> Turn | None:
    match = next(filter(None, (each.fullmatch(line.lstrip()) for each in _HEADINGS)), None)
    return Turn(match["speaker"], "") if match else None


def _bare_line(line: str) -> Turn:
    return Turn(None, line)


def _choose_opener(lines: list[str]) -> Opener:
    """Speakers are named if most lines name one, or if two take turns from the first line on."""
    if lines and _heading(lines[0]) and sum(map(bool, map(_heading, lines))) > 1:
        return _heading
    turns = list(map(_named_line, lines))
    speakers = Counter(turn.speaker for turn in turns if turn)
    n_spare = 2 * speakers.total() - len(lines)
    n_regular = len(speakers) if n_spare == 0 else sum(count > 1 for count in speakers.values())
    return _named_line if n_spare > 0 or (n_regular > 1 and turns[0]) else _bare_line


def _blocks(lines: Iterable[str], opener: Opener) -> Iterator[list[Turn]]:
    turns: list[Turn] = []
    follows_blank = False
    for line in lines:
        if line and (turn := opener(line) or (None if turns else _bare_line(line))):
            if follows_blank and turns:
                yield turns
                turns = []
            turns.append(turn)
        elif line:
            turns[-1].text += "\n" * (bool(turns[-1].text) + follows_blank) + line
        follows_blank = not line
    if turns:
        yield turns


def _warn_of_odd_speakers(turns: list[Turn], name: str) -> None:
    """A line such as `Phone: 555` inside a message can't be told from a turn."""
    counts = Counter(turn.speaker for turn in turns if turn.speaker)
    odd = [speaker for speaker, count in counts.items() if count == 1]
    if odd and len(counts) - len(odd) > 1:
        warn(
            f"{name}: {odd[0]!r} is read as a speaker who speaks once. If it is part of a "
            "message, join it to the line before, or use CSV"
        )
