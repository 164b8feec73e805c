"""From scores to a graph that its formalism allows."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy
from numpy.typing import NDArray

from spacy_sdp.core import Indices
from spacy_sdp.graphs.parser.batch import GraphLogits
from spacy_sdp.graphs.records import reaches
from spacy_sdp.ml.layers.losses import Floats, log_softmax, sigmoid

_MAX_REPEATED = 0.02  # of a unique label's heads, since gold has slips and odd constructions
_MIN_RIVAL = 0.05  # a less likely pair takes too little from the others to be worth labelling
_N_ROUNDS = 8
_MAX_LOGIT = 20.0  # keeps the odds within what their sums can tell apart


class Valency:
    """Learns from gold graphs which labels a head has at most once, such as `ARG1`."""

    def __init__(self) -> None:
        self._used: Counter[str] = Counter()
        self._repeated: Counter[str] = Counter()

    def observe(self, slots: Iterable[tuple[int, str]]) -> None:
        """Count one graph, given each edge's head and label."""
        for (_, label), count in Counter(slots).items():
            self._used[label] += 1
            self._repeated[label] += count > 1

    @property
    def labels(self) -> set[str]:
        return set(self._used)

    @property
    def unique_labels(self) -> list[str]:
        used = self._used.items()
        return sorted(label for label, n in used if self._repeated[label] <= _MAX_REPEATED * n)


@dataclass(frozen=True)
class Decoder:
    """Reads one segment's graph from its logits.

    jointly: score an edge with its label, and against its rivals for a unique label.
    """

    jointly: bool
    threshold: float
    temperature: float
    is_unique: NDArray[numpy.bool_]  # by label
    allow_cycles: bool
    several_tops: bool

    @property
    def floor(self) -> float:
        """The network's probability for a pair, up to which the pair plays no part."""
        chance = min(self.threshold, _MIN_RIVAL) if self.jointly else self.threshold
        with numpy.errstate(divide="ignore"):
            return float(sigmoid(self.temperature * (numpy.log(chance) - numpy.log1p(-chance))))

    def edges(self, logits: GraphLogits) -> list[tuple[list[int], float]]:
        """Each edge's (head word, dependent word, label), and its score."""
        heads, dependents = logits.pairs.T
        edges = logits.edges[0][heads + 1, dependents + 1] / self.temperature
        if self.jointly:
            table = labelled_chances(edges, logits.labels / self.temperature, heads, self.is_unique)
            pairs, labels = numpy.nonzero(table > self.threshold)
            rows, chances = numpy.column_stack([logits.pairs[pairs], labels]), table[pairs, labels]
        else:
            rows = numpy.column_stack([logits.pairs, logits.labels.argmax(axis=1)])
            chances = sigmoid(edges).astype(float)
        # Rounding hides the last bits, which depend on what else is in the batch.
        found, scores = rows.tolist(), chances.round(4).tolist()
        kept = complying_edges(found, scores, self.is_unique, allow_cycles=self.allow_cycles)
        return [(found[index], scores[index]) for index in kept]

    def tops(self, logits: GraphLogits) -> list[int]:
        chances = sigmoid(logits.edges[0][0, 1:] / self.temperature)
        return choose_tops(chances, self.threshold, several=self.several_tops)


def labelled_chances(
    edges: Floats, labels: Floats, heads: Indices, is_unique: NDArray[numpy.bool_]
) -> NDArray[numpy.float64]:
    """(pairs, labels): each labelled edge's chance, among the graphs in which a pair has at most
    one label and a head has a unique label at most once.

    edges, labels: the pairs' logits, (pairs,) and (pairs, labels).

    A head's dependents and labels form a matching, whose marginals belief propagation estimates.
    """
    logits = edges[:, None].clip(max=_MAX_LOGIT) + log_softmax(labels)
    odds = weights = numpy.exp(logits, dtype=float)
    _, owners = numpy.unique(heads, return_inverse=True)
    for _ in range(_N_ROUNDS):
        claims = odds / (1 + weights.sum(1, keepdims=True) - weights)
        totals = numpy.zeros_like(claims)
        numpy.add.at(totals, owners, claims)
        weights = odds / (1 + (totals[owners] - claims) * is_unique)
    return weights / (1 + weights.sum(1, keepdims=True))


def complying_edges(
    edges: Sequence[Sequence[int]],
    scores: Sequence[float],
    is_unique: NDArray[numpy.bool_],
    *,
    allow_cycles: bool,
) -> list[int]:
    """The indices of the (head, dependent, label) rows to keep: best first, unless a row's pair
    has a label already, its head has that unique label, or it closes a cycle.

    The best acyclic subgraph is NP-hard to find, but a trained parser rarely proposes a cycle.
    """
    dependents: dict[int, list[int]] = {}
    filled = set()
    kept = []
    for index in sorted(range(len(edges)), key=lambda index: -scores[index]):
        head, dependent, label = edges[index]
        if dependent in dependents.get(head, ()) or (is_unique[label] and (head, label) in filled):
            continue
        if allow_cycles or not reaches(dependents, dependent, head):
            dependents.setdefault(head, []).append(dependent)
            filled.add((head, label))
            kept.append(index)
    return sorted(kept)


def choose_tops(probabilities: Floats, threshold: float, *, several: bool) -> list[int]:
    """The likeliest word and, where a graph may have `several` tops, all above the threshold."""
    likely = numpy.flatnonzero(probabilities > threshold).tolist() if several else []
    return likely or [int(probabilities.argmax())]
