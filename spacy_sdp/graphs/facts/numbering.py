"""A graph in word numbers, which are quicker to read than Tokens. Whitespace is no word."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from spacy_sdp.core import Arc
from spacy_sdp.core.storage import Record
from spacy_sdp.query.walking import Walkable


class Numbered(NamedTuple):
    tokens: list[Token]
    texts: list[str]
    arcs: list[Arc]  # by head, and then by dependent
    tops: list[int]
    frames: list[str]


def number_graph(graph: Walkable, frames: Mapping[Token, str]) -> Numbered:
    if not graph.edges:
        return Numbered([], [], [], [], [])
    found = _only_words(graph.edges[0].head.doc if graph.text is None else graph.text)
    numbers = {token.i: word for word, token in enumerate(found.tokens)}
    found.arcs.extend(Arc(numbers[h.i], numbers[d.i], label, s) for h, d, label, s in graph.edges)
    found.tops.extend(numbers[top.i] for top in graph.roots)
    for token, frame in frames.items():
        found.frames[numbers[token.i]] = frame
    return found


def number_records(text: Doc | Span, records: Iterable[Record]) -> Numbered | None:
    """Straight from what is stored. None unless the text has each of the words as a token."""
    found, new = _only_words(text), tuple.__new__  # which takes half the time of Arc()
    arcs, frames = found.arcs, found.frames
    offsets = [token.idx for token in found.tokens]
    for record in records:
        origin, values = record.origin, record.values
        first, starts = bisect_left(offsets, origin), [origin + at for at in values["starts"]]
        if not record.is_whole or offsets[first : first + len(starts)] != starts:
            return None
        rows = sorted(values["edges"])  # so that of two like edges, the likelier is kept
        last_h = last_d = -1
        for h, d, label, score in rows:
            if d == last_d and h == last_h and arcs[-1].label == label:
                arcs.pop()
            last_h, last_d = h, d
            arcs.append(new(Arc, (first + h, first + d, label, score)))
        found.tops.extend([first + word for word in sorted(set(values["tops"]))])
        for word, frame in values["frames"]:
            frames[first + word] = frame
    return found


def _only_words(text: Doc | Span) -> Numbered:
    tokens = list(text)
    texts = [token.orth_ for token in tokens]
    if any(map(str.isspace, texts)):
        tokens = [token for token, own in zip(tokens, texts, strict=True) if not own.isspace()]
        texts = [own for own in texts if not own.isspace()]
    return Numbered(tokens, texts, [], [], [""] * len(tokens))
