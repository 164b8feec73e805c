"""Telegram Desktop's JSON export, of one chat or of an account."""

from collections.abc import Iterator
from typing import Any

from spacy_sdp.dialogues.formats.chats.speakers import Speakers
from spacy_sdp.dialogues.formats.chats.values import find, has_key, objects, text_at
from spacy_sdp.dialogues.records import Dialogue, Turn
from spacy_sdp.files import Skip, StrPath
from spacy_sdp.files.json_values import read_values


def recognizes(start: str) -> bool:
    is_chat = has_key(start, "messages") and has_key(start, "from_id", "actor_id", "date_unixtime")
    is_account = has_key(start, "about") and has_key(start, "personal_information", "list")
    return (is_chat or is_account) and not has_key(start, "content")


def read(path: StrPath, skip: Skip) -> Iterator[Dialogue]:
    for line, export in read_values(path, skip):
        lists = [find(export, key, "list") for key in ("chats", "left_chats")]
        chats = [c for each in filter(None, lists) for c in objects(each, "Telegram", path, line)]
        for chat in chats or [export]:
            if turns := list(_turns(objects(find(chat, "messages"), "Telegram", path, line))):
                yield Dialogue(turns, id=text_at(chat, "name") or text_at(chat, "id"))


def _turns(messages: list[dict[str, Any]]) -> Iterator[Turn]:
    speakers = Speakers()
    for message in messages:
        parts = message["text"] if isinstance(message.get("text"), list) else [message]
        text = "".join(p if isinstance(p, str) else text_at(p, "text") or "" for p in parts)
        if text.strip() and message.get("type") != "service":
            yield Turn(
                speakers.name(text_at(message, "from_id"), text_at(message, "from")),
                text,
                time=text_at(message, "date"),
                message_id=text_at(message, "id"),
                reply_to=text_at(message, "reply_to_message_id"),
            )
