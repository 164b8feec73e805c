"""Progress on standard error, once a run has gone on for a while."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from time import monotonic

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn
from spacy.tokens import Doc

_QUIET_SECONDS = 1.0
_LOG_SECONDS = 30.0


@contextmanager
def show_progress(
    docs: Iterable[Doc], n_bytes: int | None, *, prints_results: bool
) -> Iterator[Iterator[Doc]]:
    """Pass on the Docs. A terminal gets a bar, unless results go there; a log gets plain lines."""
    console = Console(stderr=True)
    columns = ("{task.description}", BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    shares_screen = prints_results and sys.stdout.isatty()
    progress = Progress(*columns, console=console, redirect_stdout=False, disable=shares_screen)
    task = progress.add_task("", total=n_bytes)

    def track() -> Iterator[Doc]:
        start = logged = monotonic()
        n_words = 0
        for doc in docs:
            yield doc
            n_words += len(doc)
            now = monotonic()
            status = f"{n_words:,} words, {n_words / max(now - start, 1e-3):,.0f} a second"
            progress.update(task, advance=len(doc.text.encode()) + 1, description=status)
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
