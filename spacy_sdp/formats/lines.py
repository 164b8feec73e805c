"""The one place where bytes become lines of text."""

import codecs
import io
import re
import warnings
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import chain, islice

from spacy_sdp.errors import FormatError, SdpWarning
from spacy_sdp.formats.streams import StrPath, input_name, open_input

_LOOK_AHEAD = 200  # lines


def read_lines(path: StrPath) -> Iterator[str]:
    """Stream the lines of a file, or of standard input for `-`, without their line ends.

    The input may be UTF-8, UTF-16, UTF-32 or GB18030, with any line ends, and may be compressed
    with gzip. Another encoding is an error that names the line.
    """
    return _read(path, peek=False)


def peek_lines(path: StrPath) -> list[str]:
    """The first lines of an input, which stays unread even if it is a pipe."""
    with closing(_read(path, peek=True)) as lines:
        return list(islice(lines, _LOOK_AHEAD))


def _read(path: StrPath, *, peek: bool) -> Generator[str, None, None]:
    name = input_name(path)
    with open_input(path, peek=peek) as stream:
        wide = _wide_encoding(stream.peek(256)[:256])
        # Latin-1 maps bytes to characters one to one, which leaves the choice for later.
        with io.TextIOWrapper(stream, encoding=wide or "latin-1") as text:
            number = 0
            try:
                for number, line in enumerate(text if wide else _decode(text, name, peek), 1):
                    if "\0" in line:
                        raise FormatError("this is binary data, not text", name, number)
                    yield line.removesuffix("\n").removeprefix("\ufeff")
            except UnicodeError as error:
                if wide:
                    raise FormatError(f"the {wide.upper()} text is damaged", name) from error
                cause = f"{_bad_byte(error)}; save the file as UTF-8"
                raise FormatError(cause, name, number + 1) from error


def _bad_byte(error: UnicodeError) -> str:
    assert isinstance(error, UnicodeDecodeError)
    return f"byte 0x{error.object[error.start]:02X} is not valid {error.encoding.upper()}"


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


def _decode(lines: Iterator[str], name: str, quiet: bool) -> Iterator[str]:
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
        warnings.warn(f"{name}: not UTF-8, so read as GB18030", SdpWarning, stacklevel=2)
    for line in chain(ahead, lines):
        yield line.encode("latin-1").decode(encoding)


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
