"""Chats as CSV or TSV, with a row for each turn."""

from collections.abc import Iterator, Sequence

from spacy_sdp.annotations.dialogue import Dialogue, Turn
from spacy_sdp.errors import FormatError
from spacy_sdp.formats import sheets
from spacy_sdp.formats.lines import read_lines
from spacy_sdp.formats.streams import StrPath, input_name

_NAMES = {
    "id": "dialogueid dialogid conversationid sessionid chatid convid 对话id 会话id 对话编号 "
    "会话编号 dialogue dialog conversation session chat id 编号",
    "speaker": "speaker speakername role sender author from user name speakerid "
    "说话人 发言人 角色 发送者 发送方 发送人",
    "text": "text utterance content message messagetext body 内容 文本 消息 消息内容 对话内容 发言",
}


def read(path: StrPath) -> Iterator[Dialogue]:
    """Rows are grouped by their id. A row with a blank id has the id of the row above."""
    lines = list(read_lines(path))
    if not any(line.strip() for line in lines):
        return
    if (header := find_header(lines)) is None:
        cause = "found no header that names the columns, such as dialogue_id, speaker and text"
        raise FormatError(cause, input_name(path), 1)
    dialogues: dict[str | None, Dialogue] = {}
    id = None
    for _, values in sheets.read_rows(lines, header, input_name(path)):
        id = values.get("id") or id
        turn = Turn(values["speaker"] or None, values["text"])
        dialogues.setdefault(id, Dialogue([], id=id)).turns.append(turn)
    yield from dialogues.values()


def find_header(lines: Sequence[str]) -> sheets.Header | None:
    return sheets.find_header(lines, _NAMES, ("speaker", "text"))
