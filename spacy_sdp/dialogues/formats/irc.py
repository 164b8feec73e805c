"""An IRC log of `[12:18] <nick> text` lines, with the links in the annotation beside it, if any."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from spacy_sdp.core import FormatError
from spacy_sdp.dialogues.dates import standardize
from spacy_sdp.dialogues.records import Dialogue, Link, Turn
from spacy_sdp.files import StrPath, read_lines

_DAY = r"(?:\d{4}-\d\d-\d\d[ T]|[A-Z][a-z]{2} \d\d )"
_TIME = rf"(?:\[?(?P<time>{_DAY}?\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?)\]?\s+)?"
_SPEAKERS = (
    r"<[ @+%~&]?(?P<nick>[^\s<>/]+)>",
    r"\((?P<in_channel>[^\s/]+)/#\S+\)",
    r"(?(time)\* (?P<actor>\S+)|(?!))",  # without a time, it may be an item of a list
)
_MESSAGE = re.compile(rf"{_TIME}(?:{'|'.join(_SPEAKERS)})(?:\s(?P<text>.*))?")
_NOTICE = re.compile(rf"{_TIME}(?:===|-!-|\*\*\*|---|-->|<--|\*(?=\t))(?P<text>.*)")
_COLOURS = re.compile(r"\x03(?:\d\d?(?:,\d\d?)?)?|[\x02\x0f\x16\x1d\x1f]|\x1b\[[\d;]*m")
_LOG, _ANNOTATION = ".ascii.txt", ".annotation.txt"
_COMPANIONS = (_ANNOTATION, ".raw.txt", ".tok.txt")  # the corpus has each log in three forms


def recognizes(lines: list[str]) -> bool:
    said = [line for line in map(_plain, lines) if line and not _NOTICE.fullmatch(line)]
    messages = list(filter(None, map(_MESSAGE.fullmatch, said)))
    return 2 * len(messages) > len(said) and any(m["nick"] and m["text"] for m in messages)


def without_companions(files: Sequence[StrPath]) -> list[StrPath]:
    """Without the annotations and the other forms of the corpus's logs that are among the files."""
    logs = [str(file).removesuffix(_LOG) for file in files if str(file).endswith(_LOG)]
    companions = {log + ending for log in logs for ending in _COMPANIONS}
    return [file for file in files if str(file) not in companions]


def read(path: StrPath) -> Iterator[Dialogue]:
    """Each line is a turn, since links count lines. A notice has no speaker."""
    turns = [_turn(_plain(line)) for line in read_lines(path)]
    while turns and not (turns[-1].speaker or turns[-1].text):
        turns.pop()
    dialogue, log = Dialogue(turns), Path(path)
    if log.name.endswith(_LOG):
        dialogue.id = log.name.removesuffix(_LOG)
        if (annotation := log.with_name(dialogue.id + _ANNOTATION)).is_file():
            dialogue.links = sorted(set(_read_links(annotation, len(turns))))
    if turns:
        yield standardize(dialogue)


def _plain(line: str) -> str:
    return _COLOURS.sub("", line).strip()


def _turn(line: str) -> Turn:
    if not (match := _NOTICE.fullmatch(line) or _MESSAGE.fullmatch(line)):
        return Turn(None, line)
    names = map(match.groupdict().get, ("nick", "in_channel", "actor"))
    return Turn(next(filter(None, names), None), (match["text"] or "").strip(), time=match["time"])


def _read_links(path: Path, n_lines: int) -> Iterator[Link]:
    for number, line in enumerate(read_lines(path), start=1):
        ends = re.fullmatch(r"\s*(\d{1,9})\s+(\d{1,9})[\s-]*", line)
        if ends and max(map(int, ends.groups())) < n_lines:
            yield Link(min(map(int, ends.groups())), max(map(int, ends.groups())))
        elif line.strip():
            cause = f"expected two of the log's {n_lines:,} lines, found {line!r:.60}"
            raise FormatError(cause, path, number)
