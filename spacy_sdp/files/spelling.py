"""Text that an output can't hold as it is: its nearest spelling, and a warning of each change."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from unicodedata import is_normalized, normalize
from urllib.parse import quote, unquote

from spacy_sdp.core import warn

Spell = Callable[[str], str]

_STAND_IN = "?"  # UD's validator refuses U+FFFD
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\ud800-\udfff\ufffd]")
_BLANKS = re.compile(r"\s+")
_ODD_BLANKS = re.compile(r"\s{2,}|[\t-\r\x1c-\x1f\x85\u2028\u2029]")


@lru_cache(4096)  # most cells repeat
def one_line(value: str) -> str:
    """A value without the tabs, line breaks and NULs that would break a table."""
    value = _BLANKS.sub(lambda run: " " if set(run[0]) & set("\t\r\n") else run[0], value)
    return _NOT_TEXT.sub(_STAND_IN, value.strip())


@lru_cache(4096)
def standard(value: str) -> str:
    """A value as CoNLL-U allows it: in NFC, with single spaces and no control characters."""
    return _CONTROL.sub(_STAND_IN, _ODD_BLANKS.sub(" ", normalize("NFC", value).strip()))


def is_plain(value: str) -> bool:
    """Whether no rule of spelling changes the value, or any part of it."""
    is_visible = value.isprintable() and " " not in value and "\ufffd" not in value
    return is_visible and is_normalized("NFC", value)


def unspaced(value: str) -> str:
    """A value for a column that allows no whitespace."""
    return "_".join(value.split())


def exact(value: str | None) -> str | None:
    """A value in percent-encoding, for CoNLL-U's MISC, if its standard spelling is another."""
    return quote(value, safe="") if value and standard(value) != value else None


def restored(cell: str, escaped: str | None) -> str:
    """What `exact` kept of a cell's value, unless the cell has been edited since."""
    value = unquote(escaped or "")
    return value if value and (standard(value) or "_") == cell else cell


class Speller:
    """Applies a format's rules of spelling, and keeps count of the values that they change."""

    def __init__(self, rule: Spell) -> None:
        self.rule = rule
        self.n_changed = 0
        self.example = ""

    def __call__(self, value: str, *further_rules: Spell) -> str:
        if is_plain(value):
            return value
        spelled = value
        for rule in (self.rule, *further_rules):
            spelled = rule(spelled)
        if spelled != value:
            self.n_changed += 1
            self.example = self.example or f"{value[:40]!a} as {spelled[:40]!a}"
        return spelled


@contextmanager
def respelling(format_name: str, rule: Spell = one_line) -> Iterator[Speller]:
    """A speller for one output, which warns at the end if it has changed anything."""
    spell = Speller(rule)
    yield spell
    if spell.n_changed:
        warn(
            f"{format_name} can't hold every character, so values were respelled "
            f"({spell.n_changed:,}), such as {spell.example}"
        )
