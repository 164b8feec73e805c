"""Figures in each of the formats."""

from collections.abc import Iterable, Iterator

from spacy_sdp.core import SdpError
from spacy_sdp.drawing.figure import Figure
from spacy_sdp.drawing.svg import draw_svg
from spacy_sdp.drawing.terminal import draw_text

FORMATS = ("html", "svg", "arcs")
_PAGE_START = (
    '<!DOCTYPE html>\n<html>\n<head>\n<meta charset="utf-8">\n<title>spacy-sdp</title>\n'
    "</head>\n<body>\n"
)
_PAGE_END = "</body>\n</html>\n"


def draw(figures: Iterable[Figure], format: str = "html", *, page: bool = False) -> Iterator[str]:
    """The parts of the drawing, as they are made."""
    if format == "svg":
        yield draw_svg(figures)
    elif format == "arcs":
        yield from (f"{draw_text(figure)}\n" for figure in figures)
    elif format == "html":
        yield _PAGE_START if page else ""
        yield from (f'<div style="overflow-x:auto">\n{draw_svg([f])}</div>\n' for f in figures)
        yield _PAGE_END if page else ""
    else:
        raise SdpError(f"Can't draw as {format!r}. Choose from {', '.join(FORMATS)}.")
