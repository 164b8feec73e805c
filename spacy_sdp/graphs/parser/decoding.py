"""From scores to a graph that its formalism allows."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any

import numpy
from numpy.typing import NDArray

from spacy_sdp.core import Indices
from spacy_sdp.graphs.parser.candidates import Candidates
from spacy_sdp.graphs.records import reaches
from spacy_sdp.ml.layers.losses import Floats, sigmoid

_MAX_REPEATED = 0.02  # of a unique label's heads, since gold has slips and odd constructions
_MIN_RIVAL = 0.05  # a less likely pair takes too little from the others to be worth labelling
_N_ROUNDS = 4
_N_PEELS = 3
_MIN_SIFTED = 40  # fewer edges are quicker to check one by one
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
        return _sharpened(chance, self.temperature)

    def edges(self, found: Candidates) -> tuple[Indices, NDArray[numpy.float64]]:
        """The edges, as ordered rows of (head word, dependent word, label), and their scores."""
        pairs, edges, labels = found.pairs, found.edges / self.temperature, found.labels
        if self.jointly:
            table = labelled_chances(edges, labels / self.temperature, pairs[:, 0], self.is_unique)
            chosen, numbers = divmod((table > self.threshold).ravel().nonzero()[0], table.shape[1])
            pairs, chances = pairs[chosen], table[chosen, numbers]
        else:
            numbers, chances = labels.argmax(axis=1), sigmoid(edges).astype(float)
        # Rounding hides the last bits, which depend on what else is in the batch.
        rows, scores = numpy.concatenate([pairs, numbers[:, None]], axis=1), chances.round(4)
        is_kept = ~_may_clash(rows, self.is_unique)
        if len(doubtful := (~is_kept).nonzero()[0]):
            own = rows[doubtful].tolist(), scores[doubtful].tolist()
            kept = complying_edges(*own, self.is_unique, allow_cycles=self.allow_cycles)
            is_kept[doubtful[kept]] = True
        return rows[is_kept], scores[is_kept]

    def tops(self, found: Candidates) -> list[int]:
        chances = sigmoid(found.tops / self.temperature)
        return [
            start + top
            for start, end in pairwise(accumulate(found.lengths, initial=0))
            for top in choose_tops(chances[start:end], self.threshold, several=self.several_tops)
        ]


@lru_cache
def _sharpened(chance: float, temperature: float) -> float:
    with numpy.errstate(divide="ignore"):
        return float(sigmoid(temperature * (numpy.log(chance) - numpy.log1p(-chance))))


def _may_clash(edges: Indices, is_unique: NDArray[numpy.bool_]) -> NDArray[numpy.bool_]:
    """Marks at least the ordered edges that share a pair or a unique label, or are on a cycle."""
    if len(edges) < _MIN_SIFTED:
        return numpy.ones(len(edges), bool)
    heads, dependents, labels = edges.T
    n_words = 1 + edges[:, :2].max(initial=0)
    slots = heads * len(is_unique) + labels
    may_clash = (numpy.bincount(slots)[slots] > 1) & is_unique[labels]
    is_repeat = (edges[1:, :2] == edges[:-1, :2]).all(axis=1)
    may_clash[1:] |= is_repeat
    may_clash[:-1] |= is_repeat
    inner = numpy.arange(len(edges))
    for _ in range(_N_PEELS):  # an edge on a cycle has another before it, and one after
        starts, ends = heads[inner], dependents[inner]
        n_in, n_out = (numpy.bincount(each, minlength=n_words) for each in (ends, starts))
        inner = inner[n_in[starts] * n_out[ends] > 0]
    may_clash[inner] = True
    return may_clash


def labelled_chances(
    edges: Floats, labels: Floats, heads: Indices, is_unique: NDArray[numpy.bool_]
) -> NDArray[numpy.float64]:
    """(pairs, labels): each labelled edge's chance, among the graphs in which a pair has at most
    one label and a head has a unique label at most once.

    edges, labels: the pairs' logits, (pairs,) and (pairs, labels).
    heads: each pair's head.

    A head's dependents and labels form a matching, whose marginals belief propagation estimates.
    """
    shares = labels.T.copy()  # NumPy is quicker along the longer axis
    weights = numpy.exp(shares - shares.max(axis=0), dtype=float)
    weights *= numpy.exp(numpy.minimum(edges, _MAX_LOGIT), dtype=float) / weights.sum(axis=0)
    (contested,) = (numpy.bincount(heads)[heads] > 1).nonzero()
    own = weights.take(contested, axis=1)
    own[is_unique] = _among_rivals(own[is_unique], 1 + own[~is_unique].sum(0), heads[contested])
    weights[:, contested] = own
    weights /= 1 + weights.sum(axis=0)
    return weights.T


def _among_rivals(odds: Any, rest: Any, heads: Indices) -> Any:
    """The odds of (unique labels, pairs), once other pairs have claimed their heads' labels.

    rest: each pair's weight for having another label, or none.
    """
    slots = heads + (1 + heads.max(initial=0)) * numpy.arange(len(odds))[:, None]
    weights = odds
    for _ in range(_N_ROUNDS):
        claims = rest + weights.sum(axis=0) - weights
        numpy.divide(odds, claims, out=claims)
        weights = (1.0 + numpy.bincount(slots.ravel(), claims.ravel())).take(slots)
        weights -= claims
        numpy.divide(odds, weights, out=weights)
    return weights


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
