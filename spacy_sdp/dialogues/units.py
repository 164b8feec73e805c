"""What a dialogue component reads at once: a whole turn, or each of its sentences."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from spacy.tokens import Doc

from spacy_sdp.core import Indices, positions_of, sentence_starts
from spacy_sdp.dialogues.edus import read_edus
from spacy_sdp.dialogues.turns import turn_words
from spacy_sdp.ml.setting import Setting


class Unit(NamedTuple):
    turn: int
    offset: int  # its first word, counted within the turn
    words: Indices


def unit_setting() -> Setting:
    return Setting(lambda value: value in ("turn", "sentence"), "'turn' or 'sentence'")


def find_units(doc: Doc, unit: str) -> Iterator[Unit]:
    """The units that have words. Sentences that share a given EDU are one."""
    return cut_turns(doc, turn_words(doc), unit)


def cut_turns(doc: Doc, turns: list[Indices], unit: str) -> Iterator[Unit]:
    """As `find_units`, given the Doc's `turn_words`."""
    if unit == "turn":
        yield from (Unit(turn, 0, words) for turn, words in enumerate(turns) if len(words))
        return
    sentences = set(sentence_starts(doc))
    for turn, (words, edus) in enumerate(zip(turns, read_edus(doc, turns), strict=True)):
        starts = positions_of(sentences, words)
        if edus and edus.given:
            starts = sorted(set(starts).intersection(edus.starts))
        for start, end in pairwise([*starts, len(words)]):
            yield Unit(turn, start, words[start:end])
