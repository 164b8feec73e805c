"""Whom each turn names, as in "ann: try again", "thanks @Ann" or 小周你看一下."""

import re
from collections.abc import Iterator, Sequence

import numpy

from spacy_sdp.core import Indices

NOBODY = -1
_MAX_MENTIONS = 3
_MEMORY = 100  # turns after which a silent speaker's name is a word again
_MIN_PREFIX, _MAX_PREFIX, _MAX_HAN = 3, 12, 4
_WORD = re.compile(r"(@?)(?:([\u3400-\u9fff]+)|([^\W\u3400-\u9fff]+))")


def find_mentions(texts: Sequence[str], names: Sequence[str | None], speakers: Indices) -> Indices:
    """(turns, 4): the earlier speaker whose name starts the turn, and the first three it names."""
    mentions = numpy.full((len(texts), 1 + _MAX_MENTIONS), NOBODY)
    aliases: dict[str, int] = {}
    last_heard: dict[int, int] = {}
    for turn, (text, name, own) in enumerate(zip(texts, names, speakers.tolist(), strict=True)):
        named = [
            (is_first, speaker)
            for is_first, form in (_forms(text.casefold()) if aliases else ())
            if (speaker := aliases.get(form, own)) != own and turn - last_heard[speaker] <= _MEMORY
        ]
        if named:
            others = list(dict.fromkeys(speaker for _, speaker in named))[:_MAX_MENTIONS]
            mentions[turn, 0] = others[0] if named[0][0] else NOBODY
            mentions[turn, 1 : 1 + len(others)] = others
        if name is not None:
            aliases.update(dict.fromkeys(_aliases(name.casefold()), own))
            last_heard[own] = turn
    return mentions


def _aliases(name: str) -> Iterator[str]:
    """Its longer parts. A single letter, or the name's start, counts only in a form of address."""
    parts = [match[2] or match[3].strip("_") for match in _WORD.finditer(name)]
    yield from (part[:_MAX_HAN] if part >= "\u3400" else part for part in parts if len(part) > 1)
    for first in parts[:1]:
        lengths = range(min(_MIN_PREFIX, len(first)), min(_MAX_PREFIX, len(first)) + 1)
        yield from (f"@{first[:length]}" for length in lengths)


def _forms(text: str) -> Iterator[tuple[bool, str]]:
    """What may be a name, and whether it starts the text."""
    for number, match in enumerate(_WORD.finditer(text)):
        word = match[2] or match[3].strip("_")
        if match[1] or (number == 0 and text[match.end() :].lstrip()[:1] in (":", ",", "：", "，")):
            yield number == 0, f"@{word}"
        if not match[2]:
            yield number == 0, word
            continue
        for start in range(len(word) - 1):
            for end in range(start + 2, min(start + _MAX_HAN, len(word)) + 1):
                yield number == start == 0, word[start:end]
