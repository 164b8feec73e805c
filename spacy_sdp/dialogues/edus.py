"""Elementary discourse units (EDUs) on a Doc. They are stored turn by turn."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy
from spacy.tokens import Doc, Span

from spacy_sdp.core import Indices, SdpError, storage
from spacy_sdp.dialogues.turns import turn_words, write_turns

_LAYER = "edu"


class TurnEdus(NamedTuple):
    starts: list[int]  # each EDU's first word, counted within the turn
    given: bool = False  # components keep these, and replace predicted ones


class _Found(NamedTuple):
    """A Doc's EDUs, and the very records and turns for which they hold."""

    records: object
    turns: list[Indices]
    edus: list[TurnEdus | None]


_found: WeakKeyDictionary[Doc, _Found] = WeakKeyDictionary()


def set_edus(doc: Doc, edus: Iterable[Span]) -> None:
    """Store one's own EDUs, which the components keep.

    Words between them form EDUs of their own. Turns with none are left to the components.
    """
    turns = turn_words(doc)
    turn_of = {token: turn for turn, words in enumerate(turns) for token in words.tolist()}
    cuts: dict[int, set[int]] = {}
    taken: set[int] = set()
    for edu in edus:
        if not isinstance(edu, Span) or edu.doc is not doc:
            raise SdpError(f"An EDU is a Span of this Doc, not {edu!r}.")
        tokens = [token for token in range(edu.start, edu.end) if token in turn_of]
        if len({turn_of[token] for token in tokens}) != 1 or taken.intersection(tokens):
            raise SdpError(
                f"An EDU has words of one turn and overlaps no other EDU, unlike {edu.text!r}."
            )
        taken.update(tokens)
        turn = turn_of[tokens[0]]
        cuts.setdefault(turn, {0}).update(turns[turn].searchsorted([edu.start, edu.end]).tolist())
    given = [
        TurnEdus(sorted(cuts[turn] - {len(words)}), given=True) if turn in cuts else None
        for turn, words in enumerate(turns)
    ]
    write_edus(doc, turns, given)


def get_edus(doc: Doc) -> list[Span]:
    turns = turn_words(doc)
    return [
        doc[words[start] : words[end - 1] + 1]
        for words, edus in zip(map(numpy.ndarray.tolist, turns), read_edus(doc, turns), strict=True)
        if edus
        for start, end in pairwise([*edus.starts, len(words)])
    ]


def write_edus(doc: Doc, turns: Sequence[Indices], edus: Sequence[TurnEdus | None]) -> None:
    values = {
        turn: {"edus": list(each.starts), "given": each.given}
        for turn, (words, each) in enumerate(zip(turns, edus, strict=True))
        if each and len(words)
    }
    write_turns(doc, turns, _LAYER, values)
    known = [
        TurnEdus(sorted({0, *each.starts}.intersection(range(len(words)))), each.given)
        if each and len(words)
        else None
        for words, each in zip(turns, edus, strict=True)
    ]
    _found[doc] = _Found(storage.read_layers(doc).get(_LAYER), [*turns], known)


def read_edus(doc: Doc, turns: Sequence[Indices]) -> list[TurnEdus | None]:
    """Each turn's EDUs, or None where it has none."""
    if not (records := storage.read_layers(doc).get(_LAYER)):
        return [None] * len(turns)
    known = _found.get(doc)
    if not (known and known.records is records and [*map(id, known.turns)] == [*map(id, turns)]):
        known = _found[doc] = _Found(records, [*turns], _find_edus(doc, records, turns))
    return list(known.edus)


def _find_edus(
    doc: Doc, records: list[storage.Record], turns: Sequence[Indices]
) -> list[TurnEdus | None]:
    edus: list[TurnEdus | None] = [None] * len(turns)
    offsets, given = [], []
    for record in records:
        origin, values, present = record.origin, record.values, record.present
        for word in (present.start, *values["edus"]):
            if word in present:
                offsets.append(origin + values["starts"][word])
                given.append(values["given"])
    given_at = dict(zip(storage.indices_at(doc, offsets), given, strict=True))
    for turn, words in enumerate(map(numpy.ndarray.tolist, turns)):
        if starts := [place for place, token in enumerate(words) if token in given_at]:
            is_given = all(given_at[words[n]] for n in starts)
            edus[turn] = TurnEdus([0, *starts] if starts[0] else starts, is_given)
    return edus
