"""Errors and warnings as single plain lines on standard error."""

import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import typer

from spacy_sdp.core import SdpError, SdpWarning


@contextmanager
def plain_messages() -> Iterator[None]:
    """Run a command. A problem with its data or files ends it with one line and exit code 1."""
    with warnings.catch_warnings():
        show_other = warnings.showwarning

        def show(message: Warning | str, category: type[Warning], *args: Any) -> None:
            if issubclass(category, SdpWarning):
                _say("Warning", message)
            else:
                show_other(message, category, *args)

        warnings.simplefilter("default", SdpWarning)
        warnings.showwarning = show  # type: ignore[assignment]
        try:
            yield
            sys.stdout.flush()
        except BrokenPipeError:
            # The reader has had enough, as `head` does. Python's last flush must not fail again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise typer.Exit() from None
        except SdpError as error:
            _say("Error", error)
            raise typer.Exit(1) from None
        except OSError as error:
            _say("Error", f"{error.filename}: {error.strerror}" if error.filename else error)
            raise typer.Exit(1) from None


def _say(kind: str, message: object) -> None:
    print(f"{kind}: {message}", file=sys.stderr)
