"""The values of a JSON Lines file, or the one value of a JSON file."""

import io
import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from spacy_sdp.core import FormatError
from spacy_sdp.files.lines import Skip, read_lines, refuse
from spacy_sdp.files.streams import StrPath, input_name

MAX_VALUE = 200_000_000  # characters
_LOOK_AHEAD = 20  # lines


def read_values(path: StrPath, skip: Skip = refuse) -> Iterator[tuple[int, Any]]:
    """Each value and its first line."""
    name, lines = input_name(path), enumerate(read_lines(path, skip, limit=MAX_VALUE), start=1)
    ahead = list(islice((each for each in lines if each[1].strip()), 1))
    if ahead and not _is_whole(ahead[0][1]):
        ahead += islice(lines, _LOOK_AHEAD)
        others = [line for _, line in ahead[1:] if line.strip()]
        # JSON Lines with a bad first line has whole records on the next ones.
        if sum(line[0] in "{[" and _is_whole(line) for line in others) <= len(others) / 2:
            ahead = [(ahead[0][0], _join((line for _, line in chain(ahead, lines)), name))]
    for number, line in chain(ahead, lines):
        if line.strip():
            try:
                yield number, parse_json(line, name, number)
            except FormatError as error:
                skip(error)


def parse_json(text: str, name: str, line: int) -> Any:
    """The value of a text that starts at `line`."""
    try:
        value = json.loads(text)
        if "\\ud" in text.lower():
            json.dumps(value, ensure_ascii=False).encode()
        return value
    except UnicodeEncodeError:
        cause = "a \\u escape is only half of a character, as when an emoji is cut off"
    except json.JSONDecodeError as error:
        cause = f"not valid JSON at column {error.colno}: {error.msg}"
        line += error.lineno - 1
    except (ValueError, RecursionError):
        cause = "the JSON has too long a number, or is nested too deeply"
    raise FormatError(cause, name, line)


def _is_whole(line: str) -> bool:
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return False
    return True


def _join(lines: Iterable[str], name: str) -> str:
    text = io.StringIO()
    for line in lines:
        text.write(f"{line}\n")
        if text.tell() > MAX_VALUE:
            cause = f"the JSON has over {MAX_VALUE:,} characters, which is the limit for one value"
            raise FormatError(f"{cause}; use JSON Lines, or export it in parts", name)
    return text.getvalue().removesuffix("\n")
