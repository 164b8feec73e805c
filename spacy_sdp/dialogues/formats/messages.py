"""Chats as JSON or JSON Lines of `role` and `content` messages."""

from collections.abc import Iterator
from typing import Any

from spacy_sdp.core import FormatError
from spacy_sdp.dialogues.formats import fields
from spacy_sdp.dialogues.records import Dialogue, Turn
from spacy_sdp.files import Skip, StrPath, input_name, refuse
from spacy_sdp.files.json_values import read_values
from spacy_sdp.files.sheets import plain_name


def read(path: StrPath, skip: Skip = refuse) -> Iterator[Dialogue]:
    """A list of messages, alone or under `messages`, is a dialogue. Single messages are grouped
    by their dialogue id, if they have one, and come last."""
    grouped: dict[str | None, Dialogue] = {}
    for line, value in read_values(path, skip):
        is_collection = isinstance(value, list) and not any(map(_is_message, value))
        for item in value if is_collection else [value]:
            try:
                if _is_message(item):
                    id, turn = _find(item, "dialogue"), _parse_turn(item)
                    if id is None and not grouped:
                        fields.warn_of_unused_ids(item, input_name(path))
                    grouped.setdefault(id, Dialogue([], id=id)).turns.append(turn)
                else:
                    yield _parse_dialogue(item)
            except FormatError as error:
                skip(FormatError(error.cause, input_name(path), line))
    yield from grouped.values()


def _is_message(item: Any) -> bool:
    return isinstance(item, dict) and ("content" in item or "role" in item)


def _find(item: dict[str, Any], field: str) -> str | None:
    values = {plain_name(key): value for key, value in item.items() if isinstance(value, str | int)}
    return next((str(values[name]) for name in fields.NAMES[field].split() if name in values), None)


def _parse_dialogue(item: Any) -> Dialogue:
    match item:
        case [*messages]:
            return Dialogue(list(map(_parse_turn, messages)))
        case {"messages": [*messages]}:
            id = _find(item, "dialogue") or _find(item, "id")
            return Dialogue(list(map(_parse_turn, messages)), id=id)
    raise FormatError(f'expected a message, or a list of them under "messages": {item!r:.80}')


def _parse_turn(message: Any) -> Turn:
    if not isinstance(message, dict) or not {"content", "tool_calls"} & message.keys():
        raise FormatError(f'expected a message with "role" and "content": {message!r:.80}')
    content = message.get("content")
    if isinstance(content, list):  # parts, of which some may be pictures
        parts = [part.get("text") if isinstance(part, dict) else part for part in content]
        content = "\n".join(part for part in parts if isinstance(part, str))
    if not isinstance(content, str | None):
        raise FormatError(f'"content" is not text: {content!r:.80}')
    speaker = message.get("name") or _find(message, "speaker")
    return Turn(None if speaker is None else str(speaker), content or "")
