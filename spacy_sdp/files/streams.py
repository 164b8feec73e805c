"""Opening inputs and outputs: files, pipes and `-`, plain or compressed with gzip."""

import errno
import gzip
import io
import os
import secrets
import shutil
import sys
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, Self, TextIO

from spacy_sdp.core import FormatError, SdpError

StrPath = str | Path
Opener = Callable[[], AbstractContextManager[IO[bytes]]]

# A pipe can be read only once, so what a peek took from it waits here for the next reader.
_peeked: dict[object, tuple[IO[bytes], io.BytesIO]] = {}


class Source(str):
    """An input's path, with what else its reader needs. It goes wherever a path does."""

    encoding: str | None
    opener: Opener | None  # for a file in an archive
    parts: Sequence[StrPath]  # for an export of several files

    def __new__(
        cls,
        path: StrPath,
        encoding: str | None = None,
        *,
        opener: Opener | None = None,
        parts: Sequence[StrPath] = (),
    ) -> Self:
        source = super().__new__(cls, path)
        source.encoding, source.opener, source.parts = encoding, opener, parts
        return source


def as_source(path: StrPath) -> Source:
    return path if isinstance(path, Source) else Source(path)


def with_encoding(path: StrPath, encoding: str | None) -> StrPath:
    """The path, to be read in this encoding if one is given."""
    if encoding is None:
        return path
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise SdpError(f"unknown encoding {encoding!r}; try one such as cp1252 or big5") from None
    return Source(path, encoding)


def input_name(path: StrPath) -> str:
    """What messages and ids call an input. A byte that isn't UTF-8 is written as in `\\xe9`."""
    return (
        "standard input"
        if str(path) == "-"
        else os.fsencode(path).decode(errors="backslashreplace")
    )


def suffix(path: StrPath) -> str:
    """The suffix that tells the format: in lower case, and ignoring a last `.gz`."""
    return Path(str(path).lower().removesuffix(".gz")).suffix


@contextmanager
def open_input(path: StrPath, *, peek: bool = False) -> Iterator[io.BufferedReader]:
    """Open an input as uncompressed bytes. With `peek`, even a pipe can be read again."""
    stream: io.BufferedReader[Any]
    with ExitStack() as stack:
        if opener := as_source(path).opener:
            stream = io.BufferedReader(stack.enter_context(opener()))  # type: ignore[type-var]
        elif str(path) == "-" or Path(path).is_fifo() or Path(path).is_char_device():
            stream = io.BufferedReader(_open_pipe(path, peek, stack))
        else:
            stream = stack.enter_context(Path(path).open("rb"))
        if stream.peek(2).startswith(b"\x1f\x8b"):
            stream = stack.enter_context(io.BufferedReader(gzip.GzipFile(fileobj=stream)))
        try:
            yield stream
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise FormatError(f"the gzip data is damaged ({error})", input_name(path)) from error


@contextmanager
def atomic_output(path: StrPath) -> Iterator[TextIO]:
    """Open an output for UTF-8 text. The file appears, whole, only if the block succeeds.

    `-` is standard output, a name that ends in `.gz` is compressed, and missing folders are made.
    """
    if str(path) == "-" and not hasattr(sys.stdout, "buffer"):  # as in a notebook
        yield sys.stdout
        return
    with atomic_binary_output(path) as stream:
        text = io.TextIOWrapper(stream, encoding="utf-8", newline="\n", write_through=True)
        try:
            yield text
        finally:
            text.detach()


@contextmanager
def atomic_binary_output(path: StrPath) -> Iterator[Any]:
    """As `atomic_output`, for bytes."""
    if str(path) == "-":
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    with _replace(Path(path)) as stream:
        if str(path).lower().endswith(".gz"):
            with gzip.GzipFile("", "wb", fileobj=stream, mtime=0) as compressed:
                yield compressed
        else:
            yield stream


@contextmanager
def _replace(path: Path) -> Iterator[IO[bytes]]:
    if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
        with path.open("wb") as stream:
            yield stream
        return
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(target if target.exists() else target.parent, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as stream:
            yield stream
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _open_pipe(path: StrPath, peek: bool, stack: ExitStack) -> "_Replay":
    is_stdin = str(path) == "-"
    key = sys.stdin.buffer if is_stdin else str(path)
    source, seen = _peeked.pop(key, None) or (
        sys.stdin.buffer if is_stdin else Path(path).open("rb"),  # noqa: SIM115
        io.BytesIO(),
    )
    if peek:
        _peeked[key] = source, seen
    elif not is_stdin:
        stack.enter_context(source)
    return _Replay(source, seen, record=peek)


class _Replay(io.RawIOBase):
    """The bytes already seen of a pipe, then the rest of it."""

    def __init__(self, source: IO[bytes], seen: io.BytesIO, *, record: bool) -> None:
        self.source = source
        self.seen = seen
        self.record = record
        seen.seek(0)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.seen.read(len(buffer))
        if not data:
            data = self.source.read(len(buffer))
            if self.record:
                self.seen.write(data)
        buffer[: len(data)] = data
        return len(data)


def choose_output(
    path: StrPath, format: str | None, by_suffix: Mapping[str, str], formats: Sequence[str]
) -> str:
    choices = ", ".join(formats)
    format = format or ("conllu" if str(path) == "-" else by_suffix.get(suffix(path)))
    if format is None:
        cause = f"end the name in one of {', '.join(by_suffix)}, or name the format: {choices}"
        raise FormatError(cause, path)
    if format not in formats:
        raise FormatError(f"can't write the format {format!r}; choose from {choices}")
    return format
