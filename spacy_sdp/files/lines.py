"""An input's lines of text."""

import io
import re
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from itertools import islice

from spacy_sdp.core import FormatError
from spacy_sdp.files.decoding import ADVICE, decode
from spacy_sdp.files.streams import StrPath, as_source, input_name, open_input

Skip = Callable[[FormatError], None]  # told of each bad record, which is then left out

MAX_LINE = 10_000_000  # characters
_LOOK_AHEAD = 200  # lines
_PEEKED_LINE = 100_000
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")


def refuse(error: FormatError) -> None:
    """The `Skip` that lets no bad record pass."""
    raise error


def read_lines(path: StrPath, skip: Skip = refuse, *, limit: int = MAX_LINE) -> Iterator[str]:
    """Stream the lines of a file, or of standard input for `-`, without their line ends.

    The input may be UTF-8, UTF-16, UTF-32 or GB18030, with any line ends, and may be compressed
    with gzip. A line with a bad byte, or with over `limit` characters, is an error that names it.
    A line that is skipped is given as an empty one. The first 200 never are: a fault there puts
    the whole file in doubt.
    """
    return _read(path, skip, limit, peek=False)


def peek_lines(path: StrPath) -> list[str]:
    """The first lines of an input, which stays unread even if it is a pipe.

    A very long line is cut short, and is the last.
    """
    with closing(_read(path, refuse, _PEEKED_LINE, peek=True)) as lines:
        return list(islice(lines, _LOOK_AHEAD))


def _read(path: StrPath, skip: Skip, limit: int, *, peek: bool) -> Generator[str, None, None]:
    name = input_name(path)
    with open_input(path, peek=peek) as stream:
        pieces = decode(stream, name, as_source(path).encoding, quiet=peek)
        for number, (line, encoding, is_cut) in enumerate(_split(pieces, limit), start=1):
            if bad := _NOT_TEXT.search(line):
                fault = _describe(bad[0], encoding)
            elif is_cut and not peek:
                fault = f"the line has over {limit:,} characters, which is the limit"
            else:
                yield line.removeprefix("\ufeff")
                if is_cut:
                    return
                continue
            (skip if number > _LOOK_AHEAD else refuse)(FormatError(fault, name, number))
            yield ""


def _split(pieces: Iterator[tuple[str, str]], limit: int) -> Iterator[tuple[str, str, bool]]:
    """Each line, its encoding, and whether it is too long, when only its start is given."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    held: list[str] = []
    length, encoding = 0, ""
    for text, encoding in pieces:
        for n, part in enumerate(newlines.decode(text).split("\n")):
            if n:
                if length <= limit:
                    yield "".join(held), encoding, False
                held, length = [], 0
            if length <= limit:
                held.append(part)
                if (length := length + len(part)) > limit:
                    yield "".join(held[:3]), encoding, True
    if (length or newlines.decode("", final=True)) and length <= limit:
        yield "".join(held), encoding, False


def _describe(char: str, encoding: str) -> str:
    if char == "\0":
        return "this is binary data, not text"
    return f"byte 0x{ord(char) & 0xFF:02X} is not valid {encoding.upper()}; {ADVICE}"
