"""How a drawing looks. The options have displaCy's names."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from spacy_sdp.core import SdpError

_COLOUR = re.compile(r"#?\w+|(rgb|hsl)a?\([\d\s.,%/]+\)")
_FONT = re.compile(r"""[\w\s,'"-]+""")
_MIN_WIDTH = 200


@dataclass(frozen=True)
class Style:
    compact: bool = False
    color: str = "#333a45"
    bg: str = "white"
    font: str | None = None
    colors: Mapping[str, str] = field(default_factory=dict)  # by label
    width: int | None = 960  # in pixels, past which a row wraps


DEFAULT_STYLE = Style()


def make_style(options: Mapping[str, Any] | None) -> Style:
    names = [each.name for each in fields(Style)]
    if unknown := [name for name in options or {} if name not in names]:
        raise SdpError(f"There is no option {unknown[0]!r}. Choose from {', '.join(names)}.")
    style = Style(**options or {})
    if not isinstance(style.colors, Mapping):
        raise SdpError(f"colors maps labels to colours, so it can't be {style.colors!r}.")
    for colour in (style.color, style.bg, *style.colors.values()):
        if not _COLOUR.fullmatch(str(colour)):
            raise SdpError(f"{colour!r} is not a colour such as 'navy' or '#09a3d5'.")
    if style.font is not None and not _FONT.fullmatch(str(style.font)):
        raise SdpError(f"{style.font!r} is not a font's name, or a list of them.")
    width = style.width
    if width is not None and not (isinstance(width, int | float) and width >= _MIN_WIDTH):
        raise SdpError(f"width is None, or at least {_MIN_WIDTH} pixels, not {width!r}.")
    return style
