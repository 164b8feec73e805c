"""The one place where bytes become text."""

import codecs
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from math import inf
from typing import IO

from charset_normalizer import from_bytes

from spacy_sdp.core import FormatError, warn

ADVICE = "name the file's encoding with --encoding, or save it as UTF-8"
_CHUNK = 1 << 16
# A free guess would take short Chinese chats for Korean, and almost any bytes for UTF-16.
_NARROW = ["utf_8", "gb18030"]
_WIDE = ["utf_16", "utf_32", "utf_16_le", "utf_16_be"]
_OUTSIDE_WORDS = re.compile(r"(?<![A-Za-z])[^\0-\x7f]")
_LINES = re.compile(rb"[A-Za-z]?[\x80-\xff](?:[^\r\n]*+[\r\n]*+){200}")
_WHOLE_CHARACTERS = re.compile(rb"(?s).*[\0-/]|.*")
_WHOLE_UNITS = re.compile(rb"(?s)(?:....){0,64}(?<![\xd8-\xdb])(?<![\xd8-\xdb].)")


def decode(
    stream: IO[bytes], name: str, encoding: str | None, *, quiet: bool
) -> Iterator[tuple[str, str]]:
    """Pieces of text with their encoding, which is chosen where the bytes stop being ASCII.

    A byte that isn't valid becomes a surrogate, so that only its own line need be lost.
    """
    chunks = iter(partial(stream.read, _CHUNK), b"")
    if not encoding:
        for chunk in chunks:
            if not chunk.isascii() or b"\0" in chunk:
                break
            yield chunk.decode(), "ascii"
        else:
            return
        start = chunk + stream.read(_CHUNK)
        chunks, encoding = chain([start], chunks), _guess(start)
        if encoding == "gb18030" and not quiet:
            warn(f"{name}: not UTF-8, so read as GB18030. If it isn't Chinese, {ADVICE}")
    encoding = codecs.lookup(encoding).name
    errors = "strict" if encoding.startswith(("utf-16", "utf-32")) else "surrogateescape"
    try:
        yield from ((text, encoding) for text in codecs.iterdecode(chunks, encoding, errors))
    except UnicodeError as error:
        raise FormatError(f"the {encoding.upper()} text is damaged", name) from error


def _guess(start: bytes) -> str:
    """The library wants a sample that doesn't end inside a character."""
    head = start[:256]
    is_wide = head[:2] in (codecs.BOM_LE, codecs.BOM_BE) or 32 * head.count(0) > max(len(head), 32)
    if is_wide:
        sample = _WHOLE_UNITS.match(start)
    else:
        whole = _WHOLE_CHARACTERS.match(start) if len(start) == 2 * _CHUNK else None
        sample = _LINES.search(whole[0] if whole else start)
    data, choices = sample[0] if sample else b"", _WIDE if is_wide else _NARROW
    matches = from_bytes(data, threshold=inf, cp_isolation=choices)
    fits = (each for each in matches if is_wide or _may_be_chinese(data, str(each)))
    return next((each.encoding for each in fits), "utf-8")


def _may_be_chinese(data: bytes, text: str) -> bool:
    """UTF-8 with a bad byte may decode as GB18030 too, and so may accents inside Latin words."""
    n_bad = len(data) - len(data.decode(errors="ignore").encode())
    return 6 * n_bad > sum(byte > 127 for byte in data) and bool(_OUTSIDE_WORDS.search(text))
