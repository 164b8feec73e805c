"""Raw text, read as a stream of documents."""

import re
from collections.abc import Iterator
from itertools import chain, groupby, islice, pairwise
from typing import Literal

from spacy_sdp.core import SdpError
from spacy_sdp.files.lines import Skip, read_lines, refuse
from spacy_sdp.files.streams import StrPath, with_encoding

Layout = Literal["auto", "lines", "paragraphs"]

_LOOK_AHEAD = 200  # lines
_WRAP_WIDTHS = range(20, 133)
_SENTENCE_END = re.compile(r"""[.!?…。！？]["'”’)\]»」』）\s]*$""")


def read(
    path: StrPath, layout: Layout = "auto", *, skip: Skip = refuse, encoding: str | None = None
) -> Iterator[str]:
    """Stream the documents of a file, or of standard input for `-`. Trailing blanks are cut.

    With `lines`, each line is a document. With `paragraphs`, blank lines separate documents, which
    keep their inner newlines. `auto` is `paragraphs` if the text starts as hard-wrapped prose.
    """
    if layout not in ("auto", "lines", "paragraphs"):
        raise SdpError(f"unknown layout {layout!r}; choose auto, lines or paragraphs")
    path = with_encoding(path, encoding)
    lines: Iterator[str] = (line.rstrip() for line in read_lines(path, skip))
    if layout == "auto":
        ahead = list(islice(lines, _LOOK_AHEAD))
        layout = "paragraphs" if _is_wrapped(ahead) else "lines"
        lines = chain(ahead, lines)
    if layout == "lines":
        yield from filter(None, lines)
    else:
        runs = groupby(lines, key=bool)
        yield from ("\n".join(run) for has_text, run in runs if has_text)


def _is_wrapped(lines: list[str]) -> bool:
    """Whether most line breaks inside paragraphs cut a sentence where the line was full."""
    breaks = [(line, after.lstrip()) for line, after in pairwise(lines) if line and after]
    if not breaks:
        return False
    widths = sorted(len(line) for line, _ in breaks)
    width = widths[len(widths) * 9 // 10]  # not the widest, which may be a long link
    cuts = [
        (line, after)
        for line, after in breaks
        if not _SENTENCE_END.search(line) and len(line) + len(after.split()[0]) >= 0.75 * width
    ]
    # Headlines and unpunctuated sentences are no prose: they start in capitals, or never end.
    runs_on = sum(not after[0].isupper() for _, after in cuts) >= len(cuts) / 3
    ends = any(re.search(r"[.!?](\W|$)|[。！？]", line) for line in lines)
    return width in _WRAP_WIDTHS and len(cuts) >= len(breaks) / 2 and runs_on and ends
