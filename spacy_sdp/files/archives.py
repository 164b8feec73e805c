"""Zip archives, which are read in place."""

import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import BadZipFile, ZipFile, ZipInfo

from spacy_sdp.core import FormatError
from spacy_sdp.files.streams import Source, StrPath, as_source, input_name, open_input, suffix

MAX_BYTES = 1_000_000_000  # of the files that are read, once unpacked
# A password gives RuntimeError, and so does an unknown method of compression.
DAMAGE = BadZipFile, zlib.error, EOFError, RuntimeError, OSError, UnicodeDecodeError


def is_archive(path: StrPath) -> bool:
    with open_input(path, peek=True) as stream:
        return stream.read(4) in (b"PK\x03\x04", b"PK\x05\x06")


def open_archive(path: StrPath) -> ZipFile:
    if not Path(path).is_file():
        cause = "a workbook or a zip archive must be a file of its own, not in a pipe or an archive"
        raise FormatError(cause, input_name(path))
    with _reporting_damage(path):
        return ZipFile(path)


def check_size(files: Collection[ZipInfo], path: StrPath, limit: int) -> None:
    """A file never unpacks to more than the size that the archive gives for it."""
    if (size := sum(file.file_size for file in files)) > limit:
        cause = f"it unpacks to {size // 10**6:,} MB, and the limit is {limit // 10**6:,} MB"
        raise FormatError(f"{cause}; export it in parts", input_name(path))


def members(path: StrPath, leave_out: Collection[str]) -> list[Source]:
    """The files in order of name, but for hidden ones and those with certain suffixes."""
    archive = open_archive(path)
    files = {
        file.filename: file
        for file in archive.infolist()
        if not (file.filename.endswith("/") or _is_hidden(file.filename))
        and suffix(file.filename) not in leave_out
    }
    check_size(files.values(), path, MAX_BYTES)
    encoding = as_source(path).encoding
    return [
        Source(f"{path}/{name}", encoding, opener=partial(_open, archive, files[name], path))
        for name in sorted(files)
    ]


def _is_hidden(name: str) -> bool:
    return any(part.startswith((".", "__MACOSX")) for part in PurePosixPath(name).parts)


@contextmanager
def _open(archive: ZipFile, file: ZipInfo, path: StrPath) -> Iterator[IO[bytes]]:
    with _reporting_damage(path), archive.open(file) as stream:
        yield stream


@contextmanager
def _reporting_damage(path: StrPath) -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        cause = f"the zip archive is damaged, or has a password ({error})"
        raise FormatError(cause, input_name(path)) from error
