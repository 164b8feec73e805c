"""What tables and JSON call the fields of a message."""

from typing import NamedTuple

from spacy_sdp.files.headers import Wanted, plain_name

# The most telling names come first. A plain `id` may name chats or number messages, and a `case`
# names chats if that doesn't.
_NAMES = {
    "dialogue": "dialogueid dialogid conversationid sessionid chatid convid threadid ticketid "
    "对话id 会话id 对话编号 会话编号 会话号 工单号 dialogue dialog conversation session chat",
    "case": "ticketnumber ticketno ticket casenumber caseno 工单id 工单编号 工单 会话 root",
    "id": "id 编号",
    "speaker": "speaker speakername role sender author from user name speakerid "
    "说话人 发言人 角色 发送者 发送方 发送人 sendername authorname username nickname 昵称 "
    "senderid authorid",
    "text": "text utterance content message messagetext body 内容 文本 消息 消息内容 对话内容 发言 "
    "聊天内容",
    "time": "datetime timestamp time createdat sentat sendtime createtime created ts 时间 发送时间 "
    "消息时间 创建时间",
    "date": "date 日期",
    "message_id": "messageid msgid utteranceid turnid 消息id 消息编号",
    "reply_to": "replyto inreplyto replytoid replytomessageid parentid",
}
NAMES = {field: names.split() for field, names in _NAMES.items()}


class Columns(NamedTuple):
    """The names that a user gives, in place of the usual ones."""

    speaker: str | None = None
    text: str | None = None
    dialogue: str | None = None
    time: str | None = None

    def wanted(self, usual: dict[str, list[str]] = NAMES) -> Wanted:
        """A table whose text is named needs no speakers."""
        given = {field: [name] for field, name in self._asdict().items() if name}
        taken = {plain_name(name) for name in self if name}
        names = {key: [name for name in usual[key] if name not in taken] for key in usual} | given
        names["date"] = [] if self.time else names["date"]
        required = dict.fromkeys([*given, "text", *([] if self.text else ["speaker"])])
        advice = "" if self.text else ". Name them with --speaker-column and --text-column"
        return Wanted(names, required, advice)
