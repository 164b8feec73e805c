"""WebVTT and SRT: the subtitles of a meeting or an interview."""

import html
import re
from collections.abc import Iterator
from functools import partial
from itertools import dropwhile

from webvtt import Caption, WebVTT
from webvtt.errors import MalformedCaptionError, MalformedFileError

from spacy_sdp.core import FormatError, warn
from spacy_sdp.dialogues.formats.chats.transcript import named_line
from spacy_sdp.dialogues.records import Dialogue, Turn
from spacy_sdp.files import Skip, StrPath, input_name, read_lines

_TIMING = re.compile(r"\s*+[\d:]{4,}[,.]\d+\s*+-->")
_VOICE = re.compile(r"(?=<v[ .])")
_TAG = re.compile(
    r"</?(?:[biuvc]|font|ruby|rt|lang|\d[\d:.]+)(?:[ .][^<>]{0,200})?>|\{\\[^{}]{0,50}\}"
)
_CHANGE = re.compile(r"(?:>>|[-–—])(?![-\d])\s*+")  # of speaker
_SOUND = re.compile(r"[\[(（【][^\])）】]*[\])）】]|[♪♫\s]*")


def is_vtt(lines: list[str]) -> bool:
    return "".join(lines[:10]).lstrip().startswith("WEBVTT")


def is_srt(lines: list[str]) -> bool:
    number, timing, *_ = [*filter(str.strip, lines), "", ""]
    return number.strip().isdigit() and bool(_TIMING.match(timing))


def _read(path: StrPath, skip: Skip, *, format: str) -> Iterator[Dialogue]:
    """Where speakers are named, a cue that names none goes on with the turn before."""
    lines = list(dropwhile(lambda line: not line, map(str.strip, read_lines(path, skip))))
    try:
        cues = WebVTT.from_buffer(lines, format).captions if lines else []
    except (MalformedCaptionError, MalformedFileError, ValueError) as error:
        cause = f"these are not {format.upper()} subtitles ({str(error)[:80]})"
        raise FormatError(cause, input_name(path)) from error
    timed = (n for n, line in enumerate(lines[:-1]) if "-->" in line and lines[n + 1])
    if (n_lost := sum(1 for _ in timed) - len(cues)) > 0:
        warn(f"{input_name(path)}: cues whose times can't be read were left out: {n_lost:,}")
    has_voices = any("<v" in cue.raw_text for cue in cues)
    turns: list[tuple[Turn, list[str]]] = []
    for cue in cues:
        for n, (speaker, text, is_change) in enumerate(_lines(cue, has_voices)):
            if speaker or is_change or not turns or not (n or turns[-1][0].speaker):
                turns.append((Turn(speaker, "", time=cue.start), []))
            turns[-1][1].append(text)
    for turn, parts in turns:
        turn.text = "\n".join(filter(None, parts))
    spoken = [turn for turn, _ in turns if turn.text]
    yield from [Dialogue(spoken)] if spoken else []


def _lines(cue: Caption, has_voices: bool) -> Iterator[tuple[str | None, str, bool]]:
    """Each line's speaker if it names one, its text, and whether it marks a change of speaker."""
    parts = (part for line in cue.lines for part in _VOICE.split(line) if part.strip())
    for n, part in enumerate(parts):
        speaker, text = Caption(text=part).voice, html.unescape(_TAG.sub("", part)).strip()
        if change := _CHANGE.match(text):
            text = text[change.end() :]
        if not has_voices and (n == 0 or change) and (named := named_line(text)):
            speaker, text = named.speaker, named.text
        if speaker or not _SOUND.fullmatch(text):
            speaker = speaker and html.unescape(speaker).strip()
            yield speaker, "" if _SOUND.fullmatch(text) else text, bool(change)


read_vtt = partial(_read, format="vtt")
read_srt = partial(_read, format="srt")
