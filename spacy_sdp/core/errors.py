"""The package's exceptions and warnings, and the wording that messages share."""

import warnings
from collections import Counter
from pathlib import Path


class SdpError(ValueError):
    """A problem with the caller's data or settings. The message says how to fix it."""


class FormatError(SdpError):
    """A file that can't be read or written, with the place and the cause."""

    def __init__(self, cause: str, path: str | Path | None = None, line: int | None = None) -> None:
        super().__init__(cause, path, line)
        self.cause = cause
        self.path = path
        self.line = line

    def __str__(self) -> str:
        if self.path is None:
            return self.cause
        place = self.path if self.line is None else f"{self.path}, line {self.line}"
        return f"{place}: {self.cause}"


class SdpWarning(UserWarning):
    """The work went on, but something was dropped, split or looks wrong."""


def warn(message: str) -> None:
    warnings.warn(message, SdpWarning, stacklevel=3)


def warn_of_losses(lead: str, counts: Counter[str]) -> None:
    if listed := ", ".join(f"{kind} ({count:,})" for kind, count in counts.items() if count):
        warn(f"{lead}: {listed}")


def counted(number: int, unit: str) -> str:
    return f"{number:,} {unit}{'s' * (number != 1)}"
