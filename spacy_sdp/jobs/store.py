"""The hidden folder beside an output, which holds its finished shards and its lock."""

import gzip
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import srsly
from filelock import FileLock, Timeout

from spacy_sdp.core import SdpError
from spacy_sdp.files.streams import atomic_binary_output
from spacy_sdp.jobs.shards import Parsed

_LOCK = ".lock"


@contextmanager
def claim(output: str) -> Iterator[Path | None]:
    """The output's folder, for this run alone. A stream has none.

    The system frees the lock of a process that dies, so a killed run never blocks the next.
    """
    if output == "-" or (Path(output).exists() and not Path(output).is_file()):
        yield None
        return
    target = Path(os.path.realpath(output))  # one lock for all of a file's names
    folder = target.with_name(f".{target.name}.shards")
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / _LOCK)
    try:
        lock.acquire(blocking=False)
    except Timeout as error:
        raise SdpError(
            f"another run is writing {output}; wait for it, or choose another output"
        ) from error
    try:
        yield folder
    finally:
        with suppress(OSError):  # Windows can't delete an open file
            Path(lock.lock_file).unlink()
        lock.release()
        with suppress(OSError):  # shards that are left wait for the next run
            folder.rmdir()


def save(shard: Parsed, path: Path) -> None:
    """As gzip, for its checksum."""
    with atomic_binary_output(path) as output:
        output.write(gzip.compress(srsly.msgpack_dumps(list(shard)), compresslevel=1))


def read(path: Path) -> Parsed:
    try:
        return Parsed(*srsly.msgpack_loads(gzip.decompress(path.read_bytes())))  # type: ignore[misc]
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError, TypeError) as error:
        raise SdpError(f"the shard {path} is damaged; run again to replace it") from error


def clear(folder: Path) -> None:
    """Delete all but the lock."""
    for path in folder.iterdir():
        if path.name != _LOCK:
            with suppress(OSError):
                path.unlink()
