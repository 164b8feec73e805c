"""An example's gold, on the tokens and the labels that a component has."""

from collections.abc import Iterable, Sequence

import numpy
from spacy.training import Example

from spacy_sdp.core.errors import SdpError
from spacy_sdp.core.words import Indices


def align_tokens(example: Example) -> Indices:
    """For each reference token, the predicted token with the same characters, or -1."""
    reference, predicted = example.reference, example.predicted
    if numpy.array_equal(reference.to_array("ORTH"), predicted.to_array("ORTH")):
        return numpy.arange(len(reference))
    aligned = numpy.full(len(reference), -1)
    to_predicted, to_reference = example.alignment.y2x, example.alignment.x2y
    for token in numpy.flatnonzero(to_predicted.lengths == 1):
        (match,) = to_predicted[int(token)]
        if to_reference.lengths[match] == 1:
            aligned[token] = match
    return aligned


def number_labels(found: Iterable[str], labels: Sequence[str]) -> list[int]:
    numbers = {label: number for number, label in enumerate(labels)}
    try:
        return [numbers[label] for label in found]
    except KeyError as error:
        raise SdpError(
            f"The parser doesn't have the label {error}. Initialize it from examples that have "
            "every label, or give them all in [initialize.components]."
        ) from None
