"""Errors and warnings as single plain lines on standard error."""

import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import typer

from spacy_sdp.core import SdpError, SdpWarning
from spacy_sdp.drawing.figure import printable
from spacy_sdp.ml.device import plain_gpu_errors


@contextmanager
def plain_messages() -> Iterator[None]:
    """Run a command. A problem with its data, files or GPU ends it with one line and status 1."""
    with warnings.catch_warnings():
        show_other = warnings.showwarning

        def show(message: Warning | str, category: type[Warning], *args: Any) -> None:
            if issubclass(category, SdpWarning):
                say("Warning", message)
            else:
                show_other(_harmless(str(message)), category, *args)

        warnings.simplefilter("default", SdpWarning)
        warnings.showwarning = show  # type: ignore[assignment]
        try:
            with plain_gpu_errors():
                yield
            sys.stdout.flush()
        except BrokenPipeError:
            # The reader has had enough, as `head` does. Python's last flush must not fail again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise typer.Exit() from None
        except SdpError as error:
            say("Error", error)
            raise typer.Exit(1) from None
        except OSError as error:
            say("Error", f"{error.filename}: {error.strerror}" if error.filename else error)
            raise typer.Exit(1) from None


def say(kind: str, message: object) -> None:
    """Only an error may take several lines, as one that lists commands does."""
    lines = str(message).split("\n") if kind == "Error" else [str(message)]
    print(f"{kind}:", "\n".join(map(_harmless, lines)), file=sys.stderr)


def _harmless(line: str) -> str:
    """Messages quote the input, which must not steer the terminal. Runs of spaces stay."""
    return " ".join(map(printable, line.split(" ")))
