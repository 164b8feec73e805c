"""Training batches of similar length."""

import random
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from spacy import registry
from spacy.training import Example
from spacy.util import minibatch

from spacy_sdp.ml.layers.batching import length_batches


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
