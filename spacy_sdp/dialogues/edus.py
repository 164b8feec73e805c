"""Elementary discourse units (EDUs) on a Doc. They are stored turn by turn."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy
from spacy.tokens import Doc, Span

from spacy_sdp.core import Indices, SdpError, storage
from spacy_sdp.dialogues.turns import turn_words

_LAYER = "edu"


class TurnEdus(NamedTuple):
    starts: list[int]  # each EDU's first word, counted within the turn
    given: bool = False  # components keep these, and replace predicted ones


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
        doc[words[0] : words[-1] + 1]
        for turn, edus in zip(turns, read_edus(doc, turns), strict=True)
        if edus
        for words in numpy.split(turn, edus.starts[1:])
    ]


def write_edus(doc: Doc, turns: Sequence[Indices], edus: Sequence[TurnEdus | None]) -> None:
    records = (
        (words.tolist(), {"edus": each.starts, "given": each.given})
        for words, each in zip(turns, edus, strict=True)
        if each and len(words)
    )
    storage.write_layer(doc, _LAYER, records)


def read_edus(doc: Doc, turns: Sequence[Indices]) -> list[TurnEdus | None]:
    """Each turn's EDUs, or None where it has none."""
    starts = {
        record.offset(word): record.values["given"]
        for record in storage.read_layers(doc).get(_LAYER, [])
        for word in {record.present[0], *record.values["edus"]}
        if word in record.present
    }
    given_at = dict(zip(storage.indices_at(doc, list(starts)), starts.values(), strict=True))
    edus: list[TurnEdus | None] = []
    for words in turns:
        found = {n: given_at[token] for n, token in enumerate(words.tolist()) if token in given_at}
        edus.append(TurnEdus(sorted({0, *found}), all(found.values())) if found else None)
    return edus
