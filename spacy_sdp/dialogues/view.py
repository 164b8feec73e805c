"""The dialogue tree on a Doc: storing it, and the views that users read.

A turn's record holds the arcs that end in it. An arc from another turn names that turn's record by
its checksum and its distance, so it counts only while that text stands there.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, Token

from spacy_sdp.core import SdpError, storage
from spacy_sdp.core.edge import Edge, cycles, to_arc, to_index
from spacy_sdp.core.storage import name_scheme, named_scheme
from spacy_sdp.core.words import char_range
from spacy_sdp.dialogues.discourse import Discourse
from spacy_sdp.dialogues.figure import make_figures
from spacy_sdp.dialogues.turns import turn_words
from spacy_sdp.drawing.media import draw

_LAYER = "tree"


class Confidence(NamedTuple):
    """The mean probability of a turn's arcs, and of their labels (Jiang et al., 2023, eq. 5)."""

    arcs: float
    labels: float


@dataclass(frozen=True)
class DialogueTree(Discourse):
    """The tree over a Doc or a Span, with edges ordered by dependent.

    `turn_roots` are the words with no head in their own turn.
    """

    edges: list[Edge]
    turn_roots: list[Token]
    text: Doc | Span | None = field(default=None, repr=False, compare=False)
    named_scheme: str | None = field(default=None, repr=False, compare=False)

    @property
    def root(self) -> Token | None:
        """The word with no head. In a partial tree, the first turn's root that has none."""
        dependents = {edge.dependent.i for edge in self.edges}
        tops = self.turn_roots or (edge.head for edge in self.edges)
        return next((top for top in tops if top.i not in dependents), None)

    @property
    def roots(self) -> list[Token]:
        return [] if (root := self.root) is None else [root]

    def _repr_html_(self) -> str | None:
        return None if self.text is None else "".join(draw(make_figures(self)))


def set_tree(
    doc: Doc,
    edges: Iterable[tuple[Any, ...]],
    turn_roots: Iterable[int | Token] = (),
    *,
    confidences: Sequence[Confidence | None] | None = None,
    scheme: str | None = None,
) -> None:
    """Store a tree over the Doc's turns, in place of any other. Words left out are not annotated.

    Edges and `scheme` are as in `set_graph`. An edge between turns always ends at a turn's root.
    """
    arcs = [to_arc(edge) for edge in edges]
    heads = {arc.dependent: arc.head for arc in arcs}
    if len(heads) < len(arcs) or any(cycles(heads)):
        raise SdpError("A dialogue tree has no cycle, and no word with two heads.")
    turns = [words.tolist() for words in turn_words(doc)]
    places = {i: (turn, word) for turn, each in enumerate(turns) for word, i in enumerate(each)}
    roots = set(map(to_index, turn_roots))
    if outside := {*heads, *heads.values(), *roots} - places.keys():
        raise SdpError(
            f"A tree joins words, but token {min(outside)} is whitespace or outside the Doc, "
            f"which has {len(doc)} tokens."
        )
    text = doc.text
    ranges = [char_range(doc[words[0] : words[-1] + 1] if words else []) for words in turns]
    checksums = [storage.checksum(text[start:end]) for start, end in ranges]
    records: list[dict[str, Any]] = [
        {"edges": [], "links": [], "roots": [], "confidence": list(each) if each else None}
        | name_scheme(scheme)
        for each in confidences or [None] * len(turns)
    ]
    for arc in arcs:
        (head_turn, head), (turn, dependent) = places[arc.head], places[arc.dependent]
        row = [head, dependent, arc.label, arc.score]
        if head_turn == turn:
            records[turn]["edges"].append(row)
            roots.discard(arc.dependent)
        else:
            distance = ranges[head_turn][0] - ranges[turn][0]
            records[turn]["links"].append([*row, distance, checksums[head_turn]])
            roots.add(arc.dependent)
    for turn, word in sorted(places[root] for root in roots):
        records[turn]["roots"].append(word)
    storage.write_layer(doc, _LAYER, (pair for pair in zip(turns, records, strict=True) if pair[0]))


def get_tree(text: Doc | Span) -> DialogueTree | None:
    """The Doc's tree, if it has one. A Span's has the edges inside it."""
    doc = text.doc
    if not has_tree(doc):
        return None
    start, end = char_range(text)
    edges: list[Edge] = []
    roots: list[Token] = []
    for record in (records := storage.read_records(doc, _LAYER, start, end)):
        words = _leading_words(doc, record, start, end)
        roots += (token for word, token in words.items() if word in record.values["roots"])
        edges += (edge for edge in _edges(doc, record, words) if start <= edge.head.idx < end)
    edges.sort(key=lambda edge: edge.dependent.i)
    return DialogueTree(edges, roots, text, named_scheme(records))


def get_edge(token: Token) -> Edge | None:
    """The word's incoming edge."""
    doc, start, end = token.doc, token.idx, token.idx + len(token)
    for record in storage.read_records(doc, _LAYER, start, end):
        if edge := next(_edges(doc, record, _leading_words(doc, record, start, end)), None):
            return edge
    return None


def get_confidence(turn: Span) -> Confidence | None:
    records = storage.read_records(turn.doc, _LAYER, *char_range(turn))
    values = records[0].values["confidence"] if len(records) == 1 else None
    return Confidence(*values) if values else None


def has_tree(doc: Doc) -> bool:
    return _LAYER in storage.read_layers(doc)


def without_tree(doc: Doc) -> Doc:
    storage.write_layer(doc, _LAYER, [])
    return doc


def _edges(doc: Doc, record: storage.Record, dependents: dict[int, Token]) -> Iterator[Edge]:
    rows = [
        row for kind in ("edges", "links") for row in record.values[kind] if row[1] in dependents
    ]
    for head, dependent, label, score, *link in rows:
        source = _linked_record(doc, record, *link) if link else record
        if source and head in source.present:
            head_token = storage.token_at(doc, source.offset(head))
            if head_token.i != dependents[dependent].i:
                yield Edge(head_token, dependents[dependent], label, score)


def _linked_record(
    doc: Doc, record: storage.Record, distance: int, checksum: str
) -> storage.Record | None:
    return storage.find_record(doc, _LAYER, checksum, record.origin + distance)


def _leading_words(doc: Doc, record: storage.Record, start: int, end: int) -> dict[int, Token]:
    """The token of each word in a range of characters. In a merged token, only the word that is
    nearest the root has it."""
    first, last = (bisect_left(record.present, at, key=record.offset) for at in (start, end))
    tokens = {w: storage.token_at(doc, record.offset(w)) for w in record.present[first:last]}
    if len({token.i for token in tokens.values()}) == len(tokens):
        return tokens
    heads = {dependent: head for head, dependent, *_ in record.values["edges"]}

    def depth(word: int) -> int:
        n_steps = 0
        while word in heads:
            word, n_steps = heads[word], n_steps + 1
        return n_steps

    leaders = {tokens[word].i: word for word in sorted(tokens, key=depth, reverse=True)}
    return {word: tokens[word] for word in sorted(leaders.values())}
