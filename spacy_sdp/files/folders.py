"""The files of a corpus that is kept in a folder."""

from collections.abc import Iterator
from pathlib import Path

from spacy_sdp.core.errors import FormatError
from spacy_sdp.files.streams import StrPath


def corpus_files(path: StrPath) -> list[Path]:
    """A file or a Redwoods profile, or all of those below a folder, in order of name.

    Hidden files and folders are left out.
    """
    paths = list(_walk(Path(path)))
    if not paths:
        raise FormatError("this folder has no files", path)
    return paths


def is_profile(path: str | Path) -> bool:
    """Whether a path is the folder of an [incr tsdb()] profile."""
    return (Path(path) / "relations").is_file()


def _walk(path: Path) -> Iterator[Path]:
    if not path.is_dir() or is_profile(path):
        yield path
        return
    for child in sorted(path.iterdir()):
        if not child.name.startswith("."):
            yield from _walk(child)
