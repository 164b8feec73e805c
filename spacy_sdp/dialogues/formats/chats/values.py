"""Looking into JSON whose shape isn't promised."""

import re
from typing import Any

from spacy_sdp.core import FormatError
from spacy_sdp.files import StrPath, input_name
from spacy_sdp.files.headers import as_text


def has_key(start: str, *keys: str) -> bool:
    """Whether the start of a file has one of these keys."""
    return bool(re.search(rf'(?<!\\)"(?:{"|".join(keys)})"\s*:', start))


def find(value: Any, *keys: str) -> Any:
    """What lies under these nested keys, or None."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_at(value: Any, *keys: str) -> str | None:
    found = find(value, *keys)
    return None if isinstance(found, list | dict) else as_text(found) or None


def objects(value: Any, app: str, path: StrPath, line: int) -> list[dict[str, Any]]:
    if not (isinstance(value, list) and all(isinstance(each, dict) for each in value)):
        raise FormatError(
            f"expected a list of messages as {app} exports it", input_name(path), line
        )
    return value
