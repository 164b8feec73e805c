"""Running text with labelled stretches, as HTML that wraps like any text, or for a terminal."""

from html import escape
from typing import NamedTuple

from spacy_sdp.drawing.style import Style

_COLOURS = {"subject": "#cfe3ff", "relation": "#ffe2a8", "object": "#cdeecd", "source": "#ecd9f5"}
_OTHER_COLOUR = "#e6e6e6"


class Piece(NamedTuple):
    text: str
    label: str | None
    has_space: bool  # after it


class Marked(NamedTuple):
    caption: str
    pieces: list[Piece]


def marks_as_html(marked: Marked, style: Style) -> str:
    def piece(text: str, label: str | None, has_space: bool) -> str:
        if label:
            colour = style.colors.get(label) or _COLOURS.get(label, _OTHER_COLOUR)
            look = f"background:{colour};color:#000;border-radius:4px;padding:2px 4px"
            small = f'<small style="font-size:.7em;font-weight:bold"> {escape(label)}</small>'
            return f'<mark style="{escape(look)}">{escape(text)}{small}</mark>' + " " * has_space
        return escape(text) + " " * has_space

    look = (
        f"font-family:{style.font or 'sans-serif'};color:{style.color};background:{style.bg};"
        f"line-height:{1.5 if style.compact else 2};margin:0;padding:.5em;overflow-wrap:anywhere"
    )
    text = "".join(piece(*each) for each in marked.pieces)
    caption = f"<b>{escape(marked.caption)}</b>"
    return f'<p class="sdp-fact" style="{escape(look)}">{caption}<br>{text}</p>\n'


def marks_as_text(marked: Marked) -> str:
    pieces = (
        (f"[{label}: {text}]" if label else text) + " " * has_space
        for text, label, has_space in marked.pieces
    )
    return f"{marked.caption}\n  {''.join(pieces).strip()}\n"
