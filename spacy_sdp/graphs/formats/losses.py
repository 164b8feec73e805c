"""Counting what a format has no place for, so that nothing is lost silently."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from spacy_sdp.core.errors import warn_of_losses
from spacy_sdp.graphs.records import Sentence

_COUNTERS: dict[str, Callable[[Sentence], int]] = {
    "sentence ids": lambda s: s.id is not None,
    "comments": lambda s: len(s.metadata),
    "edge scores": lambda s: sum(arc.score != 1 for arc in s.arcs),
    "frames": lambda s: sum(word.frame is not None for word in s.words),
    # A universal tag stands in for a missing fine-grained one, and is then kept.
    "universal tags": lambda s: sum(bool(w.tag and w.pos and w.tag != w.pos) for w in s.words),
    "morphology": lambda s: sum(word.morph is not None for word in s.words),
    "syntactic heads": lambda s: sum(word.head is not None for word in s.words),
    "MISC values": lambda s: sum(word.misc is not None for word in s.words),
    "spacing": lambda s: sum(not word.space_after for word in s.words[:-1]),
}


def count_losses(
    sentences: Iterable[Sentence], format_name: str, *, keeps: Iterable[str] | None = None
) -> Iterator[Sentence]:
    """Pass on the sentences that have words, then warn once of all that the format drops.

    `keeps` names the optional things that the format holds; by default it holds them all.
    """
    lost = [] if keeps is None else [kind for kind in _COUNTERS if kind not in keeps]
    counts: Counter[str] = Counter()
    for sentence in sentences:
        if sentence.words:
            counts.update({kind: _COUNTERS[kind](sentence) for kind in lost})
            yield sentence
        else:
            counts["empty sentences"] += 1
    warn_of_losses(f"{format_name} has no place for", counts)
