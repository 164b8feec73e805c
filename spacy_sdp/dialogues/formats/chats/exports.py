"""Exports of several files: which belong together, and which hold no messages."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from spacy_sdp.core import FormatError
from spacy_sdp.dialogues.formats.chats import slack, telegram
from spacy_sdp.files import StrPath, suffix
from spacy_sdp.files.lines import peek_lines
from spacy_sdp.files.streams import Source

_DAY = re.compile(r"\d{4}-\d\d-\d\d\.json")
_WHATSAPP = "_chat.txt"  # on an iPhone. Android's name is in the phone's language.
_SLACK_LISTS = re.compile(
    r"(?:org_)?users|channels|groups|dms|mpims|canvases|lists|file_conversations|integration_logs"
    r"|huddle_transcripts|content_flags|canvas_in_the_conversation"
)
_CONVOKIT_LISTS = ("conversations", "corpus", "index", "speakers", "users")
_CHATGPT_LISTS = ("user", "users", "projects", "message_feedback", "shared_conversations")
_TELEGRAM = "result.json"
_TELEGRAM_FOLDERS = ("chats", "files", "photos", "stickers", "video_files", "voice_messages")
_WHATSAPP_FILE = re.compile(r"\d{8}-|[A-Z]{3}-\d{8}-WA")
MEDIA = (
    ".jpg", ".jpeg", ".png", ".gif", ".webp", ".heic", ".tgs", ".mp3", ".mp4", ".m4a", ".mov",
    ".webm", ".opus", ".ogg", ".aac", ".wav", ".pdf", ".vcf",
)  # fmt: skip


def gather(files: Sequence[StrPath]) -> list[StrPath]:
    """The inputs among some files, in their order. A Slack export is one input."""
    names: dict[Path, set[str]] = defaultdict(set)
    for file, path in zip(files, map(Path, files), strict=True):
        is_whatsapp = "WhatsApp" in path.name and path.suffix == ".txt"
        if path.name != _TELEGRAM or _starts_as(telegram.recognizes, file):
            names[path.parent].add(_WHATSAPP if is_whatsapp else path.name)
    exports = _slack_exports(files)
    inputs: list[StrPath] = []
    for file in files:
        path = Path(file)
        root = next((each for each in path.parents[:2] if each in exports), None)
        if root is not None and _DAY.fullmatch(path.name):
            inputs += [exports[root]] * (file is exports[root].parts[0])
        elif not (root is not None and _SLACK_LISTS.fullmatch(path.stem)) and not _is_extra(
            path, names
        ):
            inputs.append(file)
    return inputs


def _slack_exports(files: Sequence[StrPath]) -> dict[Path, Source]:
    """By the folder that holds the list of users or, without one, by channel."""
    users = {Path(file).parent: file for file in files if Path(file).name == slack.USERS}
    days: dict[Path, list[StrPath]] = defaultdict(list)
    for file in files if len(files) > 1 else []:
        if _DAY.fullmatch((path := Path(file)).name):
            days[path.parent.parent if path.parent.parent in users else path.parent].append(file)
    return {
        root: Source(root, parts=[*own, *([users[root]] if root in users else [])])
        for root, own in days.items()
        if any(_starts_as(slack.recognizes, file) for file in own[:5])
    }


def _starts_as(recognizes: Callable[[str], bool], file: StrPath) -> bool:
    with suppress(FormatError, OSError):
        return recognizes("\n".join(peek_lines(file)))
    return False


def _is_extra(path: Path, names: dict[Path, set[str]]) -> bool:
    """Whether it is what an app exports beside the messages."""
    beside = names[path.parent]
    if "utterances.jsonl" in beside:
        return path.suffix == ".json" and path.stem in _CONVOKIT_LISTS
    if "conversations.json" in beside:
        is_list = path.suffix == ".json" and path.stem in _CHATGPT_LISTS
        return is_list or path.name == "chat.html" or suffix(path) in MEDIA
    if _WHATSAPP in beside and (suffix(path) in MEDIA or _WHATSAPP_FILE.match(path.name)):
        return True
    return any(
        folder.name in _TELEGRAM_FOLDERS and _TELEGRAM in names.get(folder.parent, ())
        for folder in path.parents
    )
