"""A Discord channel as DiscordChatExporter writes it in JSON."""

from collections.abc import Iterator

from spacy_sdp.dialogues.formats.chats.speakers import Speakers
from spacy_sdp.dialogues.formats.chats.values import find, has_key, objects, text_at
from spacy_sdp.dialogues.records import Dialogue, Turn
from spacy_sdp.files import Skip, StrPath
from spacy_sdp.files.json_values import read_values

_SPEECH = (None, "Default", "Reply", "0", "19")  # the other types are notices


def recognizes(start: str) -> bool:
    return has_key(start, "guild") and has_key(start, "channel") and has_key(start, "messages")


def read(path: StrPath, skip: Skip) -> Iterator[Dialogue]:
    for line, export in read_values(path, skip):
        speakers, turns = Speakers(), []
        for message in objects(find(export, "messages"), "DiscordChatExporter", path, line):
            if (text := text_at(message, "content")) and text_at(message, "type") in _SPEECH:
                name = text_at(message, "author", "nickname") or text_at(message, "author", "name")
                turn = Turn(
                    speakers.name(text_at(message, "author", "id"), name),
                    text,
                    time=text_at(message, "timestamp"),
                    message_id=text_at(message, "id"),
                    reply_to=text_at(message, "reference", "messageId"),
                )
                turns.append(turn)
        yield from [Dialogue(turns, id=text_at(export, "channel", "name"))] if turns else []
