"""Cuts Docs into the stretches that a parser takes at once, and examples into batches."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TypeVar

import numpy
from spacy import registry
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch

from spacy_sdp.core import Indices, sentence_words, warn
from spacy_sdp.ml.encoders.encoding import Segment
from spacy_sdp.ml.layers.batching import length_batches

Item = TypeVar("Item", Doc, Segment)

_CHUNK_WORDS = 10_000
_CONSEQUENCES = {
    "sentence": "with no edges between them. Set sentence boundaries before the parser, or raise",
    "turn": "whose roots all hang from the first one's. Split the turn, or raise",
    "turn's sentence": "whose roots all hang from the first one's. Split the sentence, or raise",
}


def sentence_segments(docs: Iterable[Doc], max_length: int) -> list[Segment]:
    """Each sentence's words, or the windows of a long one."""
    return [
        Segment(index, words)
        for index, doc in enumerate(docs)
        for sentence in sentence_words(doc)
        for words in windows(sentence, max_length)
    ]


def windows(sentence: Indices, max_length: int, unit: str = "sentence") -> list[Indices]:
    """The sentence or, since memory grows with the square of its length, equal parts of it."""
    if len(sentence) <= max_length:
        return [sentence]
    warn(
        f"A {unit} of more than {max_length} words is parsed in windows, {_CONSEQUENCES[unit]} "
        "the parser's max_length."
    )
    return numpy.array_split(sentence, -(-len(sentence) // max_length))


def chunks(items: Sequence[Item], size: int = _CHUNK_WORDS) -> Iterator[Sequence[Item]]:
    """Runs of Docs or segments with a bounded number of words, which bounds the memory."""
    start = n_words = 0
    for end, item in enumerate(items, start=1):
        n_words += len(item.words if isinstance(item, Segment) else item)
        if n_words >= size or end == len(items):
            yield items[start:end]
            start, n_words = end, 0


@registry.batchers("spacy_sdp.batch_by_length.v1")
def make_batcher(size: int, buffer: int = 5000) -> Callable:
    """Sort `buffer` examples at a time into batches of up to `size` words, in random order."""
    return partial(_batch, size=size, buffer=buffer)


def _batch(examples: Iterable[Example], *, size: int, buffer: int) -> Iterator[list[Example]]:
    for pool in minibatch(examples, buffer):
        batches = list(length_batches([len(example) for example in pool], size))
        random.shuffle(batches)
        for batch in batches:
            yield [pool[index] for index in batch]
