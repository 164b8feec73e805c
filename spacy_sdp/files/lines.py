"""The one place where bytes become lines of text."""

import codecs
import io
import re
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from itertools import chain, islice

from spacy_sdp.core import FormatError, warn
from spacy_sdp.files.streams import StrPath, input_name, open_input

Skip = Callable[[FormatError], None]  # told of each bad record, which is then left out

_LOOK_AHEAD = 200  # lines


def refuse(error: FormatError) -> None:
    """The `Skip` that lets no bad record pass."""
    raise error


def read_lines(path: StrPath, skip: Skip = refuse) -> Iterator[str]:
    """Stream the lines of a file, or of standard input for `-`, without their line ends.

    The input may be UTF-8, UTF-16, UTF-32 or GB18030, with any line ends, and may be compressed
    with gzip. Another encoding is an error that names the line. A line that is skipped is
    given as an empty one. The first 200 never are: a fault there puts the whole file in doubt.
    """
    return _read(path, peek=False, skip=skip)


def peek_lines(path: StrPath) -> list[str]:
    """The first lines of an input, which stays unread even if it is a pipe."""
    with closing(_read(path, peek=True)) as lines:
        return list(islice(lines, _LOOK_AHEAD))


def _read(path: StrPath, *, peek: bool, skip: Skip = refuse) -> Generator[str, None, None]:
    name = input_name(path)
    with open_input(path, peek=peek) as stream:
        wide = _wide_encoding(stream.peek(256)[:256])
        # Latin-1 maps bytes to characters one to one, which leaves the choice for later.
        with io.TextIOWrapper(stream, encoding=wide or "latin-1") as text:
            try:
                for number, line in enumerate(text if wide else _decode(text, name, peek), 1):
                    if isinstance(line, str) and "\0" not in line:
                        yield line.removesuffix("\n").removeprefix("\ufeff")
                    else:
                        report = skip if number > _LOOK_AHEAD else refuse
                        report(FormatError(_fault(line), name, number))
                        yield ""
            except UnicodeError as error:
                raise FormatError(f"the {text.encoding.upper()} text is damaged", name) from error


def _fault(line: str | UnicodeDecodeError) -> str:
    if isinstance(line, str):
        return "this is binary data, not text"
    byte, encoding = line.object[line.start], line.encoding.upper()
    return f"byte 0x{byte:02X} is not valid {encoding}; save the file as UTF-8"


def _wide_encoding(start: bytes) -> str | None:
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    # With no byte-order mark, ASCII characters give UTF-16 away: every other byte is zero.
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > max(len(start) / 8, 8 * min(even, odd)):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _decode(lines: Iterator[str], name: str, quiet: bool) -> Iterator[str | UnicodeDecodeError]:
    """Decode lines of bytes, choosing the encoding where they stop being ASCII."""
    for line in lines:
        if not line.isascii():
            break
        yield line
    else:
        return
    ahead = [line, *islice(lines, _LOOK_AHEAD)]
    encoding = "gb18030" if _is_gb18030("".join(ahead).encode("latin-1")) else "utf-8"
    if encoding != "utf-8" and not quiet:
        warn(f"{name}: not UTF-8, so read as GB18030")
    for line in chain(ahead, lines):
        try:
            yield line.encode("latin-1").decode(encoding)
        except UnicodeDecodeError as error:
            yield error


def _is_gb18030(sample: bytes) -> bool:
    """Whether bytes that are not UTF-8 read as ordinary Chinese.

    Western text often decodes as GB18030 too, but into rare characters inside Latin words.
    """
    try:
        sample.decode("utf-8")
    except UnicodeDecodeError:
        try:
            text = sample.decode("gb18030").removeprefix("\ufeff")
        except UnicodeDecodeError:
            return False
        free = re.findall(r"(?<![A-Za-z])[^\0-\x7f]|[^\0-\x7f](?![A-Za-z])", text)
        n_common = sum(map(_is_common_chinese, free))
        return n_common >= max(2, 0.8 * sum(not char.isascii() for char in text))
    return False


def _is_common_chinese(char: str) -> bool:
    """Whether a character is an emoji, a punctuation mark, one of the 3,755 first-level ones of
    GB 2312, or one with the mouth radical, as interjections have."""
    row, cell, *_ = char.encode("gb18030")
    is_first_level = cell >= 0xA1 and (row in (0xA1, 0xA3) or 0xB0 <= row <= 0xD7)
    return is_first_level or bool(re.match("[口-囗\u2600-\u27bf\U0001f300-\U0001faff]", char))
