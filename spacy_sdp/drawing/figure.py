"""What a drawing shows, whatever its medium: rows of words, and arrows between the words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Literal, NamedTuple

from spacy.tokens import Token

from spacy_sdp.annotations.dialogue import DialogueTree
from spacy_sdp.annotations.dialogue.turns import get_speaker, get_turns, turn_words
from spacy_sdp.annotations.glossary import GLOSSARIES
from spacy_sdp.annotations.structure import Structure
from spacy_sdp.annotations.words import sentence_words
from spacy_sdp.errors import SdpError
from spacy_sdp.query.discourse import find_edus

Status = Literal["plain", "extra", "missing"]  # the last two: only predicted, and only in the gold
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


class Place(NamedTuple):
    row: int
    word: int


class Arrow(NamedTuple):
    head: Place | None  # None marks a top or a root
    dependent: Place
    label: str
    score: float | None = None
    meaning: str | None = None
    is_discourse: bool = False
    status: Status = "plain"


class Row(NamedTuple):
    words: list[str]
    caption: str = ""
    edus: Sequence[int] = ()  # each EDU's first word


@dataclass
class Figure:
    rows: list[Row]
    arrows: list[Arrow] = field(default_factory=list)
    is_comparison: bool = False


def make_figures(
    structure: Structure, gold: Structure | None, caption: str = ""
) -> Iterator[Figure]:
    """A figure for a dialogue, or one for each sentence of a graph, which has the caption."""
    words = _words(structure)
    if gold and [word.text for word in _words(gold)] != [word.text for word in words]:
        raise SdpError("The gold has other words. To compare, parse a Doc of the gold's words.")
    is_tree = isinstance(structure, DialogueTree)
    groups = _turns(structure) if is_tree else _sentences(structure, gold)
    places = [Place(row, word) for row, (_, size) in enumerate(groups) for word in range(size)]
    starts = accumulate((size for _, size in groups), initial=0)
    edus = (
        {edu.start for edu in find_edus(structure)} if isinstance(structure, DialogueTree) else ()
    )
    rows = []
    for (name, size), start in zip(groups, starts, strict=False):
        own = words[start : start + size]
        cuts = [n for n, word in enumerate(own) if word.i in edus or (is_tree and n == 0)]
        rows.append(Row([printable(word.text) for word in own], printable(name or caption), cuts))
    arrows = _arrows(structure, places)
    if gold:
        arrows = _compare(arrows, _arrows(gold, places), is_tree=is_tree)
    if is_tree:
        yield from [Figure(rows, arrows, gold is not None)] if words else []
        return
    figures = [Figure([row], [], gold is not None) for row in rows]
    for arrow in arrows:
        head = arrow.head and Place(0, arrow.head.word)
        moved = arrow._replace(head=head, dependent=Place(0, arrow.dependent.word))
        figures[arrow.dependent.row].arrows.append(moved)
    yield from figures


def _compare(found: list[Arrow], gold: list[Arrow], *, is_tree: bool) -> list[Arrow]:
    """In a partial tree, a word without a gold head can't be wrong."""
    right, own = ({arrow[:3] for arrow in arrows} for arrows in (gold, found))
    annotated = {arrow.dependent for arrow in (gold if is_tree else found)}
    marked = [
        arrow._replace(status="extra")
        if arrow.dependent in annotated and arrow[:3] not in right
        else arrow
        for arrow in found
    ]
    return marked + [a._replace(status="missing", score=None) for a in gold if a[:3] not in own]


def printable(text: str) -> str:
    """XML refuses control characters, and a terminal obeys them."""
    return _UNPRINTABLE.sub("\ufffd", " ".join(text.split()))


def _words(structure: Structure) -> list[Token]:
    return [token for token in structure.span if not token.text.isspace()]


def _turns(tree: Structure) -> list[tuple[str, int]]:
    """Each turn's caption and number of words."""
    span, turns = tree.span, []
    for number, (turn, words) in enumerate(
        zip(get_turns(span.doc), turn_words(span.doc), strict=True)
    ):
        size = int(((words >= span.start) & (words < span.end)).sum())
        if size or (not len(words) and span.start <= turn.start < span.end):
            turns.append((f"{number} {get_speaker(turn) or ''}", size))
    return turns


def _sentences(graph: Structure, gold: Structure | None) -> list[tuple[str, int]]:
    """Sentences that an edge joins, in either graph, share a row."""
    span, words = graph.span, _words(graph)
    joined = [(edge.head.i, edge.dependent.i) for edge in graph.edges]
    if gold:
        own = {other.i: word.i for other, word in zip(_words(gold), words, strict=True)}
        joined += [(own[edge.head.i], own[edge.dependent.i]) for edge in gold.edges]
    sentences = sentence_words(span.doc, joined)
    sizes = (int(((each >= span.start) & (each < span.end)).sum()) for each in sentences)
    return [("", size) for size in sizes if size]


def _arrows(structure: Structure, places: Sequence[Place]) -> list[Arrow]:
    place_of = {word.i: place for word, place in zip(_words(structure), places, strict=True)}
    meanings = GLOSSARIES.get(structure.scheme or "", {})
    edus = find_edus(structure) if isinstance(structure, DialogueTree) else []
    edu_of = {token.i: edu.start for edu in edus for token in edu}
    name, meaning = ("root", "the main word") if edus else ("top", "the main predicate")
    arrows = [Arrow(None, place_of[root.i], name, None, meaning) for root in structure.roots]
    for head, dependent, label, score in structure.edges:
        ends = place_of[head.i], place_of[dependent.i]
        is_discourse = edu_of.get(head.i) != edu_of.get(dependent.i)
        arrows.append(Arrow(*ends, printable(label), score, meanings.get(label), is_discourse))
    return arrows
