"""The times of turns, which are stored as text, and how long lies between two."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from numbers import Real

import numpy

from spacy_sdp.dialogues.dates import DAYTIME, hour_of_day, read_compact

_CLOCK = re.compile(
    rf"(?P<daytime>{DAYTIME})? ?"
    r"(?<![\d:])(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d+)?))?(?!\d)"
    r"(?:\s?(?P<half>[ap])\.?\s?m\b\.?)?",
    re.IGNORECASE,
)
_UNIX = re.compile(r"\d{9,19}(?:\.\d+)?")
_MAX_SECONDS = 1e11  # a larger Unix time counts thousandths, millionths or billionths
_DAY = timedelta(days=1)


def write_time(value: object) -> str | None:
    """In ISO 8601, or as written if that is for `standardize` to read. None if it is no time."""
    if isinstance(value, numpy.datetime64):
        value = value.astype("datetime64[us]").item()
    if isinstance(value, str | Real) and read_compact(digits := str(value).removesuffix(".0")):
        return digits
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, str) and not _UNIX.fullmatch(value := value.strip()):
        for kind in (date, datetime):
            with suppress(ValueError):
                return kind.fromisoformat(value).isoformat()
        return value if _CLOCK.search(value) else None
    if isinstance(value, str | Real) and not isinstance(value, bool):
        with suppress(ValueError, OverflowError, OSError, StopIteration):
            scaled = (float(value) / 1000**n for n in range(4))
            seconds = next(each for each in scaled if 0 <= each < _MAX_SECONDS)
            return datetime.fromtimestamp(seconds, UTC).isoformat()
    return None


def elapsed(earlier: str | None, later: str | None) -> timedelta | None:
    """The time from one to the other, if both tell it and they are in order."""
    if not (earlier and later and ":" in earlier and ":" in later):
        return None
    try:
        time = datetime.fromisoformat(later) - datetime.fromisoformat(earlier)
    except TypeError:  # only one has a time zone
        return None
    except ValueError:
        return _between_clocks(earlier, later)
    return time if time >= timedelta() else None


def _between_clocks(earlier: str, later: str) -> timedelta | None:
    """Times that are kept as written can be compared if their dates are alike, or left out."""
    first, second = _CLOCK.search(earlier), _CLOCK.search(later)
    if not (first and second) or (day := _CLOCK.sub("", earlier)) != _CLOCK.sub("", later):
        return None
    time = _since_midnight(second) - _since_midnight(first)
    if time < -_DAY / 2 and not day:
        time += _DAY
    return time if time >= timedelta() else None


def _since_midnight(clock: re.Match[str]) -> timedelta:
    hour, half = int(clock["hour"]), (clock["half"] or "").lower()
    if clock["daytime"]:
        hour = hour_of_day(hour, clock["daytime"])
    elif half and hour <= 12:
        hour = hour % 12 + 12 * (half == "p")
    return timedelta(hours=hour, minutes=int(clock["minute"]), seconds=float(clock["second"] or 0))
