"""What a dialogue component reads at once: a whole turn, or each of its sentences."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy
from spacy.tokens import Doc

from spacy_sdp.core import Indices, sentence_starts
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
    starts = numpy.array(sentence_starts(doc) if unit == "sentence" else [], dtype="int64")
    turns = turn_words(doc)
    edus = read_edus(doc, turns) if unit == "sentence" else [None] * len(turns)
    for turn, (words, own) in enumerate(zip(turns, edus, strict=True)):
        if len(words):
            first, last = starts.searchsorted([words[0], words[-1]], "right")
            cuts = words.searchsorted(starts[first:last]).tolist()
            if own and own.given:
                cuts = sorted(set(cuts).intersection(own.starts))
            for start, end in zip([0, *cuts], [*cuts, len(words)], strict=True):
                yield Unit(turn, start, words[start:end])
