"""STAC, Molweni and MSDC: JSON of `{id, edus: [{speaker, text}], relations: [{x, y, type}]}`."""

import re
from collections.abc import Iterator
from typing import Any

from spacy_sdp.core import FormatError
from spacy_sdp.dialogues.formats.sdrt import make_link
from spacy_sdp.dialogues.records import Dialogue, Turn
from spacy_sdp.files import StrPath, input_name
from spacy_sdp.files.json_values import read_values


def recognizes(lines: list[str]) -> bool:
    start = "\n".join(lines).lstrip()
    return start[:1] in "[{" and re.search(r'(?<!\\)"edus"\s*:\s*\[\s*\{', start) is not None


def read(path: StrPath) -> Iterator[Dialogue]:
    """Each unit is a turn."""
    values = (value for _, value in read_values(path))
    items = (item for value in values for item in (value if isinstance(value, list) else [value]))
    for number, item in enumerate(items, start=1):
        yield _parse_dialogue(item, f"{input_name(path)}, dialogue {number}")


def _parse_dialogue(item: Any, place: str) -> Dialogue:
    if not isinstance(item, dict) or not isinstance(item.get("edus"), list):
        raise FormatError('expected an object with a list of units under "edus"', place)
    dialogue = Dialogue([], id=None if item.get("id") is None else str(item["id"]))
    for unit in item["edus"]:
        match unit:
            case {"text": str(text)}:
                speaker = unit.get("speaker")
                dialogue.turns.append(Turn(None if speaker is None else str(speaker), text))
            case _:
                raise FormatError(f'unit {len(dialogue.turns)} has no "text"', place)
    units = range(len(dialogue.turns))
    for relation in item.get("relations") or []:
        match relation:
            case {"x": int(x), "y": int(y), "type": str(name)} if x in units and y in units:
                dialogue.links.append(make_link(dialogue.turns, (x, y), name))
            case _:
                cause = f"expected a type and two of the {len(units)} units, found {relation!r:.60}"
                raise FormatError(cause, place)
    dialogue.links = list(dict.fromkeys(dialogue.links))
    return dialogue
