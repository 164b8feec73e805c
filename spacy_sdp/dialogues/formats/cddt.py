"""CDDT's JSON: a list of `{id, dialog: [{turn, speaker, utterance}], relationship}`.

A relationship is `[head, label, dependent]`. A node is `turn-word`, and word 0 is the turn's root.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from spacy_sdp.core import Arc
from spacy_sdp.core.errors import FormatError, warn_of_losses
from spacy_sdp.dialogues.formats import masking
from spacy_sdp.dialogues.records import Dialogue, Turn, join_words
from spacy_sdp.dialogues.schemes import known_relations, tree_scheme
from spacy_sdp.files import StrPath, atomic_output, input_name
from spacy_sdp.files.json_values import read_values


def read(path: StrPath) -> Iterator[Dialogue]:
    values = (value for _, value in read_values(path))
    items = (item for value in values for item in (value if isinstance(value, list) else [value]))
    for number, item in enumerate(items, start=1):
        known_as = f" (id {item['id']})" if isinstance(item, dict) and "id" in item else ""
        yield _parse_dialogue(item, f"{input_name(path)}, dialogue {number}{known_as}")


def write(dialogues: Iterable[Dialogue], path: StrPath) -> None:
    """Write a dialogue a line. One with no id is given its number."""
    lost: Counter[str] = Counter()
    with atomic_output(path) as output:
        output.write("[")
        for number, dialogue in enumerate(dialogues, start=1):
            if spaced := [word for word in dialogue.words if word.split() != [word]]:
                raise FormatError(f"CDDT can't hold the word {spaced[0]!r}; CoNLL-U can", path)
            item = json.dumps(_format_dialogue(dialogue, number), ensure_ascii=False)
            output.write(("\n" if number == 1 else ",\n") + item)
            lost["edge scores"] += sum(arc.score != 1 for arc in dialogue.arcs)
            for turn in dialogue.turns:
                lost["signals"] += len(turn.signals or [])
                lost["sentence boundaries"] += len((turn.sentences or [])[1:])
                lost["turns' spacing"] += turn.text != join_words(turn.words or [])
                lost["times"] += turn.time is not None
                lost["message ids"] += turn.message_id is not None
                lost["reply-to ids"] += turn.reply_to is not None
        output.write("\n]\n")
    warn_of_losses("CDDT has no place for", lost)


def _parse_dialogue(item: Any, place: str) -> Dialogue:
    if not isinstance(item, dict) or not isinstance(item.get("dialog"), list):
        raise FormatError('expected an object with a list of turns under "dialog"', place)
    dialogue = Dialogue([], id=None if item.get("id") is None else str(item["id"]))
    nodes: dict[str, int] = {}
    numbers = set()
    for position, turn in enumerate(item["dialog"]):
        if not isinstance(turn, dict) or not isinstance(turn.get("utterance"), str):
            raise FormatError(f'turn {position} has no text under "utterance"', place)
        number = str(turn.get("turn", position)).removesuffix(".0")
        if number in numbers or not number.isdecimal():
            raise FormatError(f"turn {position} needs a number of its own, not {number}", place)
        numbers.add(number)
        words = turn["utterance"].split()
        speaker = None if turn.get("speaker") is None else str(turn["speaker"])
        dialogue.turns.append(Turn(speaker, join_words(words), words))
        nodes |= {f"{number}-{word + 1}": len(nodes) + word for word in range(len(words))}
    if rows := item.get("relationship"):
        _add_tree(dialogue, rows, nodes, place)
    return dialogue


def _add_tree(dialogue: Dialogue, rows: Any, nodes: dict[str, int], place: str) -> None:
    errors = []
    for row in rows if isinstance(rows, list) else [rows]:
        match row:
            case [str(head), str(label), str(dependent)] if label and re.fullmatch(
                r"\d+-\d+ \d+-\d+", f"{head} {dependent}"
            ):
                if dependent in nodes and head.endswith("-0"):
                    dialogue.turn_roots.append(nodes[dependent])
                elif dependent in nodes and head in nodes:
                    dialogue.arcs.append(Arc(nodes[head], nodes[dependent], label))
                else:
                    errors.append(f"no word {head if dependent in nodes else dependent}")
            case _:
                raise FormatError(f'expected an arc such as ["0-2", "att", "0-1"]: {row!r}', place)
    name = list(nodes).__getitem__
    gaps = masking.find_gaps(dialogue, name)
    masking.report(place, errors + gaps + masking.mask_errors(dialogue, name))
    dialogue.find_edus(known_relations(tree_scheme(arc.label for arc in dialogue.arcs)))


def _format_dialogue(dialogue: Dialogue, number: int) -> dict[str, Any]:
    nodes = [(t, w + 1) for t, words in enumerate(dialogue.ranges) for w in range(len(words))]
    rows = [((nodes[root][0], 0), "root", nodes[root]) for root in dialogue.turn_roots]
    rows += ((nodes[arc.head], arc.label, nodes[arc.dependent]) for arc in dialogue.arcs)
    id = str(number) if dialogue.id is None else dialogue.id
    return {
        "id": int(id) if re.fullmatch(r"0|[1-9][0-9]{0,14}", id) else id,
        "dialog": [
            {"turn": position, "speaker": turn.speaker, "utterance": " ".join(turn.words or [])}
            for position, turn in enumerate(dialogue.turns)
        ],
        "relationship": [
            ["{}-{}".format(*head), label, "{}-{}".format(*dependent)]
            for head, label, dependent in sorted(rows)
        ],
    }
