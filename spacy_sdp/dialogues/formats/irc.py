"""An IRC log of `[12:18] <nick> text` lines, with the links in the annotation beside it, if any."""

import re
from collections.abc import Iterator
from pathlib import Path

from spacy_sdp.core import FormatError
from spacy_sdp.dialogues.records import Dialogue, Link, Turn
from spacy_sdp.files import StrPath, read_lines

_MESSAGE = re.compile(r"\[(\d\d?:\d\d(?::\d\d)?)\]\s+(?:<[ @+]?([^>]+)>|\* (\S+))\s?(.*)")
_NOTICE = "==="
_LOG, _ANNOTATION = ".ascii.txt", ".annotation.txt"


def recognizes(lines: list[str]) -> bool:
    said = [line for line in lines if line.strip() and not line.startswith(_NOTICE)]
    return 2 * sum(bool(_MESSAGE.fullmatch(line)) for line in said) > len(said)


def read(path: StrPath) -> Iterator[Dialogue]:
    """Each line is a turn. A notice has no speaker."""
    name = Path(path).name
    dialogue = Dialogue(list(map(_turn, read_lines(path))), id=name.removesuffix(_LOG))
    annotation = Path(path).parent / f"{dialogue.id}{_ANNOTATION}"
    if name.endswith(_LOG) and annotation.is_file():
        dialogue.links = sorted(set(_read_links(annotation, len(dialogue.turns))))
    yield dialogue


def _turn(line: str) -> Turn:
    if match := _MESSAGE.fullmatch(line):
        return Turn(match[2] or match[3], match[4].strip(), time=match[1])
    return Turn(None, line.removeprefix(_NOTICE).strip())


def _read_links(path: Path, n_lines: int) -> Iterator[Link]:
    for number, line in enumerate(read_lines(path), start=1):
        ends = re.fullmatch(r"\s*(\d{1,9})\s+(\d{1,9})[\s-]*", line)
        if ends and max(map(int, ends.groups())) < n_lines:
            yield Link(min(map(int, ends.groups())), max(map(int, ends.groups())))
        elif line.strip():
            cause = f"expected two of the log's {n_lines:,} lines, found {line!r:.60}"
            raise FormatError(cause, path, number)
