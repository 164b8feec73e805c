"""Rows of an embedding table, given out during training."""

from collections.abc import Hashable, Iterable
from itertools import repeat
from typing import Any

import srsly
from thinc.api import Model, deserialize_attr, serialize_attr

from spacy_sdp.ml.layers.embedding import UNKNOWN


class Vocabulary:
    """Gives a value its own row once it has occurred in `min_count` places, while rows last.

    spaCy initializes a shared encoder from ten Docs, before any tagger has run, so the values can't
    be collected up front. Counting distinct places gives the corpus frequency, whatever the epoch.
    """

    def __init__(self, n_rows: int, min_count: int) -> None:
        self.n_rows = n_rows
        self.min_count = min_count
        self.rows: dict[int, int] = {}
        self._places: dict[int, set[Hashable]] = {}

    def observe(self, values: Iterable[int], places: Iterable[Hashable]) -> None:
        for value, place in zip(values, places, strict=True):
            if value not in self.rows and len(self.rows) + 1 < self.n_rows:
                seen = self._places.setdefault(value, set())
                seen.add(place)
                if len(seen) >= self.min_count:
                    self.rows[value] = len(self.rows) + 1
                    del self._places[value]

    def assign(self, values: Iterable[int]) -> None:
        """Give out the rows afresh, in this order."""
        self.rows = {value: row for row, value in enumerate(values, start=1)}

    def look_up(self, values: Iterable[int]) -> list[int]:
        return list(map(self.rows.get, values, repeat(UNKNOWN)))


@serialize_attr.register(Vocabulary)
def _serialize(_: Any, vocabulary: Vocabulary, name: str, model: Model) -> bytes:
    return srsly.msgpack_dumps(list(vocabulary.rows))


@deserialize_attr.register(Vocabulary)
def _deserialize(_: Any, data: bytes, name: str, model: Model) -> Vocabulary:
    vocabulary = model.attrs[name]
    vocabulary.assign(srsly.msgpack_loads(data))
    return vocabulary
