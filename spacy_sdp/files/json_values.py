"""The values of a JSON Lines file, or the one value of a JSON file."""

import json
from collections.abc import Iterator
from typing import Any

from spacy_sdp.core import FormatError
from spacy_sdp.files.lines import Skip, read_lines, refuse
from spacy_sdp.files.streams import StrPath, input_name


def read_values(path: StrPath, skip: Skip = refuse) -> Iterator[tuple[int, Any]]:
    """Each value and its first line. If the first line isn't a whole value, the file is one."""
    lines = read_lines(path, skip)
    is_first = True
    for number, line in enumerate(lines, start=1):
        if line.strip():
            if is_first and not _is_whole(line):
                line = "\n".join([line, *lines])
            is_first = False
            try:
                yield number, parse_json(line, input_name(path), number)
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
