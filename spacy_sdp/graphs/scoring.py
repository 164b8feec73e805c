"""The metrics of the SemEval tasks on semantic dependency parsing."""

import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from spacy import registry
from spacy.training import Example

from spacy_sdp.core.counts import Counts, share
from spacy_sdp.graphs.alignment import Placed, Span, align
from spacy_sdp.graphs.conversion import to_sentences
from spacy_sdp.graphs.predications import find_frames, find_predications, find_verbs
from spacy_sdp.graphs.records import Sentence, Word
from spacy_sdp.graphs.view import gold_key

TOP_LABEL = "(top)"
METRICS = ("lp", "lr", "lf", "up", "ur", "uf", "lm", "um")

# The official scorer's five tags, which leave out quotes, then other treebanks' names for them.
_PUNCTUATION_TAGS = {".", ",", ":", "(", ")", "-LRB-", "-RRB-", "PU", "PUNCT"}

_Edge = tuple[Span, Span, str]  # head, dependent, label
_ROOT = (-1, -1)


@dataclass(slots=True)
class GraphScores:
    """Labelled and unlabelled precision, recall, F and exact match, as fractions."""

    labelled: Counts = field(default_factory=Counts)
    unlabelled: Counts = field(default_factory=Counts)
    per_label: dict[str, Counts] = field(default_factory=dict)
    n_sentences: int = 0
    n_labelled_matches: int = 0
    n_unlabelled_matches: int = 0
    predications: Counts = field(default_factory=Counts)  # verbs with all their core arguments
    semantic_frames: Counts = field(default_factory=Counts)  # the same, with the verb's frame
    frames: Counts = field(default_factory=Counts)  # the words that have a frame

    lp = property(lambda self: self.labelled.precision)
    lr = property(lambda self: self.labelled.recall)
    lf = property(lambda self: self.labelled.f)
    up = property(lambda self: self.unlabelled.precision)
    ur = property(lambda self: self.unlabelled.recall)
    uf = property(lambda self: self.unlabelled.f)
    lm = property(lambda self: share(self.n_labelled_matches, self.n_sentences))
    um = property(lambda self: share(self.n_unlabelled_matches, self.n_sentences))

    @property
    def has_frames(self) -> bool:
        return bool(self.frames.gold and self.frames.system)

    def to_dict(self, *, per_label: bool = False) -> dict:
        """The eight metrics; `pf`, `ff` and `frame_acc` where both sides have frames; and, if
        asked, `per_label` with `p`, `r` and `f` for each label."""
        scores = {name: getattr(self, name) for name in METRICS}
        if self.has_frames:
            scores["pf"], scores["ff"] = self.predications.f, self.semantic_frames.f
            scores["frame_acc"] = self.frames.recall
        if per_label:
            scores["per_label"] = {
                label: {"p": counts.precision, "r": counts.recall, "f": counts.f}
                for label, counts in sorted(self.per_label.items())
            }
        return scores


def score_graphs(
    gold: Iterable[Sentence],
    system: Iterable[Sentence],
    *,
    tops: bool = True,
    punctuation: bool = True,
) -> GraphScores:
    """Score the system's graphs against the gold graphs of the same text.

    Words and sentences may be split differently: an edge is correct only if both of its ends cover
    the same characters as in the gold. A top counts as one more labelled edge. Without
    `punctuation`, edges that touch what the gold tags as punctuation are left out on both sides.
    """
    scores = GraphScores()
    for gold_passage, system_passage in align(gold, system):
        ignored = set() if punctuation else _punctuation_offsets(gold_passage)
        gold_edges = _edges(gold_passage, tops, ignored)
        system_edges = _edges(system_passage, tops, ignored)
        gold_pairs = {edge[:2] for edge in gold_edges}
        system_pairs = {edge[:2] for edge in system_edges}

        scores.labelled.add(gold_edges, system_edges)
        scores.unlabelled.add(gold_pairs, system_pairs)
        gold_by_label, system_by_label = _by_label(gold_edges), _by_label(system_edges)
        for label in gold_by_label.keys() | system_by_label.keys():
            counts = scores.per_label.setdefault(label, Counts())
            counts.add(gold_by_label[label], system_by_label[label])
        _count_frames(scores, gold_passage, system_passage)
        scores.n_sentences += len(gold_passage)
        scores.n_labelled_matches += _count_matches(gold_passage, gold_edges ^ system_edges)
        scores.n_unlabelled_matches += _count_matches(gold_passage, gold_pairs ^ system_pairs)
    return scores


def _count_frames(scores: GraphScores, gold: list[Placed], system: list[Placed]) -> None:
    """As in the task, the gold's tags say which words are verbs."""
    verbs = find_verbs(gold)
    sides = [set(find_predications(passage, verbs)) for passage in (gold, system)]
    scores.semantic_frames.add(*sides)
    scores.predications.add(*({each[:2] for each in side} for side in sides))
    scores.frames.add(find_frames(gold), find_frames(system))


def _edges(passage: list[Placed], tops: bool, ignored: set[int]) -> set[_Edge]:
    """The edges of a passage, less those with a word that lies wholly at ignored offsets."""
    edges: set[_Edge] = set()
    for placed in passage:
        spans, sentence = placed.spans, placed.sentence
        edges.update((spans[arc.head], spans[arc.dependent], arc.label) for arc in sentence.arcs)
        if tops:
            edges.update((_ROOT, spans[top], TOP_LABEL) for top in sentence.tops)
    if not ignored:
        return edges
    marks = {span for p in passage for span in p.spans if ignored.issuperset(range(*span))}
    return {edge for edge in edges if marks.isdisjoint(edge[:2])}


def _by_label(edges: set[_Edge]) -> defaultdict[str, set[_Edge]]:
    groups = defaultdict(set)
    for edge in edges:
        groups[edge[2]].add(edge)
    return groups


def _count_matches(gold: list[Placed], mistakes: Iterable[tuple]) -> int:
    """The number of gold sentences that no missing or extra edge touches."""
    starts = [placed.spans[0][0] for placed in gold]
    ends = (end for mistake in mistakes for end in mistake[:2] if end != _ROOT)
    return len(gold) - len({bisect_right(starts, start) for start, _ in ends})


def _punctuation_offsets(passage: list[Placed]) -> set[int]:
    return {
        offset
        for placed in passage
        for word, span in zip(placed.sentence.words, placed.spans, strict=True)
        if _is_punctuation(word)
        for offset in range(*span)
    }


def _is_punctuation(word: Word) -> bool:
    if tag := word.pos or word.tag:
        return tag in _PUNCTUATION_TAGS
    return all(unicodedata.category(c)[0] == "P" and c not in "%&#@" for c in word.form)


def score_examples(
    examples: Iterable[Example], *, graph_key: str, tops: bool = True, punctuation: bool = True
) -> dict[str, Any]:
    """Score the predicted graphs under `graph_key`, as `sdp_lf`, `sdp_per_label` and so on.

    Examples with no gold graph are left out. If that is all of them, every score is `None`.
    """
    keyed = [(example, gold_key(example.reference, graph_key)) for example in examples]
    annotated = [(example, key) for example, key in keyed if key is not None]
    scores = score_graphs(
        (s for example, key in annotated for s in to_sentences(example.reference, graph_key=key)),
        (s for eg, _ in annotated for s in to_sentences(eg.predicted, graph_key=graph_key)),
        tops=tops,
        punctuation=punctuation,
    ).to_dict(per_label=True)
    return {f"sdp_{name}": value if annotated else None for name, value in scores.items()}


@registry.scorers("spacy_sdp.graph_scorer.v1")
def make_graph_scorer(tops: bool = True, punctuation: bool = True) -> Callable:
    """Score graphs as the SemEval tasks do, with or without tops and edges at punctuation."""
    return partial(_score, tops=tops, punctuation=punctuation)


def _score(
    examples: Iterable[Example], *, graph_key: str, tops: bool, punctuation: bool, **_: Any
) -> dict[str, Any]:
    return score_examples(examples, graph_key=graph_key, tops=tops, punctuation=punctuation)
