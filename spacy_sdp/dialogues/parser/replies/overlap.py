"""How much each turn has in common with those before it. Results are (turns, distances)."""

from collections.abc import Iterable, Sequence

import numpy

from spacy_sdp.core import Indices
from spacy_sdp.ml.layers.losses import Floats

_STEM_LENGTH = 4


def stems(word: str) -> Iterable[str]:
    """What related words share: the first letters, or in Chinese any character."""
    return word if word >= "\u3400" else [word[:_STEM_LENGTH]]


def shared(keys: Sequence[Iterable[str]], positions: Indices, window: int) -> list[Floats]:
    """The number of keys that both turns have, and that with each divided among its turns."""
    numbers: dict[str, int] = {}
    number, n_turns = numbers.setdefault, len(keys)
    found = {number(k, len(numbers)) * n_turns + turn for turn, own in enumerate(keys) for k in own}
    codes = numpy.sort(numpy.fromiter(found, "int64"))
    key, turn = numpy.divmod(codes, n_turns)
    reach = numpy.minimum(positions, window)[turn]
    n_earlier = numpy.arange(len(codes)) - codes.searchsorted(codes - reach)
    later = numpy.repeat(numpy.arange(len(key)), n_earlier)
    steps = 1 + numpy.arange(len(later)) - (n_earlier.cumsum() - n_earlier)[later]
    cells = turn[later] * (window + 1) + turn[later] - turn[later - steps]
    return [
        numpy.bincount(cells, weights, n_turns * (window + 1))
        .reshape(n_turns, -1)
        .astype("float32")
        for weights in (None, 1 / n_earlier[later])
    ]


def likeness(vectors: Floats, turn_of: Indices, n_turns: int, window: int) -> Floats:
    """The cosine of the sums of two turns' word vectors."""
    sums = numpy.zeros((n_turns, vectors.shape[1]), "float32")
    turns, firsts = numpy.unique(turn_of, return_index=True)
    sums[turns] = numpy.add.reduceat(vectors, firsts) if len(firsts) else 0
    sums /= numpy.linalg.norm(sums, axis=1, keepdims=True).clip(min=1e-6)
    cosines = numpy.zeros((n_turns, window + 1), "float32")
    for distance in range(1, min(window + 1, n_turns)):
        cosines[distance:, distance] = numpy.einsum("tv,tv->t", sums[distance:], sums[:-distance])
    return cosines
