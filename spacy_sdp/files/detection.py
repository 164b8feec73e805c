"""What an input is: the files of a folder, and a file's format by its content and its name."""

import errno
import os
import re
from collections.abc import Iterator
from pathlib import Path

from spacy_sdp.core import FormatError, warn
from spacy_sdp.files import tables
from spacy_sdp.files.lines import peek_lines
from spacy_sdp.files.streams import StrPath, open_input, suffix

SUFFIXES = {
    ".sdp": "sdp",
    ".conllu": "conllu",
    ".conll": "semeval16",
    ".mrp": "mrp",
    ".spacy": "spacy",
}
SEMEVAL16_TOP = "Root"
_DOCBIN_START = b"\x78\x9c"  # zlib's header


def detect(path: StrPath) -> str:
    """Name the format of an input, or `text` for raw text. Standard input stays unread.

    The content decides. Where it fits no format, the suffix does, so that the format's reader can
    say what is wrong.
    """
    if str(path) != "-" and Path(path).is_dir():
        if is_profile(path):
            return "redwoods"
        raise FormatError("this folder is not a Redwoods profile; name the files in it", path)
    by_suffix = SUFFIXES.get(suffix(path))
    with open_input(path, peek=True) as stream:
        if by_suffix == "spacy" or stream.read(2) == _DOCBIN_START:
            return "spacy"
    return _by_content(peek_lines(path), by_suffix) or by_suffix or "text"


def has_sdp_flags(cells: list[str]) -> bool:
    """Whether a row has `+` or `-` for TOP and PRED, as no other format's rows do."""
    return len(cells) > 5 and set(cells[4:6]) <= {"+", "-"}


def _by_content(lines: list[str], by_suffix: str | None) -> str | None:
    lines = [line.strip() for line in lines if line.strip()]
    rows = [line for line in lines if not line.startswith("#")]
    if lines and re.fullmatch(r"#\s*SDP\s+2015", lines[0]):
        return "sdp"
    if not rows:
        return None
    if rows[0].startswith("{") and re.search(r'"(nodes|flavor|tops)"\s*:', rows[0]):
        return "mrp"
    # Raw text may start with a number too, but then has neither tabs nor blank cells.
    if not re.match(r"(1|1-\d+|0\.1)\s", rows[0]) or not re.search(r"\t| _( |$)", rows[0]):
        return None
    if has_sdp_flags(next(tables.splits(rows[0]))):
        return "sdp"
    table = [next(filter(_is_conll_row, tables.splits(row)), None) for row in rows]
    if table[0] is None:
        return None
    has_deps = any(tables.optional(cells[8]) for cells in table if cells)
    root_labels = {cells[7] for cells in table if cells and cells[6] == "0"}
    if has_deps or root_labels - {SEMEVAL16_TOP}:
        return "conllu"
    if root_labels or by_suffix == "semeval16":
        return "semeval16"
    return "conllu" if by_suffix == "conllu" or len(rows) < len(lines) else "semeval16"


def _is_conll_row(cells: list[str]) -> bool:
    """Whether there are ten cells, with a HEAD and a DEPS that raw text wouldn't have."""
    return len(cells) == 10 and all(re.fullmatch(r"_?|\d+(\S*:\S+)?", cells[i]) for i in (6, 8))


def corpus_files(path: StrPath) -> list[Path]:
    """A file or a Redwoods profile, or all of those below a folder, in order of name.

    Hidden files and folders are left out. Symbolic links are followed, except to a folder above
    this one, and each file comes once.
    """
    paths = list(_walk(Path(path), entered=set(_real(path).parents)))
    if not paths:
        raise FormatError("this folder has no files", path)
    names: dict[Path, Path] = {}
    for each in sorted(paths, key=Path.is_symlink):  # a link's name may lack the telling suffix
        names.setdefault(_real(each), each)
    return sorted(names.values())


def is_profile(path: str | Path) -> bool:
    """Whether a path is the folder of an [incr tsdb()] profile."""
    return (Path(path) / "relations").is_file()


def _walk(path: Path, entered: set[Path]) -> Iterator[Path]:
    if not path.is_dir() or is_profile(path):
        yield path
    elif _real(path) not in entered:
        entered.add(_real(path))
        for child in sorted(path.iterdir()):
            if child.name.startswith("."):
                continue
            if _is_endless_link(child):
                warn(f"{child} is skipped: its symbolic links go round in a circle")
            else:
                yield from _walk(child, entered)


def _is_endless_link(path: Path) -> bool:
    try:
        path.stat()
    except OSError as error:  # any other fault is for the file's reader to report
        return error.errno == errno.ELOOP
    return False


def _real(path: StrPath) -> Path:
    """Unlike `Path.resolve`, this never raises an error."""
    return Path(os.path.realpath(path))
