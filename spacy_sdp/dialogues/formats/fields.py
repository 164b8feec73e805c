"""What chat exports call their fields."""

from collections.abc import Iterable

from spacy_sdp.core import warn
from spacy_sdp.files.sheets import plain_name

# The most telling names come first. A plain `id` may as well number the messages.
NAMES = {
    "dialogue": "dialogueid dialogid conversationid sessionid chatid convid threadid ticketid "
    "对话id 会话id 对话编号 会话编号 会话号 工单号 dialogue dialog conversation session chat",
    "id": "id 编号",
    "speaker": "speaker speakername role sender author from user name speakerid "
    "说话人 发言人 角色 发送者 发送方 发送人",
    "text": "text utterance content message messagetext body 内容 文本 消息 消息内容 对话内容 发言",
}


def warn_of_unused_ids(fields: Iterable[str], name: str) -> None:
    """For a file that is read as one dialogue, since no field is known to name dialogues."""
    known = " ".join(NAMES.values()).split()
    plain = {field: plain_name(field) for field in fields}
    if unused := [f for f, p in plain.items() if p.endswith(("id", "号")) and p not in known]:
        warn(
            f"{name}: read as one dialogue. If {unused[0].strip()} tells dialogues apart, rename "
            "it dialogue_id"
        )
