"""Semantic graphs on a Doc: storing them, and the views that users read."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from spacy.tokens import Doc, Span, Token

from spacy_sdp.core import SdpError, storage
from spacy_sdp.core.edge import Arc, Edge, to_arc, to_index
from spacy_sdp.core.storage import name_scheme, named_scheme
from spacy_sdp.core.words import char_range, sentence_words
from spacy_sdp.drawing.media import draw
from spacy_sdp.graphs.facts.fact import Fact
from spacy_sdp.graphs.facts.numbering import Numbered, number_graph, number_records
from spacy_sdp.graphs.facts.reading import find_facts
from spacy_sdp.graphs.facts.triples import Triple, find_triples, require_dm
from spacy_sdp.graphs.figure import make_figures
from spacy_sdp.graphs.records import DEFAULT_KEY
from spacy_sdp.graphs.schemes import graph_scheme
from spacy_sdp.query.walking import Walkable

_LAYER = storage.GRAPH_LAYER
_RECORDS = "_records"  # what a stored graph holds in place of its edges, tops and frames
_WORDS = "_words"  # and once it has read one of them

_Words = list[tuple[dict[str, Any], dict[int, Token]]]  # each record's values and tokens


@dataclass(frozen=True)
class SemanticGraph(Walkable):
    """The graph over a Doc or a Span, with edges ordered by head and then by dependent."""

    edges: list[Edge]
    tops: list[Token]
    frames: dict[Token, str] = field(repr=False)
    key: str = field(compare=False)
    text: Doc | Span | None = field(default=None, repr=False, compare=False)
    named_scheme: str | None = field(default=None, repr=False, compare=False)

    @property
    def roots(self) -> list[Token]:
        return self.tops

    @property
    def scheme(self) -> str | None:
        """The name of the label scheme, if it is a known one."""
        if self.named_scheme is not None:
            return self.named_scheme or None
        scheme = graph_scheme(self.key, (edge.label for edge in self.edges))
        return scheme.name if scheme else None

    def triples(self, *, scheme: str | None = None) -> list[Triple]:
        """Each predicate of a DM graph, with its subject and object.

        scheme: "dm", for a DM graph that names no scheme and has a key of its own.
        """
        return find_triples(numbered_dm(self, scheme, "Triples"))

    def facts(self, *, minimal: bool = False, scheme: str | None = None) -> list[Fact]:
        """What a DM graph says, in the order of the text.

        minimal: give short triples, with one statement each and no further arguments.
        scheme: as for `triples`.
        """
        return find_facts(numbered_dm(self, scheme), minimal=minimal)

    def _repr_html_(self) -> str | None:
        return None if self.text is None else "".join(draw(make_figures(self)))

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            """A stored graph makes its Edges when they are first read. Facts don't need them."""
            own = vars(self)
            if name not in _READERS or _RECORDS not in own:
                return object.__getattribute__(self, name)  # which raises the usual error
            if _WORDS not in own:
                own[_WORDS] = _find_words(self.text, own[_RECORDS])
            return own.setdefault(name, _READERS[name](own[_WORDS]))


def numbered_dm(graph: SemanticGraph, scheme: str | None = None, what: str = "Facts") -> Numbered:
    """The graph in word numbers, if it is one that `what` can be read from."""
    own = vars(graph)
    is_unread = _RECORDS in own and _WORDS not in own
    found = number_records(own["text"], own[_RECORDS]) if is_unread else None
    found = found or number_graph(graph, graph.frames)
    require_dm(graph.key, {arc.label for arc in found.arcs}, scheme or graph.named_scheme, what)
    return found


def set_graph(
    doc: Doc,
    edges: Iterable[tuple[Any, ...]],
    tops: Iterable[int | Token] = (),
    *,
    key: str = DEFAULT_KEY,
    frames: Mapping[int, str] | None = None,
    scheme: str | None = None,
) -> None:
    """Store a graph over the whole Doc, in place of any other under `key`.

    An edge is `(head, dependent, label)` or `(head, dependent, label, score)`. Edge ends and tops
    are Tokens or their indices. `scheme` names the labels' scheme, such as `dm`.
    """
    named = {to_index(word): frame for word, frame in (frames or {}).items()}
    store_graph(doc, list(map(to_arc, edges)), map(to_index, tops), key, named, scheme)


def store_graph(
    doc: Doc,
    arcs: list[Arc],
    tops: Iterable[int],
    key: str,
    frames: Mapping[int, str],
    scheme: str | None,
) -> None:
    """As `set_graph`, for plain values."""
    sentences = [words.tolist() for words in sentence_words(doc, joined=arcs)]
    named, tops = name_scheme(scheme), list(tops)
    ends = {*map(itemgetter(0), arcs), *map(itemgetter(1), arcs), *tops, *frames}
    if strays := ends.difference(chain.from_iterable(sentences)):
        raise SdpError(
            f"A graph joins words, but token {min(strays)} is whitespace or outside the Doc, "
            f"which has {len(doc)} tokens."
        )
    # Rows are plain tuples, which unlike lists and Arcs give the garbage collector no work.
    if [*map(len, sentences)] == [len(doc)]:
        records = [{"edges": [*map(tuple, arcs)], "tops": tops, "frames": [*frames.items()]}]
    else:
        records = _by_sentence(sentences, arcs, tops, frames)
    storage.write_layer(doc, _LAYER + key, zip(sentences, map(named.__or__, records), strict=True))


def _by_sentence(
    sentences: list[list[int]], arcs: list[Arc], tops: list[int], frames: Mapping[int, str]
) -> list[dict[str, Any]]:
    """Each one's part of a graph, with its words numbered from 0."""
    records: list[dict[str, Any]] = [{"edges": [], "tops": [], "frames": []} for _ in sentences]
    places = {
        token: (record, word)
        for record, words in zip(records, sentences, strict=True)
        for word, token in enumerate(words)
    }
    for head, dependent, label, score in arcs:
        record, word = places[dependent]
        record["edges"].append((places[head][1], word, label, score))
    for top in tops:
        record, word = places[top]
        record["tops"].append(word)
    for token, frame in frames.items():
        record, word = places[token]
        record["frames"].append((word, frame))
    return records


def get_graph(text: Doc | Span, key: str | None = None) -> SemanticGraph | None:
    """The graph under `key`, or the Doc's main graph. A Span's has the edges inside it."""
    doc = text.doc
    if key is not None and key not in graph_keys(doc):
        return None
    if (key := main_key(doc) if key is None else key) is None:
        return None
    if text is doc:
        records = storage.read_layers(doc)[_LAYER + key]
    else:
        records = storage.read_records(doc, _LAYER + key, *char_range(text))
    graph = object.__new__(SemanticGraph)
    vars(graph).update({_RECORDS: records}, key=key, text=text, named_scheme=named_scheme(records))
    return graph


def _find_words(text: Doc | Span, records: list[storage.Record]) -> _Words:
    doc, (start, end) = text.doc, char_range(text)
    return [(each.values, storage.find_tokens(doc, each, start, end)) for each in records]


def _read_tops(found: _Words) -> list[Token]:
    return sorted({tokens[w] for values, tokens in found for w in values["tops"] if w in tokens})


def _read_frames(found: _Words) -> dict[Token, str]:
    return {own[w]: name for values, own in found for w, name in values["frames"] if w in own}


_READERS: dict[str, Callable[[_Words], Any]] = {
    "edges": lambda found: _edges((values["edges"], tokens) for values, tokens in found),
    "tops": _read_tops,
    "frames": _read_frames,
}


def edges_at(token: Token) -> list[Edge]:
    """The edges of the main graph that start or end at a token."""
    doc = token.doc
    key = main_key(doc)
    if key is None:
        return []
    start, end = token.idx, token.idx + len(token)
    found = []
    for record in storage.read_records(doc, _LAYER + key, start, end):
        own = {word for word in record.present if start <= record.offset(word) < end}
        rows = [row for row in record.values["edges"] if row[0] in own or row[1] in own]
        ends = {word for row in rows for word in row[:2] if word in record.present}
        found.append((rows, {w: storage.token_at(doc, record.offset(w)) for w in ends}))
    return _edges(found)


def graph_keys(doc: Doc) -> list[str]:
    """The keys of the graphs on a Doc."""
    layers = storage.read_layers(doc)
    return sorted(layer.removeprefix(_LAYER) for layer in layers if layer.startswith(_LAYER))


def main_key(doc: Doc) -> str | None:
    """The key of the Doc's only graph or, among several, the default key."""
    keys = graph_keys(doc)
    if len(keys) <= 1:
        return keys[0] if keys else None
    if DEFAULT_KEY not in keys:
        raise SdpError(
            f"This Doc has several semantic graphs: {', '.join(keys)}. "
            f"Choose one, as in doc._.semantic_graphs[{keys[0]!r}]."
        )
    return DEFAULT_KEY


def gold_key(doc: Doc, graph_key: str) -> str | None:
    """The key of the graph that is gold for a parser: its own, or else the default one.

    A parser with the default key takes a Doc's only graph, whatever its key.
    """
    keys = graph_keys(doc)
    if graph_key == DEFAULT_KEY and len(keys) == 1:
        return keys[0]
    return next((key for key in (graph_key, DEFAULT_KEY) if key in keys), None)


def annotated_tokens(doc: Doc, key: str) -> list[range]:
    """The tokens of each sentence that the graph covers, with or without edges."""
    return storage.token_ranges(doc, _LAYER + key)


def without_graphs(doc: Doc) -> Doc:
    """Drop every graph from the Doc, in place."""
    for key in graph_keys(storage.prune(doc)):
        storage.write_layer(doc, _LAYER + key, [])
    return doc


def _edges(records: Iterable[tuple[Iterable[Any], dict[int, Token]]]) -> list[Edge]:
    """The sorted edges between the given words, from each record's rows and its words' tokens.

    Those inside a merged token go, and of those that a merge has made equal, the likeliest stays.
    """
    best: dict[tuple[int, int, str], Edge] = {}
    new = tuple.__new__  # which takes half the time of Edge()
    for rows, tokens in records:
        for first, second, label, score in rows:
            if first in tokens and second in tokens:
                head, dependent = tokens[first], tokens[second]
                key = head.i, dependent.i, label
                is_new = key not in best or score > best[key].score
                if is_new and (first == second or key[0] != key[1]):
                    best[key] = new(Edge, (head, dependent, label, score))
    return [best[key] for key in sorted(best)]


def semantic_graphs(text: Doc | Span) -> dict[str, SemanticGraph]:
    return {key: graph for key in graph_keys(text.doc) if (graph := get_graph(text, key))}


def semantic_heads(token: Token) -> list[Edge]:
    return [edge for edge in edges_at(token) if edge.dependent.i == token.i]


def semantic_dependents(token: Token) -> list[Edge]:
    return [edge for edge in edges_at(token) if edge.head.i == token.i]
