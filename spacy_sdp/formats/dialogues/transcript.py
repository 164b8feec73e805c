"""Chats as lines of `speaker: text`, with either colon."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice

from spacy_sdp.annotations.dialogue import Dialogue, Turn
from spacy_sdp.formats.lines import read_lines
from spacy_sdp.formats.streams import StrPath

_LOOK_AHEAD = 200  # lines
_TIME = (
    r"[\[(（【]?(?:\d{2,4}[-/.]\d\d?[-/.]\d{1,4}[ T])?\d\d?:\d\d(?::\d\d)?(?: ?[AP]M)?[\])）】]?"
)
_TURN = re.compile(
    rf"\s*(?:{_TIME}\s*)?+(?P<speaker>[^:：，。！？,!?]{{1,30}}?)\s*(?:{_TIME}\s*)?"
    r"(?:：|(?<!\d):(?!//)|:(?!\d\d\b|//))\s*(?P<text>.*)"
)


def read(path: StrPath) -> Iterator[Dialogue]:
    return parse(read_lines(path))


def parse(lines: Iterable[str]) -> Iterator[Dialogue]:
    """Blank lines separate dialogues, unless they follow most turns.

    If most lines have a speaker, any other line continues the turn before it. Otherwise each line
    is a turn, and the speakers are unknown.
    """
    lines = (line.rstrip() for line in lines)
    ahead = list(islice(lines, _LOOK_AHEAD))
    filled = [line for line in ahead if line]
    named = [line for line in filled if _TURN.fullmatch(line)]
    speakers = {_TURN.sub(r"\g<speaker>", line) for line in named}
    opens_with_speaker = filled[:1] == named[:1] and len(speakers) > 1
    has_speakers = len(named) > len(filled) / 2 or opens_with_speaker
    sizes = [len(_turns(block, has_speakers)) for block in _blocks(ahead)]
    if sum(size <= 1 for size in sizes) > len(sizes) / 2:
        yield Dialogue(_turns(filter(None, chain(ahead, lines)), has_speakers))
    else:
        yield from (Dialogue(_turns(block, has_speakers)) for block in _blocks(chain(ahead, lines)))


def _blocks(lines: Iterable[str]) -> Iterator[Iterator[str]]:
    return (block for has_text, block in groupby(lines, key=bool) if has_text)


def _turns(lines: Iterable[str], has_speakers: bool) -> list[Turn]:
    turns: list[Turn] = []
    for line in lines:
        if has_speakers and (match := _TURN.fullmatch(line)):
            turns.append(Turn(match["speaker"].strip() or None, match["text"]))
        elif has_speakers and turns:
            turns[-1].text += "\n" + line if turns[-1].text else line
        else:
            turns.append(Turn(None, line))
    return turns
