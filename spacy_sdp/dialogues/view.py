"""The dialogue tree on a Doc: storing it, and the views that users read.

A turn's record holds the arcs that end in it. An arc from another turn names that turn's record by
its checksum and its distance, so it counts only while that text stands there.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, Token

from spacy_sdp.core import Indices, SdpError, storage
from spacy_sdp.core.edge import Edge, cycles, to_arc, to_index
from spacy_sdp.core.storage import name_scheme, named_scheme
from spacy_sdp.core.words import char_range
from spacy_sdp.dialogues.discourse import Discourse
from spacy_sdp.dialogues.figure import make_figures
from spacy_sdp.dialogues.turns import turn_places, turn_words
from spacy_sdp.drawing.media import draw

_LAYER = "tree"
_Found = tuple[list[Edge], list[Token]]  # a tree's edges, and its turns' roots
_Heads = dict[storage.Key, dict[int, int]]  # each word's head in its turn, for the records seen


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
    roots = set(map(to_index, turn_roots))
    turns = turn_words(doc)
    if confidences and len(confidences) != len(turns):
        raise SdpError(f"The Doc has {len(turns)} turns, but got {len(confidences)} confidences.")
    words = (word for turn in turns for word in turn.tolist())
    if outside := {*heads, *heads.values(), *roots}.difference(words):
        raise SdpError(
            f"A tree joins words, but token {min(outside)} is whitespace or outside the Doc, "
            f"which has {len(doc)} tokens."
        )
    write_tree(doc, turns, arcs, roots, confidences, scheme)


def write_tree(
    doc: Doc,
    turns: Sequence[Indices],
    arcs: Iterable[tuple[int, int, str, float]],
    turn_roots: Iterable[int],
    confidences: Sequence[Confidence | None] | None,
    scheme: str | None,
) -> None:
    """As `set_tree`, for arcs that are known to be a tree over the Doc's `turn_words`."""
    turn_of, place_of = [0] * len(doc), [0] * len(doc)
    for turn, words in enumerate(turns):
        for place, word in enumerate(words.tolist()):
            turn_of[word], place_of[word] = turn, place
    places, named = turn_places(doc, turns), name_scheme(scheme)
    records: list[dict[str, Any]] = [
        {"edges": [], "links": [], "roots": [], "confidence": list(each) if each else None, **named}
        for each in confidences or [None] * len(turns)
    ]
    roots = set(turn_roots)
    for head, dependent, label, score in arcs:
        turn = turn_of[dependent]
        row: tuple = place_of[head], place_of[dependent], label, score  # spares the collector
        if turn_of[head] == turn:
            records[turn]["edges"].append(row)
            roots.discard(dependent)
        else:
            source = places[turn_of[head]]
            row += source.origin - places[turn].origin, source.checksum
            records[turn]["links"].append(row)
            roots.add(dependent)
    for root in sorted(roots):
        records[turn_of[root]]["roots"].append(place_of[root])
    storage.write_at(doc, _LAYER, ((place, records[turn]) for turn, place in places.items()))


def get_tree(text: Doc | Span) -> DialogueTree | None:
    """The Doc's tree, if it has one. A Span's has the edges inside it."""
    if not has_tree(text.doc):
        return None
    records = storage.read_records(text.doc, _LAYER, *char_range(text))
    edges, roots = _read_whole_turns(text, records) or _read_parts(text, records)
    edges.sort(key=attrgetter("dependent.i"))
    return DialogueTree(edges, roots, text, named_scheme(records))


def _read_whole_turns(text: Doc | Span, records: list[storage.Record]) -> _Found | None:
    """The usual case, which is quick: the text has all of each turn, and no words are merged."""
    tokens = {token.idx: token for token in text}
    turns: dict[tuple[int, str], list[Token]] = {}
    for record in records:
        origin, values = record.origin, record.values
        words = [tokens[at] for start in values["starts"] if (at := origin + start) in tokens]
        if not record.is_whole or len(words) < len(record.present):
            return None
        turns[origin, storage.checksum(values["text"])] = words
    edges, roots, new = [], [], tuple.__new__
    for record, words in zip(records, turns.values(), strict=True):
        values = record.values
        rows = values["edges"]  # `new` takes half the time of Edge()
        edges += [new(Edge, (words[h], words[d], label, score)) for h, d, label, score in rows]
        for head, dependent, label, score, distance, checksum in values["links"]:
            source = turns.get((record.origin + distance, checksum), ())
            if head < len(source):
                edges.append(Edge(source[head], words[dependent], label, score))
        roots += [words[root] for root in values["roots"]]
    return edges, roots


def _read_parts(text: Doc | Span, records: list[storage.Record]) -> _Found:
    doc, (start, end) = text.doc, char_range(text)
    edges: list[Edge] = []
    roots: list[Token] = []
    for record in records:
        words = _leading_words(doc, record, start, end)
        own = list(_edges(doc, record, words))
        is_root = {edge.dependent.i: _crosses_turns(record, edge) for edge in own}
        roots += (
            t for word, t in words.items() if is_root.get(t.i, word in record.values["roots"])
        )
        edges += (edge for edge in own if start <= edge.head.idx < end)
    return edges, roots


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


def tree_labels(doc: Doc) -> set[str]:
    """The labels that are stored, which is quicker to tell than the tree's."""
    records = storage.read_layers(doc).get(_LAYER, [])
    return {row[2] for each in records for kind in ("edges", "links") for row in each.values[kind]}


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


def _crosses_turns(record: storage.Record, edge: Edge) -> bool:
    """A merged token is in the first of the turns that it has words of."""
    start, end = record.start_char, record.end_char
    if start <= edge.head.idx < end and start <= edge.dependent.idx < end:
        return False
    return _records_of(edge.head)[0].key != _records_of(edge.dependent)[0].key


def _records_of(token: Token) -> list[storage.Record]:
    return storage.read_records(token.doc, _LAYER, token.idx, token.idx + len(token))


def _words_within(record: storage.Record, start: int, end: int) -> range:
    first, last = (bisect_left(record.present, at, key=record.offset) for at in (start, end))
    return record.present[first:last]


def _leading_words(doc: Doc, record: storage.Record, start: int, end: int) -> dict[int, Token]:
    """The token of each word in a range of characters. In a merged token, only the word that is
    nearest the root has it, and that may be another turn's."""
    words = _words_within(record, start, end)
    tokens = {word: storage.token_at(doc, record.offset(word)) for word in words}
    sizes = Counter(token.i for token in tokens.values())
    outermost = (tokens[word] for word in {*words[:1], *words[-1:]})
    shared = {token.i for token in outermost if len(_records_of(token)) > 1}
    if not (merged := shared.union(i for i, size in sizes.items() if size > 1)):
        return tokens
    heads: _Heads = {}
    leaders = {_leader(doc[i], heads) for i in merged}
    return {w: t for w, t in tokens.items() if t.i not in merged or record.offset(w) in leaders}


def _leader(token: Token, heads: _Heads) -> int:
    """Where a merged token's word that is nearest the root starts. The last wins a tie."""
    start, end = token.idx, token.idx + len(token)
    words = [(r, word) for r in _records_of(token) for word in _words_within(r, start, end)]
    climbs = {r.offset(word): _climb(r, word, heads) for r, word in reversed(words)}
    if len({(record.key, top) for record, top, _ in climbs.values()}) == 1:
        return min(climbs, key=lambda offset: climbs[offset][2])
    return min(climbs, key=lambda offset: _depth(token.doc, *climbs[offset], heads))


def _climb(record: storage.Record, word: int, heads: _Heads) -> tuple[storage.Record, int, int]:
    """A word's highest ancestor in its turn, and the number of steps to it."""
    if record.key not in heads:
        heads[record.key] = {dependent: head for head, dependent, *_ in record.values["edges"]}
    own, n_steps = heads[record.key], 0
    while word in own:
        word, n_steps = own[word], n_steps + 1
    return record, word, n_steps


def _depth(doc: Doc, record: storage.Record, top: int, n_steps: int, heads: _Heads) -> int:
    """Go on with a climb through other turns, and count all its steps."""
    seen = set()  # turns that were joined from different parses may link in a circle
    while (record.key, top) not in seen:
        seen.add((record.key, top))
        link = next((row for row in record.values["links"] if row[1] == top), None)
        if link and (source := _linked_record(doc, record, *link[4:])):
            record, top, more = _climb(source, link[0], heads)
            n_steps += more + 1
    return n_steps
