"""What a drawing shows, whatever its medium: rows of words, and arrows between the words."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from spacy.tokens import Span, Token

from spacy_sdp.core import SdpError, Structure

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


class Message(NamedTuple):
    """A turn, as a page lists it."""

    number: int
    speaker: str
    time: str
    text: str
    head: int | None  # the turn that it replies to
    label: str
    meaning: str
    is_unanswered: bool


@dataclass
class Figure:
    rows: list[Row]
    arrows: list[Arrow] = field(default_factory=list)
    is_comparison: bool = False
    threads: Sequence[Sequence[Message]] = ()  # of a chat, which HTML shows above the picture
    title: str = ""  # and this above those


def printable(text: str) -> str:
    """XML refuses control characters, and a terminal obeys them."""
    return _UNPRINTABLE.sub("\ufffd", " ".join(text.split()))


def shown_words(structure: Structure, gold: Structure | None = None) -> list[Token]:
    """The words of a structure, which its gold must have too."""
    words = [token for token in structure.span if not token.text.isspace()]
    if gold and [word.text for word in shown_words(gold)] != [word.text for word in words]:
        raise SdpError("The gold has other words. To compare, parse a Doc of the gold's words.")
    return words


def make_arrows(
    structure: Structure, rows: Sequence[Row], root: tuple[str, str], edus: Iterable[Span] = ()
) -> list[Arrow]:
    """An arrow for each edge, and one for each root, with that label and meaning."""
    places = [Place(n, word) for n, row in enumerate(rows) for word in range(len(row.words))]
    place_of = {word.i: place for word, place in zip(shown_words(structure), places, strict=True)}
    edu_of, meanings = {token.i: edu.start for edu in edus for token in edu}, structure.glossary
    arrows = [Arrow(None, place_of[word.i], root[0], None, root[1]) for word in structure.roots]
    for head, dependent, label, score in structure.edges:
        ends = place_of[head.i], place_of[dependent.i]
        is_discourse = edu_of.get(head.i) != edu_of.get(dependent.i)
        arrows.append(Arrow(*ends, printable(label), score, meanings.get(label), is_discourse))
    return arrows


def compare(found: list[Arrow], gold: list[Arrow], *, is_partial: bool) -> list[Arrow]:
    """Mark the differences. In partial gold, a word without a head can't be wrong."""
    right, own = ({arrow[:3] for arrow in arrows} for arrows in (gold, found))
    annotated = {arrow.dependent for arrow in (gold if is_partial else found)}
    marked = [
        a._replace(status="extra") if a.dependent in annotated and a[:3] not in right else a
        for a in found
    ]
    return marked + [a._replace(status="missing", score=None) for a in gold if a[:3] not in own]
