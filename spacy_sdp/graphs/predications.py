"""The complete predications and semantic frames of SemEval-2015 Task 18."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from spacy_sdp.graphs.alignment import Placed, Span

# All of DM's labels are core. So are PSD's that end in -arg, and those of PAS's content words.
_PSD_ADJUNCT = r"(?!BV$)[A-Z]+(\.member)?|DIR\d"
_PAS_ADJUNCT = r"(?!(adj|coord|prep|verb)_)[a-z]+_(ARG\d|MOD)"
_ADJUNCT = re.compile(f"{_PSD_ADJUNCT}|{_PAS_ADJUNCT}")


class Predication(NamedTuple):
    verb: Span
    arguments: frozenset[tuple[Span, str]]
    frame: str | None


def find_verbs(passage: list[Placed]) -> set[Span]:
    return {
        span
        for placed in passage
        for word, span in zip(placed.sentence.words, placed.spans, strict=True)
        if (word.tag or word.pos or "").startswith("V")
    }


def find_frames(passage: list[Placed]) -> set[tuple[Span, str]]:
    return {
        (span, word.frame)
        for placed in passage
        for word, span in zip(placed.sentence.words, placed.spans, strict=True)
        if word.frame
    }


def find_predications(passage: list[Placed], verbs: set[Span]) -> Iterator[Predication]:
    """Each verb that heads an edge, with all its core arguments."""
    for placed in passage:
        spans, sentence = placed.spans, placed.sentence
        arguments: dict[int, set[tuple[Span, str]]] = {}
        for arc in (arc for arc in sentence.arcs if spans[arc.head] in verbs):
            own = arguments.setdefault(arc.head, set())
            if not _ADJUNCT.fullmatch(arc.label):
                own.add((spans[arc.dependent], arc.label))
        for head, own in arguments.items():
            yield Predication(spans[head], frozenset(own), sentence.words[head].frame)
