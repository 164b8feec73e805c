"""From scores to a graph that its formalism allows."""

from collections.abc import Sequence

import numpy

from spacy_sdp.graphs.records import reaches
from spacy_sdp.ml.layers.losses import Floats


def acyclic_edges(pairs: Sequence[Sequence[int]], scores: Sequence[float]) -> list[int]:
    """The indices of the (head, dependent) pairs to keep: best first, unless one closes a cycle.

    The best acyclic subgraph is NP-hard to find, but a trained parser rarely proposes a cycle.
    """
    dependents: dict[int, list[int]] = {}
    kept = []
    for index in sorted(range(len(pairs)), key=lambda index: -scores[index]):
        head, dependent = pairs[index]
        if not reaches(dependents, dependent, head):
            dependents.setdefault(head, []).append(dependent)
            kept.append(index)
    return sorted(kept)


def choose_tops(probabilities: Floats, threshold: float, *, several: bool) -> list[int]:
    """The likeliest word and, where a graph may have `several` tops, all above the threshold."""
    likely = numpy.flatnonzero(probabilities > threshold).tolist() if several else []
    return likely or [int(probabilities.argmax())]
