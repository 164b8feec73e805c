"""A reading as a translator takes it: what each word is like, and the steps between words."""

import re
from typing import NamedTuple

import numpy
import torch
from spacy.strings import get_string_id
from spacy.tokens import Token
from torch import Tensor

from spacy_sdp.ml.layers.losses import Floats
from spacy_sdp.training.tuning.formalism.reading import Reading

N_FORMS = 4096
_MIN_CHANCE = 0.02  # of a step that is worth keeping
_MAX_DEPTH = 12
_REPEATS = re.compile(r"(.)\1+")


class Features(NamedTuple):
    forms: Tensor  # (words, kinds): rows for the word, its shape and its ending
    states: Tensor  # (words, width)
    symbols: Tensor  # (words, symbols): the chances of its classes, and of its edges' labels
    tops: Tensor  # (words,)
    pairs: Tensor  # (pairs, 2): the words that a step goes from and to
    steps: Tensor  # (pairs, kinds of step)


def features(reading: Reading) -> Features:
    """A step goes to the next word, along an edge, or from a tree's word to its phrase's words."""
    pairs, chances, tops = reading.graph
    labelled = numpy.zeros((len(tops), len(tops), chances.shape[1]), "float32")
    labelled[*pairs.T] = chances
    edges = labelled.sum(-1)
    kinds = [numpy.eye(len(tops), k=1, dtype="float32"), numpy.triu(edges), numpy.tril(edges)]
    steps = numpy.dstack([labelled, *kinds, *(_phrase_steps(edges) if reading.is_tree else [])])
    steps[steps < _MIN_CHANCE] = 0
    linked = numpy.argwhere(steps.any(-1))
    forms = numpy.array([_forms(word) for word in reading.words])
    symbols = numpy.column_stack([tops, labelled.sum(0), labelled.sum(1), reading.classes])
    arrays = forms, reading.states, symbols, tops, linked, steps[*linked.T]
    return Features(*map(torch.tensor, arrays))


def _forms(word: Token) -> list[int]:
    forms = word.lower_, _REPEATS.sub(r"\1", word.shape_), word.lower_[-3:], "-" in word.text
    return [get_string_id(f"{kind} {form}") % N_FORMS for kind, form in enumerate(forms)]


def _phrase_steps(arcs: Floats) -> list[Floats]:
    """To the words below a word, to its phrase's first and last, and to the two just outside."""
    inside = itself = numpy.eye(len(arcs), dtype="float32")
    for _ in range(_MAX_DEPTH):
        inside = numpy.clip(arcs @ inside, itself, 1)
    padded = numpy.pad(inside, ((0, 0), (1, 1)))
    changes = inside - padded[:, :-2], inside - padded[:, 2:]
    return [inside - itself, *((sign * each).clip(0) for sign in (1, -1) for each in changes)]
