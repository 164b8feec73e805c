"""Lines of text into messages, for every layout in which some lines start one."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from spacy_sdp.core import FormatError
from spacy_sdp.dialogues.records import Turn
from spacy_sdp.files.lines import MAX_LINE

Opener = Callable[[str], Turn | None]  # the turn that a line starts, if it starts one


class Message(NamedTuple):
    turn: Turn
    follows_blank: bool


def read_messages(lines: Iterable[str], opener: Opener, name: str) -> Iterator[Message]:
    """Any other line goes on with its message. Text above the first has no speaker."""
    message, parts, length, follows_blank = None, [], 0, False
    for number, line in enumerate(map(str.rstrip, lines), start=1):
        if line and (turn := opener(line) or (None if message else Turn(None, line))):
            if message:
                yield _whole(message, parts)
            message, parts, length = Message(turn, follows_blank), [turn.text], 0
        elif line:
            parts += [""] * follows_blank + [line]
            if (length := length + len(line) + 1) > MAX_LINE:
                cause = f"a message has over {MAX_LINE:,} characters, which is the limit"
                raise FormatError(cause, name, number)
        follows_blank = not line
    if message:
        yield _whole(message, parts)


def _whole(message: Message, parts: list[str]) -> Message:
    message.turn.text = "\n".join(parts).lstrip("\n")
    return message
