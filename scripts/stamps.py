"""Skipping work that was finished with the same settings and data."""

from collections.abc import Callable, Iterable
from pathlib import Path

from weasel.util import get_checksum


def run_once(work: Callable[[], object], record: Path, stamp: str, inputs: Iterable[Path]) -> None:
    """Do the work, unless `record` says that it was done with this stamp and these inputs."""
    stamp += "".join(f"\n# {each}: {get_checksum(each)}" for each in inputs)
    if not record.is_file() or record.read_text(encoding="utf-8") != stamp:
        record.unlink(missing_ok=True)
        work()
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_text(stamp, encoding="utf-8")
