"""Slack's export: a day of a channel, a channel's folder, or all of it."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any
from xml.sax.saxutils import unescape

from spacy_sdp.core import FormatError
from spacy_sdp.dialogues.formats.chats.speakers import Speakers
from spacy_sdp.dialogues.formats.chats.values import find, has_key, objects, text_at
from spacy_sdp.dialogues.records import Dialogue, Turn
from spacy_sdp.files import Skip, StrPath, input_name
from spacy_sdp.files.json_values import read_values
from spacy_sdp.files.streams import as_source

USERS = "users.json"
_SPEECH = (
    None, "bot_message", "me_message", "thread_broadcast", "reply_broadcast", "file_share",
    "file_comment",
)  # fmt: skip
_MARKUP = re.compile(r"<([@#!]|(?=\w{2,10}:))([^<>|\s]+)(?:\|([^<>]*))?>")


def recognizes(start: str) -> bool:
    is_message = re.search(r'"type"\s*:\s*"message"', start)
    return bool(is_message) and has_key(start, "ts", "user_profile", "client_msg_id")


def read(path: StrPath, skip: Skip) -> Iterator[Dialogue]:
    """A channel is a chat, with its threads in order of time among its other messages."""
    parts = as_source(path).parts
    days = [file for file in parts if Path(file).name != USERS] or [path]
    above = (folder / USERS for folder in Path(days[0]).absolute().parents[:2])
    lists = [file for file in parts if Path(file).name == USERS] or filter(Path.is_file, above)
    users = {text_at(user, "id"): _name(user) for file in lists for user in _read(file, skip)}
    for folder, files in groupby(days, key=lambda file: Path(file).absolute().parent):
        messages: list[dict[str, Any]] = []
        for file in files:
            try:
                messages += _read(file, skip)
            except FormatError as error:
                skip(error)
        if turns := list(_turns(messages, users)):
            yield Dialogue(turns, id=input_name(folder.name) if parts else None)


def _read(path: StrPath, skip: Skip) -> Iterator[dict[str, Any]]:
    for line, value in read_values(path, skip):
        listed = value.get("messages", [value]) if isinstance(value, dict) else value
        yield from objects(listed, "Slack", path, line)


def _turns(messages: Sequence[dict], users: dict[str | None, str | None]) -> Iterator[Turn]:
    own = {text_at(each, "user"): _name(find(each, "user_profile")) for each in messages}
    names = {id: name for id, name in [*own.items(), *users.items()] if name}
    speakers = Speakers()

    def as_shown(match: re.Match[str]) -> str:
        sign, target, label = match.groups()
        shown = (names.get(target) if sign == "@" else None) or label or target
        return sign.replace("!", "@") + shown.removeprefix("@")

    for message in sorted(messages, key=lambda each: (text_at(each, "ts") or "").zfill(17)):
        if (text := text_at(message, "text")) and message.get("subtype") in _SPEECH:
            user, id, thread = (text_at(message, key) for key in ("user", "ts", "thread_ts"))
            bot = text_at(message, "username") or text_at(message, "bot_profile", "name")
            yield Turn(
                speakers.name(user, names.get(user) or bot) or text_at(message, "bot_id"),
                unescape(_MARKUP.sub(as_shown, text)),
                time=id,
                message_id=id,
                reply_to=None if thread == id else thread,
            )


def _name(user: Any) -> str | None:
    places = find(user, "profile"), user
    names = (text_at(p, key) for key in ("display_name", "real_name", "name") for p in places)
    return next(filter(None, names), None)
