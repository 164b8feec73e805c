"""Telling a raw chat's layout from its first lines."""

import re

from spacy_sdp.dialogues.formats.chats import (
    discord,
    qq,
    slack,
    subtitles,
    telegram,
    wechat,
    whatsapp,
)
from spacy_sdp.dialogues.formats.chats.fields import Columns
from spacy_sdp.dialogues.formats.chats.values import has_key
from spacy_sdp.files import sheets

_IN_JSON = {
    "discord": discord.recognizes,
    "telegram": telegram.recognizes,
    "slack": slack.recognizes,
}
_IN_TEXT = {
    "vtt": subtitles.is_vtt,
    "srt": subtitles.is_srt,
    "whatsapp": whatsapp.recognizes,
    "qq": qq.recognizes,
    "wechat": wechat.recognizes,
}
_SUFFIXES = {".json": "cddt", ".jsonl": "messages", ".ndjson": "messages", ".csv": "csv"}
_SUFFIXES |= {".tsv": "csv", ".vtt": "vtt", ".srt": "srt"}


def detect(lines: list[str], suffix: str, columns: Columns) -> str:
    """What fits no other layout is a `transcript`."""
    start = "\n".join(lines).lstrip()
    if re.match(r'(\[\s*)*\{\s*"', start):
        if any(columns):
            return "messages"
        apps = {} if has_key(start, "role", "speaker", "conversation_id") else _IN_JSON
        app = next((name for name, recognizes in apps.items() if recognizes(start)), None)
        is_cddt = has_key(start, "dialog") or (
            has_key(start, "utterance") and not has_key(start, "speaker")
        )
        return "cddt" if is_cddt else app or "messages"
    header = sheets.find_header([line for line in lines if line.strip()], columns.wanted())
    if _SUFFIXES.get(suffix) == "csv" or (header and header[0] == 1):
        return "csv"
    app = next((name for name, recognizes in _IN_TEXT.items() if recognizes(lines)), None)
    return app or ("csv" if header else _SUFFIXES.get(suffix, "transcript"))
