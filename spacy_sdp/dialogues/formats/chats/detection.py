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
        app = next((name for name, recognizes in _IN_JSON.items() if recognizes(start)), None)
        is_cddt = re.search(r'"dialog"\s*:', start) or (
            re.search(r'"utterance"\s*:', start) and not re.search(r'"speaker"\s*:', start)
        )
        return "cddt" if is_cddt else app or "messages"
    if sheets.find_header([line for line in lines if line.strip()], columns.wanted()):
        return "csv"
    if _SUFFIXES.get(suffix) == "csv":
        return "csv"
    app = next((name for name, recognizes in _IN_TEXT.items() if recognizes(lines)), None)
    return app or _SUFFIXES.get(suffix, "transcript")
