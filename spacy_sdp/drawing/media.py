"""Figures in each of the formats."""

from collections.abc import Iterable, Iterator

from spacy_sdp.core import SdpError
from spacy_sdp.drawing.figure import Figure
from spacy_sdp.drawing.marks import Marked, marks_as_html, marks_as_text
from spacy_sdp.drawing.style import DEFAULT_STYLE, Style
from spacy_sdp.drawing.svg import draw_svg
from spacy_sdp.drawing.terminal import draw_text
from spacy_sdp.drawing.transcript import threads_as_html, title_as_html

FORMATS = ("html", "svg", "arcs")
_PAGE_START = (
    '<!DOCTYPE html>\n<html>\n<head>\n<meta charset="utf-8">\n<title>spacy-sdp</title>\n'
    "</head>\n<body>\n"
)
_PAGE_END = "</body>\n</html>\n"


def draw(
    figures: Iterable[Figure],
    format: str = "html",
    *,
    page: bool = False,
    style: Style = DEFAULT_STYLE,
) -> Iterator[str]:
    """The parts of the drawing, as they are made."""
    if format == "svg":
        yield draw_svg(figures, style)
    elif format == "arcs":
        yield from (f"{draw_text(figure)}\n" for figure in figures)
    elif format == "html":
        yield from _in_page((part for figure in figures for part in _as_html(figure, style)), page)
    else:
        raise SdpError(f"Can't draw as {format!r}. Choose from {', '.join(FORMATS)}.")


def draw_marks(
    texts: Iterable[Marked], format: str, *, page: bool, style: Style = DEFAULT_STYLE
) -> Iterator[str]:
    if format == "arcs":
        return map(marks_as_text, texts)
    if format == "html":
        return _in_page((marks_as_html(each, style) for each in texts), page)
    raise SdpError(f"Facts can't be drawn as {format!r}. Choose html, or arcs for a terminal.")


def _as_html(figure: Figure, style: Style) -> Iterator[str]:
    if figure.title:
        yield title_as_html(figure.title, style)
    if figure.threads:
        yield from threads_as_html(figure.threads, style)
    yield f'<div style="overflow-x:auto">\n{draw_svg([figure], style)}</div>\n'


def _in_page(parts: Iterable[str], page: bool) -> Iterator[str]:
    yield _PAGE_START if page else ""
    yield from parts
    yield _PAGE_END if page else ""
