"""A chat's threads as HTML that wraps like any text, with its unanswered questions marked."""

import re
from collections.abc import Iterator, Sequence
from html import escape

from spacy_sdp.core.errors import counted
from spacy_sdp.drawing.figure import Message, printable
from spacy_sdp.drawing.style import Style

_COLOURS = "#1d5fb8", "#1b7f3b", "#8a3ffc", "#b26a00", "#007d79", "#9f1853"
_ISO_TIME = re.compile(r"(?<=^\d{4}-\d\d-\d\d)T|(?<=:\d\d)\.\d+")
_STYLE = (
    "<style>.sdp-chat{line-height:1.45;padding:.5em;box-sizing:border-box}"
    ".sdp-chat details{border-left:4px solid;margin:.7em 0;padding-left:.6em}"
    ".sdp-chat summary{cursor:pointer}"
    ".sdp-turn{display:flex;flex-wrap:wrap;align-items:baseline;gap:0 .7em;padding:.15em .3em}"
    ".sdp-turn>*{overflow-wrap:anywhere}"
    ".sdp-number{width:2.4em;text-align:right;opacity:.7}"
    ".sdp-who{width:9em;font-weight:bold}"
    ".sdp-said{flex:1 1 14em;white-space:pre-wrap}"
    ".sdp-note{font-size:.8em;opacity:.75}"
    ".sdp-unanswered{background:#ffb30030}"
    ".sdp-flag{background:#b3261e;color:#fff;border-radius:4px;padding:1px 6px;font-size:.8em;"
    "white-space:nowrap}</style>"
)
_MAX_NAMES = 5


def title_as_html(title: str, style: Style) -> str:
    return f'<h3 style="{_look(style)};margin:1em 0 0;padding:.4em">{_text(title)}</h3>\n'


def threads_as_html(threads: Sequence[Sequence[Message]], style: Style) -> Iterator[str]:
    width = f";max-width:{style.width:g}px" if style.width else ""
    messages = [message for thread in threads for message in thread]
    yield f'<div class="sdp-chat" style="{_look(style)}{width}">{_STYLE}\n'
    yield f"<div>{counted(len(messages), 'turn')} in {counted(len(threads), 'thread')}"
    yield f"{_tally(messages)}</div>\n"
    for number, thread in enumerate(threads):
        names = list(dict.fromkeys(message.speaker for message in thread if message.speaker))
        who = _text(", ".join(names[:_MAX_NAMES]) + "…" * (len(names) > _MAX_NAMES))
        who = who and f" · {who}"
        colour = _COLOURS[number % len(_COLOURS)]
        yield (
            f'<details open class="sdp-thread" style="border-color:{colour}">'
            f"<summary><strong>Thread {number}</strong>{who}{_tally(thread)}</summary>\n"
        )
        yield from map(_line, thread)
        yield "</details>\n"
    yield "</div>\n"


def _line(message: Message) -> str:
    said = "\n".join(map(_text, message.text.strip().splitlines()))
    notes = [_text(_ISO_TIME.sub(lambda match: " " * (match[0] == "T"), message.time))]
    if message.head is not None:
        link = f"{_text(message.label)} to {message.head}"
        notes.insert(0, f'<span title="{_text(message.meaning)}">{link}</span>')
    flag = ' <span class="sdp-flag">unanswered</span>' * message.is_unanswered
    return (
        f'<div class="sdp-turn{" sdp-unanswered" * message.is_unanswered}">'
        f'<span class="sdp-number">{message.number}</span>'
        f'<span class="sdp-who">{_text(message.speaker)}</span>'
        f'<span class="sdp-said"><bdi>{said}</bdi>{flag}</span>'
        f'<span class="sdp-note">{" · ".join(filter(None, notes))}</span></div>\n'
    )


def _look(style: Style) -> str:
    font = style.font or "sans-serif"
    return escape(f"font-family:{font};color:{style.color};background:{style.bg}")


def _tally(messages: Sequence[Message]) -> str:
    count = sum(message.is_unanswered for message in messages)
    return f" · {counted(count, 'unanswered question')}" if count else ""


def _text(text: str) -> str:
    return escape(printable(text))
