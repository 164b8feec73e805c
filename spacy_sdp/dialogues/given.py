"""Turns as a program gives them, in pairs or in dicts such as pandas' records."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from numbers import Integral, Real
from typing import Any
from uuid import UUID

from spacy_sdp.core import SdpError, warn
from spacy_sdp.dialogues.dates import standardize
from spacy_sdp.dialogues.records import Dialogue, Turn
from spacy_sdp.dialogues.timing import write_time

GivenTurn = tuple[str | float | None, str | Sequence[str]] | Mapping[str, Any]
Join = Callable[[Sequence[str]], str]

_KEYS = frozenset({"speaker", "text", "time", "id", "message_id", "reply_to"})


def read_turns(given: Iterable[GivenTurn], join: Join) -> list[Turn]:
    """`join` makes a turn's text from its words."""
    if hasattr(given, "columns") and hasattr(given, "to_dict"):  # a DataFrame
        given = given.to_dict("records")
    turns = []
    keys: dict[Any, None] = {}
    for number, each in enumerate(given):
        try:
            turns.append(_read_turn(each, join))
        except SdpError as error:
            raise SdpError(f"Turn {number} is {each!r:.80}. {error}") from None
        keys |= dict.fromkeys(each if isinstance(each, Mapping) else ["speaker"])
    if "speaker" not in keys and (unused := [repr(key) for key in keys if key not in _KEYS]):
        warn(f"No turn has the key 'speaker'. If one of {', '.join(unused)} names it, rename that.")
    return standardize(Dialogue(turns)).turns


def read_name(value: Any, role: str) -> str | None:
    """A speaker or an id as text. In a column with gaps, pandas has 17 as 17.0."""
    if _is_missing(value):
        return None
    if isinstance(value, bool) or not isinstance(value, str | Real | UUID):
        raise SdpError(f"The {role} is a string, a number or None, not {value!r:.40}.")
    is_whole = isinstance(value, Integral) or (isinstance(value, Real) and value % 1 == 0)
    return str(int(value) if is_whole else value)  # type: ignore[arg-type]


def _read_turn(given: Any, join: Join) -> Turn:
    match given:
        case {"text": content}:
            content = content if isinstance(content, list | tuple) else read_name(content, "text")
            turn = _make_turn(given.get("speaker"), content or "", join)
            turn.time = _read_time(given.get("time"))
            turn.message_id = read_name(given.get("message_id", given.get("id")), "id")
            turn.reply_to = read_name(given.get("reply_to"), "reply_to")
            return turn
        case Mapping():
            raise SdpError("It needs the key 'text', and may have speaker, time, id and reply_to.")
        case (speaker, content):
            return _make_turn(speaker, content, join)
    raise SdpError("A turn is (speaker, content), or a dict with the keys 'speaker' and 'text'.")


def _make_turn(speaker: Any, content: Any, join: Join) -> Turn:
    speaker = read_name(speaker, "speaker")
    match content:
        case str():
            return Turn(speaker, str(content))
        case [*words] if all(isinstance(word, str) and word for word in words):
            return Turn(speaker, join(words), words)
    raise SdpError("The content is a string or a list of non-empty strings.")


def _read_time(value: Any) -> str | None:
    if _is_missing(value) or (isinstance(value, str) and not value.strip()):
        return None
    if time := write_time(value):
        return time
    raise SdpError(
        f"The time is a datetime, ISO 8601 text such as '2024-05-01T09:30' or a Unix time, not "
        f"{value!r:.40}."
    )


def _is_missing(value: Any) -> bool:
    """None, or what differs from itself, as NaN and NaT do."""
    try:
        return value is None or bool(value != value)
    except TypeError:  # pandas' NA
        return True
    except ValueError:  # an array
        return False
