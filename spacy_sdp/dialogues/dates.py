"""The dates and times of messages: as locales write them, and in ISO 8601."""

import re
import warnings
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from dateutil.parser import parse

from spacy_sdp.dialogues.records import Dialogue

_MORNING = "凌晨|清晨|早上|早晨|上午|半夜|午前|오전"
_AFTERNOON = "中午|下午|傍晚|晚上|夜里|午後|오후"
DAYTIME = f"{_MORNING}|{_AFTERNOON}"
_HALF = r"[AaPp]\.?\s?[Mm]\b\.?"
DATE = r"\d{1,4}(?:[-/年]|\. ?)\d\d?(?:[-/月]|\. ?)\d{1,4}[日.]?"
CLOCK = (
    rf"(?:(?:{DAYTIME}) ?)?\d\d?:\d\d(?::\d\d(?:\.\d+)?)?"
    rf"(?:Z|[+-]\d\d:?\d\d|\s?{_HALF})?"
)

_NUMBERS = re.compile(r"(?<![\d:])(\d{1,4})([-/.年]) ?(\d\d?)[-/.月] ?(\d{1,4})(?![\d:])[日.]?")
_CHINESE_HALF = re.compile(DAYTIME)
_COMPACT = re.compile(r"((?:19|20)\d{6})(\d{4}|\d{6})?")
_UNIX = re.compile(r"(\d{9,10})(?:\.\d+|\d{3})?")
_ORDERS = "dmy", "mdy", "ymd"
_MAX_LENGTH = 60


def standardize(chat: Dialogue) -> Dialogue:
    """Rewrite the chat's times in ISO 8601. One with no date, or with an unclear one, stays."""
    order = _find_order(
        [match for turn in chat.turns if (match := _NUMBERS.search(turn.time or ""))]
    )
    for turn in chat.turns:
        if turn.time and (time := _read(turn.time, order)):
            has_clock = ":" in turn.time or time.time() != datetime.min.time() or time.tzinfo
            turn.time = (time if has_clock else time.date()).isoformat()
    return chat


def gap(earlier: str | None, later: str | None) -> timedelta | None:
    """The least time that may lie between the two, if they can be read."""
    pairs = ([_read(text or "", order) for text in (earlier, later)] for order in _ORDERS)
    gaps = (abs(b.replace(tzinfo=None) - a.replace(tzinfo=None)) for a, b in pairs if a and b)
    return min(gaps, default=None)


def read_compact(text: str) -> datetime | None:
    """Digits such as 20240501093000, which no chat has as a Unix time."""
    with suppress(ValueError):
        if found := _COMPACT.fullmatch(text):
            return datetime.fromisoformat("T".join(filter(None, found.groups())))
    return None


def hour_of_day(hour: int, daytime: str) -> int:
    """On the 24-hour clock, of an hour after a word such as 下午."""
    is_early = (daytime, hour) in {("中午", 11), ("晚上", 12), ("夜里", 12)}
    is_late = daytime in _AFTERNOON.split("|") and not is_early
    return hour if hour > 12 else hour % 12 + 12 * is_late


def _find_order(dates: list[re.Match[str]]) -> str | None:
    """Of a date's numbers. In 24/04/15, the day is the one that changes more through the chat."""
    short = [date for date in dates if len(date[1]) <= 2]
    is_late, has_late_second = (any(int(date[n]) > 12 for date in short) for n in (1, 3))
    if has_late_second:
        return None if is_late else "mdy"
    if not (is_late or any(date[2] == "." for date in short)):
        return None
    if any(len(d[4]) == 4 or d[2] == "." or d.string[d.end() :].startswith(",") for d in short):
        return "dmy"
    n_firsts, n_thirds = (len({date[n] for date in short}) for n in (1, 4))
    return None if n_firsts == n_thirds else "dmy" if n_firsts > n_thirds else "ymd"


def _read(text: str, order: str | None) -> datetime | None:
    if time := read_compact(text):
        return time
    if unix := _UNIX.fullmatch(text):
        return datetime.fromtimestamp(int(unix[1]), UTC)
    if text[4:5] == "-":
        with suppress(ValueError):
            return datetime.fromisoformat(text)
    return _parse(text, order)


def _parse(text: str, order: str | None) -> datetime | None:
    """dateutil would guess the order of a date's numbers, and fill in a missing year."""
    if len(text) > _MAX_LENGTH:
        return None
    half = _CHINESE_HALF.search(text)
    if date := _NUMBERS.search(text):
        first, mark, second, third = date.groups()
        if len(first) == 4 or mark == "年":
            order = "ymd"
        elif int(first) == int(second):
            order = order or "dmy"
        if order is None or (order == "ymd" and len(third) > 2):
            return None
        year, month, day = ([first, second, third][order.index(part)] for part in "ymd")
        clock = re.sub(r"(?<=\d)\.(?=\d\d\b)", ":", text[: date.start()] + " " + text[date.end() :])
        text = f"{'20' * (len(year) == 2)}{year}-{month:0>2}-{day:0>2} {clock.strip(' ,T')}"
    elif not re.search(r"[A-Za-z]{3}.*\b\d{4}\b", text):
        return None
    text = re.sub(_HALF, lambda match: f"{match[0][0]}m", _CHINESE_HALF.sub("", text))
    try:
        with warnings.catch_warnings(action="error"):  # of a time zone that it would leave out
            time = parse(" ".join(text.split()))
        time.utcoffset()
    except (ArithmeticError, ValueError, Warning):
        return None
    return time.replace(hour=hour_of_day(time.hour, half[0])) if half else time
