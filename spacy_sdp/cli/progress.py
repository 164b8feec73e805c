"""Progress on standard error, once a run has gone on for a while."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn
from spacy.tokens import Doc

from spacy_sdp.jobs.shards import Parsed

Item = TypeVar("Item", Doc, Parsed)

_QUIET_SECONDS = 1.0
_LOG_SECONDS = 30.0


@contextmanager
def show_progress(
    docs: Iterable[Item], n_bytes: int | None, *, prints_results: bool
) -> Iterator[Iterator[Item]]:
    """Pass on Docs or shards. A terminal gets a bar unless results go there; a log gets lines."""
    console = Console(stderr=True)
    columns = ("{task.description}", BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    shares_screen = prints_results and sys.stdout.isatty()
    progress = Progress(*columns, console=console, redirect_stdout=False, disable=shares_screen)
    task = progress.add_task("", total=n_bytes)

    def track() -> Iterator[Item]:
        start = logged = monotonic()
        n_words = 0
        for doc in docs:
            yield doc
            words, size = _measure(doc)
            n_words += words
            now = monotonic()
            status = f"{n_words:,} words, {n_words / max(now - start, 1e-3):,.0f} a second"
            progress.update(task, advance=size, description=status)
            if now - start > _QUIET_SECONDS:
                progress.start()
            if not console.is_terminal and now - logged > _LOG_SECONDS:
                console.print(status)
                logged = now
        progress.update(task, total=1, completed=1)

    try:
        yield track()
    finally:
        if progress.live.is_started:
            progress.stop()


def _measure(item: Doc | Parsed) -> tuple[int, int]:
    if isinstance(item, Parsed):
        return item.n_words, item.n_bytes
    return len(item), len(item.text.encode()) + 1
