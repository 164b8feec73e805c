"""Chats as JSON or JSON Lines: OpenAI's, Anthropic's, ShareGPT's, ConvoKit's or rows."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from spacy_sdp.core import FormatError
from spacy_sdp.dialogues.formats.chats.fields import NAMES, Columns
from spacy_sdp.dialogues.formats.chats.grouping import group, require, to_turn
from spacy_sdp.dialogues.formats.chats.values import find, text_at
from spacy_sdp.dialogues.records import Dialogue
from spacy_sdp.files import Skip, StrPath, input_name
from spacy_sdp.files.headers import Header, Row, as_text
from spacy_sdp.files.json_values import read_values

_NAMES = NAMES | {
    "speaker": ["speaker", "name", *NAMES["speaker"]],
    "text": ["content", *NAMES["text"], "value"],
    "id": [*NAMES["id"], "uuid"],
}
_LISTS = ("messages", "conversations", "conversation", "chat_messages", "turns", "utterances")
_CALLS = ("tool_calls", "function_call")
_TOOLS = ("tool", "function", "ipython", "observation", "function_call", "function_response")
_INSTRUCTORS = ("system", "developer")
_ASSISTANTS = ("assistant", "gpt", "model", "ai")
_USERS = ("user", "human")
_UNSPOKEN = re.compile(  # the type of a part or of an item
    r"\w*(?:tool_(?:use|result)|(?:function|tool|search)_call(?:_output)?|thinking)|reasoning"
)
_ASIDES = re.compile(r"(?s)\A\s*+<think>.*?</think>|\ue200[^\ue200\ue201]*\ue201")  # the last cites


def read(path: StrPath, columns: Columns, skip: Skip) -> Iterator[Dialogue]:
    """A list of messages, alone or in an object, is a chat. Single messages come last."""
    name, reader, singles = input_name(path), _Reader(columns), []
    for line, value in read_values(path, skip):
        is_collection = isinstance(value, list) and not any(map(reader.is_message, value))
        for item in value if is_collection else [value]:
            try:
                if reader.is_message(item):
                    singles += reader.rows([item], line)
                elif isinstance(item, list):
                    rows = _spoken(reader.rows(item, line))
                    yield from group(rows, name, columns, is_sheet=False)
                else:
                    yield reader.chat(item, line)
            except FormatError as error:
                skip(FormatError(error.cause, name, line))
    yield from group(_spoken(singles), name, columns, is_sheet=False)


class _Reader:
    def __init__(self, columns: Columns) -> None:
        self.columns, self.wanted = columns, columns.wanted(_NAMES)
        self.header = lru_cache(lambda *keys: Header(list(keys), self.wanted.places(keys)))

    def is_message(self, item: Any) -> bool:
        if not isinstance(item, dict) or _listed(item) is not None:
            return False
        return "role" in item or "content" in item or "text" in self.header(*item).places

    def chat(self, item: Any, line: int) -> Dialogue:
        if (messages := _listed(item)) is None:
            raise FormatError(
                f'expected a message, or a list of them under "messages": {item!r:.80}. If this is '
                "a message, name its fields with --speaker-column and --text-column"
            )
        own = Row(line, self.header(*item), [text_at(item, key) or "" for key in item])
        rows = _spoken(self.rows(messages, line))
        require([own, *rows] if rows else [], self.columns, "")
        return Dialogue(list(map(to_turn, rows)), id=own.get("dialogue") or own.get("id") or None)

    def rows(self, messages: list[Any], line: int) -> list[Row]:
        """Without calls of tools and their results."""
        return [self._row(each, line) for each in messages if not _is_machinery(each)]

    def _row(self, message: Any, line: int) -> Row:
        message = _plain(message) if isinstance(message, dict) else message
        header = self.header(*(message if isinstance(message, dict) else ()))
        named = [key for key in ("speaker", "text") if getattr(self.columns, key)]
        if not header.places.keys() >= {"text", *named}:
            cause = f'expected a message with "role" and "content": {message!r:.80}'
            raise FormatError(f"{cause}. Name other fields with --speaker-column and --text-column")
        cells = [text_at(message, key) or text_at(message, key, "name") or "" for key in message]
        text = _text(message[header.names[header.places["text"]]])
        cells[header.places["text"]] = _ASIDES.sub("", text)
        return Row(line, header, cells)


def _plain(message: dict[str, Any]) -> dict[str, Any]:
    """Without an empty field that would hide another, and with LangChain's type as its role."""
    hiding = {"name"} | ({"content"} if message.get("text") else set())
    filled = {key: value for key, value in message.items() if value or key not in hiding}
    is_typed = message.get("type") in ("human", "ai", "system", "tool") and "content" in message
    return {"role": message["type"]} | filled if is_typed else filled


def _listed(item: Any) -> list[Any] | None:
    if find(item, "role") and find(item, "messages") is None:
        return None
    if isinstance(nodes := find(item, "mapping"), dict):
        return _branch(nodes, text_at(item, "current_node"))
    lists = (found for key in _LISTS if isinstance(found := find(item, key), list))
    return next(lists, None)


def _branch(nodes: dict[str, Any], id: str | None) -> list[Any]:
    """ChatGPT's export is a tree of edits, and this is the branch that was shown last."""
    messages = {}
    while id and id not in messages:
        message = find(nodes, id, "message")
        is_shown = find(message, "recipient") in (None, "all")
        messages[id] = is_shown and find(message, "content", "parts") not in (None, [""]) and {
            "role": find(message, "author", "role"),
            "content": find(message, "content", "parts"),
            "id": id,
            "time": find(message, "create_time"),
        }  # fmt: skip
        id = text_at(nodes, id, "parent")
    return list(filter(None, reversed(messages.values())))


def _is_machinery(message: Any) -> bool:
    content = find(message, "content")
    parts = content if isinstance(content, list) else []
    calls = any(find(message, key) for key in _CALLS) or any(map(_is_unspoken, [message, *parts]))
    is_tool = any(find(message, key) in _TOOLS for key in ("role", "from")) or (
        find(message, "type") == "tool" and content is not None
    )
    return is_tool or (calls and not _text(content or "").strip())


def _is_unspoken(item: Any) -> bool:
    return bool(_UNSPOKEN.fullmatch(text_at(item, "type") or ""))


def _text(content: Any) -> str:
    if isinstance(content, dict):
        raise FormatError(f'"content" is not text: {content!r:.80}')
    if not isinstance(content, list):
        return as_text(content)
    parts = [find(part, "text") if isinstance(part, dict) else part for part in content]
    return "\n".join(part for part in parts if isinstance(part, str))  # some may be pictures


def _spoken(rows: list[Row]) -> list[Row]:
    """Without a model's instructions. In corpora of tasks, `system` is the one who answers."""
    roles = [
        row.cells[row.header.names.index("role")]
        if "role" in row.header.names
        else row.get("speaker")
        for row in rows
    ]
    has_assistant = any(role in _ASSISTANTS for role in roles)
    has_others = len(set(roles)) > 2 or any(role in _USERS for role in roles)
    if not has_assistant and (any(role in _INSTRUCTORS for role in roles[1:]) or not has_others):
        return rows
    return [row for row, role in zip(rows, roles, strict=True) if role not in _INSTRUCTORS]
