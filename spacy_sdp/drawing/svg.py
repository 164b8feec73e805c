"""Figures as SVG, with no script and nothing to fetch."""

from collections.abc import Iterable, Iterator
from html import escape
from math import dist

from spacy_sdp.drawing.figure import Arrow, Figure
from spacy_sdp.drawing.layout import (
    LABEL_SIZE,
    WORD_SIZE,
    Box,
    Point,
    Route,
    label_text,
    text_width,
)
from spacy_sdp.drawing.style import DEFAULT_STYLE, Style
from spacy_sdp.drawing.wrapping import lay_out_within

_DISCOURSE, _EDU = "#1d5fb8", 'fill="#6c8cba" fill-opacity="0.16"'
_STATUS_COLOURS = {"extra": "#c62828", "missing": "#1b7f3b"}
_STATUS_NOTES = {"extra": "only predicted", "missing": "only in the gold"}
_FONTS = "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace"
_STYLE = (
    ".sdp-edge{cursor:help}"
    ".sdp-edge:hover{color:#d95f02}"
    ".sdp-edge:hover .sdp-line{stroke-width:2.5}"
)
_LEGEND_HEIGHT, _CORNER = 24, 5


def draw_svg(figures: Iterable[Figure], style: Style = DEFAULT_STYLE) -> str:
    """One picture, with the figures under one another."""
    parts, width, height = [], 1.0, 0.0
    for figure in figures:
        layout = lay_out_within(figure, style.width, compact=style.compact)
        shapes = [
            *(_rect(box, f'class="sdp-edu" rx="6" {_EDU}') for box in layout.edus),
            *(
                _text(text, box, 'class="sdp-speaker" font-weight="bold"')
                for text, box in layout.captions
            ),
            *(_text(word, box, 'class="sdp-word"') for word, box in layout.words),
            *(_edge(route, style) for route in layout.routes),
        ]
        if figure.is_comparison:
            for status, box in _legend(layout.height):
                look = f'font-size="{LABEL_SIZE}" color="{_STATUS_COLOURS[status]}"'
                shapes.append(_text(_legend_text(status), box, look))
                layout.width = max(layout.width, box.x + box.width)
            layout.height += _LEGEND_HEIGHT
        parts.append(f'<g transform="translate(0 {height:g})">\n' + "\n".join(shapes) + "\n</g>\n")
        width, height = max(width, layout.width), height + layout.height
    fit = "max-width:100%;height:auto" if style.width else "max-width:none"
    size = f'width="{width:.0f}" height="{height:.0f}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width:.0f} {height:.0f}" '
        f'font-family="{escape(style.font) if style.font else _FONTS}" font-size="{WORD_SIZE}" '
        f'text-anchor="middle" color="{style.color}" '
        f'direction="ltr" style="{fit}">\n<style>{_STYLE}</style>\n'
        f'<rect {size} fill="{style.bg}"/>\n{"".join(parts)}</svg>\n'
    )


def _legend_text(status: str) -> str:
    return f"{'- -' if status == 'missing' else '───'} {_STATUS_NOTES[status]}"


def _legend(y: float) -> Iterator[tuple[str, Box]]:
    x = 12.0
    for status in _STATUS_NOTES:
        width = text_width(_legend_text(status), LABEL_SIZE) + 12
        yield status, Box(x, y, width, LABEL_SIZE)
        x += width


def _edge(route: Route, style: Style) -> str:
    arrow, points, label = route
    own = style.colors.get(arrow.label, _DISCOURSE if arrow.is_discourse else style.color)
    colour = _STATUS_COLOURS.get(arrow.status, own)
    dashes = ' stroke-dasharray="4 3"' if arrow.status == "missing" else ""
    (x, y), back = points[-1], 6 if points[-2][1] > points[-1][1] else -6
    line = _rounded(points)
    return (
        f'<g class="sdp-edge sdp-{arrow.status}" color="{colour}">'
        f"<title>{escape(_describe(arrow))}</title>"
        f'<path d="{line}" fill="none" stroke="transparent" stroke-width="7"/>'
        f'<path class="sdp-line" d="{line}" fill="none" stroke="currentColor"{dashes}/>'
        f'<path d="M{x:g} {y:g}l-3 {back}h6z" fill="currentColor"/>'
        + _rect(label, f'fill="{style.bg}"')
        + _text(label_text(arrow), label, f'class="sdp-label" font-size="{LABEL_SIZE}"')
        + "</g>"
    )


def _describe(arrow: Arrow) -> str:
    lines = [f"{arrow.label}: {arrow.meaning}" if arrow.meaning else arrow.label]
    lines += [] if arrow.score is None else [f"score {arrow.score:.2f}"]
    return "\n".join(lines + ([] if arrow.status == "plain" else [_STATUS_NOTES[arrow.status]]))


def _rounded(points: list[Point]) -> str:
    def toward(corner: Point, other: Point) -> str:
        share = min(_CORNER / (dist(corner, other) or 1), 0.5)
        return " ".join(f"{a + share * (b - a):.1f}" for a, b in zip(corner, other, strict=True))

    corners = (
        f"L{toward(corner, before)}Q{corner[0]:.1f} {corner[1]:.1f} {toward(corner, after)}"
        for before, corner, after in zip(points, points[1:], points[2:], strict=False)
    )
    (x, y), (end_x, end_y) = points[0], points[-1]
    return f"M{x:.1f} {y:.1f}{''.join(corners)}L{end_x:.1f} {end_y:.1f}"


def _rect(box: Box, style: str) -> str:
    size = f'width="{box.width:g}" height="{box.height:g}"'
    return f'<rect x="{box.x:.1f}" y="{box.y:.1f}" {size} {style}/>'


def _text(text: str, box: Box, style: str) -> str:
    centre = f'x="{box.x + box.width / 2:.1f}" y="{box.y + box.height / 2:.1f}" dy="0.35em"'
    return f'<text {centre} fill="currentColor" {style}>{escape(text)}</text>'
