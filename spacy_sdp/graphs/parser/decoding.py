"""From scores to a graph that its formalism allows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy
from numpy.typing import NDArray

from spacy_sdp.core import Indices
from spacy_sdp.graphs.parser.batch import GraphLogits
from spacy_sdp.graphs.records import reaches
from spacy_sdp.ml.layers.losses import Floats, log_softmax, sigmoid

_MAX_REPEATED = 0.02  # of a unique label's heads, since gold has slips and odd constructions
_MIN_RIVAL = 0.05  # a less likely pair takes too little from the others to be worth labelling
_N_ROUNDS = 4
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
    """Reads segments' graphs from their logits.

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

    def edges(self, segments: Sequence[GraphLogits]) -> Iterator[list[tuple[Sequence[int], float]]]:
        """Each segment's edges, as (head word, dependent word, label) and a score."""
        owners = numpy.repeat(numpy.arange(len(segments)), [len(each.pairs) for each in segments])
        pairs = numpy.concatenate([each.pairs for each in segments])
        edges = numpy.concatenate([each.edges[0, 1:, 1:][*each.pairs.T] for each in segments])
        labels = numpy.concatenate([each.labels for each in segments])
        edges, labels = edges / self.temperature, labels / self.temperature
        if self.jointly:
            heads = owners * (1 + pairs.max(initial=0)) + pairs[:, 0]
            table = labelled_chances(edges, labels, heads, self.is_unique)
            chosen, numbers = numpy.nonzero(table > self.threshold)
            owners, pairs, chances = owners[chosen], pairs[chosen], table[chosen, numbers]
        else:
            numbers, chances = labels.argmax(axis=1), sigmoid(edges).astype(float)
        # Rounding hides the last bits, which depend on what else is in the batch.
        scores = chances.round(4).tolist()
        rows = list(zip(*pairs.T.tolist(), numbers.tolist(), strict=True))
        for start, end in pairwise(owners.searchsorted(range(len(segments) + 1)).tolist()):
            own = rows[start:end], scores[start:end]
            kept = complying_edges(*own, self.is_unique, allow_cycles=self.allow_cycles)
            yield [(rows[start + index], scores[start + index]) for index in kept]

    def tops(self, logits: GraphLogits) -> list[int]:
        chances = sigmoid(logits.edges[0][0, 1:] / self.temperature)
        return choose_tops(chances, self.threshold, several=self.several_tops)


def labelled_chances(
    edges: Floats, labels: Floats, heads: Indices, is_unique: NDArray[numpy.bool_]
) -> NDArray[numpy.float64]:
    """(pairs, labels): each labelled edge's chance, among the graphs in which a pair has at most
    one label and a head has a unique label at most once.

    edges, labels: the pairs' logits, (pairs,) and (pairs, labels).
    heads: each pair's head. Those of one head are together.

    A head's dependents and labels form a matching, whose marginals belief propagation estimates.
    """
    logits = edges[:, None].clip(max=_MAX_LOGIT) + log_softmax(labels)
    odds = weights = numpy.exp(logits, dtype=float)
    is_first = numpy.diff(heads, prepend=-1) != 0
    firsts, owners = numpy.flatnonzero(is_first), is_first.cumsum() - 1
    for _ in range(_N_ROUNDS):
        claims = odds / (1 + weights.sum(1, keepdims=True) - weights)
        rivals = numpy.add.reduceat(claims, firsts)[owners] - claims
        weights = odds / (1 + rivals * is_unique)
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
        is_leaf = dependent not in dependents and dependent != head
        if allow_cycles or is_leaf or not reaches(dependents, dependent, head):
            dependents.setdefault(head, []).append(dependent)
            filled.add((head, label))
            kept.append(index)
    return sorted(kept)


def choose_tops(probabilities: Floats, threshold: float, *, several: bool) -> list[int]:
    """The likeliest word and, where a graph may have `several` tops, all above the threshold."""
    likely = numpy.flatnonzero(probabilities > threshold).tolist() if several else []
    return likely or [int(probabilities.argmax())]
