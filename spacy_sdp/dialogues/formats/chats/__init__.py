"""Raw chats, as apps export them and as people keep them. Each layout is a module."""

from collections.abc import Callable, Iterator

from spacy_sdp.core import warn
from spacy_sdp.dialogues.dates import standardize
from spacy_sdp.dialogues.formats.chats import (
    discord,
    messages,
    qq,
    slack,
    spreadsheet,
    subtitles,
    telegram,
    transcript,
    wechat,
    whatsapp,
)
from spacy_sdp.dialogues.formats.chats.fields import Columns
from spacy_sdp.dialogues.records import Dialogue
from spacy_sdp.files import Skip, StrPath, input_name

_TABLES: dict[str, Callable[[StrPath, Columns, Skip], Iterator[Dialogue]]] = {
    "csv": spreadsheet.read_csv,
    "xlsx": spreadsheet.read_workbook,
    "messages": messages.read,
}
_EXPORTS: dict[str, Callable[[StrPath, Skip], Iterator[Dialogue]]] = {
    "transcript": transcript.read,
    "whatsapp": whatsapp.read,
    "wechat": wechat.read,
    "qq": qq.read,
    "slack": slack.read,
    "telegram": telegram.read,
    "discord": discord.read,
    "vtt": subtitles.read_vtt,
    "srt": subtitles.read_srt,
}
FORMATS = (*_EXPORTS, *_TABLES)


def read(path: StrPath, format: str, columns: Columns, skip: Skip) -> Iterator[Dialogue]:
    if format in _TABLES:
        return map(standardize, _TABLES[format](path, columns, skip))
    if any(columns):
        warn(f"{input_name(path)}: read as {format}, which has no columns to choose from")
    return map(standardize, _EXPORTS[format](path, skip))
