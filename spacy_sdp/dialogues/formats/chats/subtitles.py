"""WebVTT and SRT: the subtitles of a meeting or an interview."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import dropwhile, groupby
from typing import NamedTuple

from webvtt import Caption, WebVTT
from webvtt.errors import MalformedCaptionError, MalformedFileError

from spacy_sdp.core import FormatError, warn
from spacy_sdp.dialogues.records import Dialogue, Turn
from spacy_sdp.files import Skip, StrPath, input_name, read_lines

_TIMING = re.compile(r"\s*+[\d:]{4,}[,.]\d+\s*+-->")
_VOICE = re.compile(r"(?=<v[ .])")
_TAG = re.compile(
    r"</?(?:[biuvc]|font|ruby|rt|lang|\d[\d:.]+)(?:[ .][^<>]{0,200})?>|\{\\[^{}]{0,50}\}"
)
_CHANGE = re.compile(r"(?:>>|[-–—])(?![-\d])\s*+")  # of speaker
_SOUND = re.compile(r"[\[(（【][^\])）】]*[\])）】]|[♪♫\s]*")
_NAMED = re.compile(r"([^:：，。！？!?]{1,50}?)\s*+(?:：|:(?!\d\d\b|//))\s*+(.*)")
_ROLLING = re.compile(r"<\d\d:[\d:.]+><c>")  # such captions show each line in two or three cues


class Line(NamedTuple):
    time: str
    voice: str | None
    text: str
    starts_cue: bool
    is_change: bool


def is_vtt(lines: list[str]) -> bool:
    return "".join(lines[:10]).lstrip().startswith("WEBVTT")


def is_srt(lines: list[str]) -> bool:
    number, timing, *_ = [*filter(str.strip, lines), "", ""]
    return number.strip().isdigit() and bool(_TIMING.match(timing))


def _read(path: StrPath, skip: Skip, *, format: str) -> Iterator[Dialogue]:
    lines = list(dropwhile(lambda line: not line, map(str.strip, read_lines(path, skip))))
    try:
        cues = WebVTT.from_buffer(lines, format).captions if lines else []
    except (MalformedCaptionError, MalformedFileError, ValueError) as error:
        cause = f"these are not {format.upper()} subtitles ({str(error)[:80]})"
        raise FormatError(cause, input_name(path)) from error
    timed = (n for n, line in enumerate(lines[:-1]) if "-->" in line and lines[n + 1])
    if (n_lost := sum(1 for _ in timed) - len(cues)) > 0:
        warn(f"{input_name(path)}: cues whose times can't be read were left out: {n_lost:,}")
    spoken = [line for cue in cues for line in _lines(cue)]
    if any(map(_ROLLING.search, lines)):
        spoken = [next(same) for _, same in groupby(spoken, key=lambda line: line.text)]
    turns = [turn for turn in _turns(spoken) if turn.text]
    yield from [Dialogue(turns)] if turns else []


def _lines(cue: Caption) -> Iterator[Line]:
    parts = (part for line in cue.lines for part in _VOICE.split(line) if part.strip())
    for n, part in enumerate(parts):
        voice, text = Caption(text=part).voice, html.unescape(_TAG.sub("", part)).strip()
        change = _CHANGE.match(text)
        text = text[change.end() :] if change else text
        if voice or not _SOUND.fullmatch(text):
            yield Line(cue.start, voice and html.unescape(voice).strip(), text, not n, bool(change))


def _turns(lines: list[Line]) -> Iterator[Turn]:
    """Where speakers are named, a cue that names none goes on with the turn before."""
    names = set() if any(line.voice for line in lines) else _find_names(lines)
    turns: list[tuple[str | None, str, list[str]]] = []
    for time, speaker, text, starts_cue, is_change in lines:
        if (named := _NAMED.fullmatch(text)) and named[1] in names:
            speaker, text = named[1], named[2]
        if speaker or is_change or not turns or (starts_cue and not turns[-1][0]):
            turns.append((speaker, time, []))
        turns[-1][2].extend([] if _SOUND.fullmatch(text) else [text])
    return (Turn(speaker, "\n".join(parts), time=time) for speaker, time, parts in turns)


def _find_names(lines: list[Line]) -> set[str]:
    """What stands before a colon is a name if many cues start so, or else if it recurs."""
    named = [(line, match) for line in lines if (match := _NAMED.fullmatch(line.text))]
    counts = Counter(match[1] for _, match in named)
    first = [m[1] for line, m in named if line.starts_cue or line.is_change or "：" in line.text]
    are_usual = 2 * len(first) >= sum(line.starts_cue for line in lines)
    return {name for name in counts if counts[name] > 1 or name.isupper()}.union(first * are_usual)


read_vtt = partial(_read, format="vtt")
read_srt = partial(_read, format="srt")
