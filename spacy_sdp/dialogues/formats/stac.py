"""STAC, Molweni and MSDC: JSON of `{id, edus: [{speaker, text}], relations: [{x, y, type}]}`."""

import re
from collections.abc import Iterator
from itertools import count
from typing import Any

from spacy_sdp.core import FormatError
from spacy_sdp.dialogues.formats.sdrt import make_link
from spacy_sdp.dialogues.records import Dialogue, Link, Turn
from spacy_sdp.dialogues.schemes import NEW_THREAD
from spacy_sdp.files import StrPath, input_name
from spacy_sdp.files.headers import as_text
from spacy_sdp.files.json_values import read_values

_KEYS = re.compile(r'(?<!\\)"(?:edus"\s*:\s*\[\s*\{|relations"\s*:\s*\[\s*\{[^{}]*"x"\s*:)')


def recognizes(lines: list[str]) -> bool:
    start = "\n".join(lines).lstrip()
    return start[:1] in "[{" and _KEYS.search(start) is not None


def read(path: StrPath) -> Iterator[Dialogue]:
    """Each unit is a turn. An error names the dialogue, and its line if it has one to itself."""
    numbers = count(1)
    for line, value in read_values(path):
        is_list = isinstance(value, list)
        for item, number in zip(value if is_list else [value], numbers, strict=False):
            try:
                yield _parse_dialogue(item)
            except FormatError as error:
                cause = f"dialogue {number}: {error.cause}"
                raise FormatError(cause, input_name(path), None if is_list else line) from None


def _parse_dialogue(item: Any) -> Dialogue:
    if not isinstance(item, dict) or not isinstance(item.get("edus"), list):
        raise FormatError('expected an object with a list of units under "edus"')
    if not isinstance(relations := item.get("relations") or [], list):
        raise FormatError('expected a list under "relations"')
    turns = [_parse_unit(unit, number) for number, unit in enumerate(item["edus"])]
    links = dict.fromkeys(_parse_relation(relation, turns) for relation in relations)
    return Dialogue(turns, id=as_text(item.get("id")) or None, links=list(links))


def _parse_unit(unit: Any, number: int) -> Turn:
    match unit:
        case {"text": str(text)}:
            return Turn(as_text(unit.get("speaker")).strip() or None, text)
    raise FormatError(f'unit {number} has no "text"')


def _parse_relation(relation: Any, turns: list[Turn]) -> Link:
    match relation:
        case {"x": x, "y": y, "type": str(name)}:
            ends = [int(end) for end in map(as_text, (x, y)) if re.fullmatch("[0-9]{1,9}", end)]
            is_pair = len(ends) == 2 and (ends[0] != ends[1] or name == NEW_THREAD)
            if is_pair and max(ends) < len(turns):
                return make_link(turns, (ends[0], ends[1]), name)
    raise FormatError(f"expected a type and two of the {len(turns)} units, found {relation!r:.60}")
