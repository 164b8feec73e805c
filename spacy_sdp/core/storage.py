"""How annotations are kept in `Doc.user_data`.

A layer of annotation is one record of plain values for each sentence or turn. Its key has the form
of a Token extension's, so spaCy serializes it, and shifts it when Docs are sliced or joined. Words
are character ranges, which retokenization leaves alone.

A slice also inherits the records of sentences outside it, and joining slices lays those strays
over other text. So a record holds its sentence, and counts only where the Doc's text agrees.
"""

from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary
from zlib import crc32

from spacy.tokens import Doc, Span, Token

from spacy_sdp.core.errors import SdpError
from spacy_sdp.core.schemes import require_scheme
from spacy_sdp.core.words import char_range, copy_span, text_and_bounds, text_of

FORMAT_VERSION = 1
GRAPH_LAYER = "graph/"  # followed by the graph's key
_PREFIX = "spacy_sdp:"

Key = Any  # ("._.", name, the sentence's first character, None); spaCy's stubs allow only strings


class Record(NamedTuple):
    """A stored sentence, and the run of its words that the Doc holds."""

    key: Key
    values: dict[str, Any]
    present: range

    @property
    def origin(self) -> int:
        """Where the sentence starts in the Doc's text, or would if the Doc held all of it."""
        return self.key[2]

    def offset(self, word: int) -> int:
        """Where a word of the record starts in the Doc's text."""
        return self.origin + self.values["starts"][word]

    def end_offset(self, word: int) -> int:
        return self.origin + self.values["ends"][word]

    @property
    def start_char(self) -> int:
        return self.offset(self.present[0])

    @property
    def end_char(self) -> int:
        return self.end_offset(self.present[-1])

    @property
    def is_whole(self) -> bool:
        return len(self.present) == len(self.values["starts"])


class Place(NamedTuple):
    """A sentence as a record of any layer has it."""

    origin: int
    checksum: str  # keeps a stray from taking the key of the record that it is laid over
    values: dict[str, Any]

    def words(self) -> tuple[str, ...]:
        text, bounds = self.values["text"], (self.values["starts"], self.values["ends"])
        return tuple([text[start:end] for start, end in zip(*bounds, strict=True)])


# Only a cache: it holds nothing that the Doc's own data doesn't give again.
_layers_cache: WeakKeyDictionary[Doc, dict[str, list[Record]]] = WeakKeyDictionary()


def write_layer(
    doc: Doc, layer: str, sentences: Iterable[tuple[Iterable[int], dict[str, Any]]]
) -> None:
    """Replace a layer with a record for each pair of token indices and values."""
    pairs = list(sentences)
    places = find_places(doc, [words for words, _ in pairs])
    write_at(doc, layer, zip(places, [values for _, values in pairs], strict=True))


def find_places(doc: Doc, sentences: Iterable[Iterable[int]]) -> list[Place]:
    tokens = text_and_bounds(doc)
    return [_place(*tokens, words) for words in sentences]


def _place(text: str, starts: list[int], ends: list[int], words: Iterable[int]) -> Place:
    """`starts` and `ends` are those of all the Doc's tokens."""
    own, origin = list(words), 0
    if len(own) < len(starts):
        origin = starts[own[0]]
        starts, ends = [starts[w] - origin for w in own], [ends[w] - origin for w in own]
    sentence = text[origin : origin + ends[-1]]
    values = {"version": FORMAT_VERSION, "text": sentence, "starts": starts, "ends": ends}
    return Place(origin, checksum(sentence), values)


def write_at(doc: Doc, layer: str, sentences: Iterable[tuple[Place, dict[str, Any]]]) -> None:
    """As `write_layer`, for places that have been found already."""
    name, new, end, is_in_order = f"{_PREFIX}{layer}:", [], 0, True
    for (origin, text_checksum, place), values in sentences:
        key = "._.", name + text_checksum, origin, None
        new.append(Record(key, place | values, range(len(place["starts"]))))
        is_in_order, end = is_in_order and end <= origin, origin + len(place["text"])
    # In the usual case, with no strays and no overlaps, the layers needn't be placed again.
    placed = _cached_layers(doc) if doc.user_data else {}
    n_whole = sum([record.is_whole for records in placed.values() for record in records])
    is_placed = n_whole == len(doc.user_data) or n_whole == len(_keys(doc))  # the first is quicker
    if is_placed:
        old = [record.key for record in placed.get(layer, ())]
    else:
        old = [key for key in _keys(doc) if _layer_of(key) == layer]
    _replace(doc, old, {key: values for key, values, _ in new})
    if new and is_in_order and is_placed:
        _layers_cache[doc] = placed | {layer: new}
    else:
        _layers_cache.pop(doc, None)


def checksum(text: str) -> str:
    return f"{crc32(text.encode('utf8', 'replace')):x}"


def read_layers(doc: Doc) -> dict[str, list[Record]]:
    """The records that belong to the Doc's text, by layer and in the text's order."""
    if not (layers := _cached_layers(doc)):
        layers = _layers_cache[doc] = _place_records(doc)
    return layers


def _cached_layers(doc: Doc) -> dict[str, list[Record]]:
    """Empty if the Doc's layers are yet to be placed, or its data has changed since."""
    layers, data = _layers_cache.get(doc, {}), doc.user_data
    for records in layers.values():
        if data.get(records[0].key) is not records[0].values:
            return {}
    return layers


def read_records(doc: Doc, layer: str, start_char: int, end_char: int) -> list[Record]:
    """A layer's records that overlap a range of characters."""
    records = read_layers(doc).get(layer, [])
    first = bisect_right(records, start_char, key=lambda record: record.end_char)
    return records[first : bisect_left(records, end_char, key=lambda record: record.start_char)]


def find_record(doc: Doc, layer: str, text_checksum: str, origin: int) -> Record | None:
    """The record of a certain text at a certain place, if it counts."""
    key: Key = ("._.", f"{_PREFIX}{layer}:{text_checksum}", origin, None)
    end = origin + len(doc.user_data[key]["text"]) if key in doc.user_data else origin
    return next((r for r in read_records(doc, layer, origin, end) if r.key == key), None)


def name_scheme(scheme: str | None) -> dict[str, Any]:
    """What a record of edges holds to name their scheme. An empty name is none that is known."""
    return {} if scheme is None else {"scheme": scheme and require_scheme(scheme).name}


def named_scheme(records: Iterable[Record]) -> str | None:
    """The label scheme that all the records name, if they do."""
    names = {record.values.get("scheme") for record in records}
    return names.pop() if len(names) == 1 else None


def token_at(doc: Doc, offset: int) -> Token:
    """The token that contains a character."""
    span = doc.char_span(offset, offset + 1, alignment_mode="expand")
    assert span is not None
    return span[0]


def find_tokens(doc: Doc, record: Record, start_char: int, end_char: int) -> dict[int, Token]:
    """The token of each of a record's words that starts within a range of characters."""
    starts, origin = record.values["starts"], record.origin
    if record.is_whole and start_char <= origin + starts[0] and origin + starts[-1] < end_char:
        if len(starts) == len(doc):
            run = list(doc)
        else:
            first = token_at(doc, origin + starts[0]).i
            run = list(doc[first : first + len(starts)])
        if [token.idx - origin for token in run] == starts:  # as usual, a token for each word
            return dict(enumerate(run))
    offsets = {w: at for w in record.present if start_char <= (at := origin + starts[w]) < end_char}
    if not offsets:
        return {}
    first, last = (token_at(doc, each(offsets.values())).i for each in (min, max))
    tokens = {token.idx: token for token in map(doc.__getitem__, range(first, last + 1))}
    return {w: tokens[at] if at in tokens else token_at(doc, at) for w, at in offsets.items()}


def indices_at(doc: Doc, offsets: Sequence[int]) -> list[int]:
    """The index of the token that contains each character."""
    return (doc.to_array("IDX").astype(int).searchsorted(offsets, side="right") - 1).tolist()


def token_ranges(doc: Doc, layer: str) -> list[range]:
    """The tokens that each record of a layer covers."""
    records = read_layers(doc).get(layer, [])
    firsts = indices_at(doc, [record.start_char for record in records])
    lasts = indices_at(doc, [record.end_char - 1 for record in records])
    return [range(first, last + 1) for first, last in zip(firsts, lasts, strict=True)]


def dump(doc: Doc) -> dict[str, Any]:
    """Every layer as one JSON value, without strays."""
    records = [record for layer in read_layers(doc).values() for record in layer]
    return {
        "version": FORMAT_VERSION,
        "records": [[record.key[1], record.origin, _cropped(record)] for record in records],
    }


def restore(doc: Doc, data: dict[str, Any]) -> None:
    """Replace every layer with what `dump` gave."""
    _check_version(data)
    records = {("._.", name, origin, None): values for name, origin, values in data["records"]}
    _replace(doc, _keys(doc), records)
    _layers_cache.pop(doc, None)


Doc.set_extension("sdp_data", getter=dump, setter=restore, force=True)


def prune(doc: Doc | Span) -> Doc:
    """Drop, in place, what a slice inherited of the text outside it.

    A Span gives a new Doc with its tokens' attributes and its graphs or dialogue, and no other user
    data. Unlike with `Span.as_doc`, the time that takes doesn't grow with the rest of the text.
    """
    if isinstance(doc, Span):
        doc = _cut_out(doc)
    restore(doc, dump(doc))
    return doc


def _cut_out(span: Span) -> Doc:
    doc, (start, end) = copy_span(span), char_range(span)
    for layer in read_layers(span.doc):
        for record in read_records(span.doc, layer, start, end):
            key: Key = (*record.key[:2], record.origin - start, None)
            doc.user_data[key] = record.values
    return doc


def _cropped(record: Record) -> dict[str, Any]:
    """A record's values, with the text that the Doc doesn't hold blanked out."""
    text = record.values["text"]
    start, end = record.start_char - record.origin, record.end_char - record.origin
    return record.values | {"text": ("\0" * start + text[start:end]).ljust(len(text), "\0")}


def _keys(doc: Doc) -> list[Key]:
    return [
        key
        for key in doc.user_data
        if isinstance(key, tuple) and len(key) == 4 and str(key[1]).startswith(_PREFIX)
    ]


def _layer_of(key: Key) -> str:
    return key[1].removeprefix(_PREFIX).rpartition(":")[0]


def _replace(doc: Doc, old: list[Key], new: dict[Key, dict[str, Any]]) -> None:
    for key in old:
        doc.user_data.pop(key, None)
    if len(old) > len(new):
        new = doc.user_data | new
        doc.user_data.clear()  # or the dictionary would hold on to the room that strays took
    doc.user_data.update(new)


def _check_version(values: dict[str, Any]) -> None:
    if values["version"] > FORMAT_VERSION:
        raise SdpError(
            f"This Doc's annotations have format version {values['version']}, and this release "
            f"of spacy-sdp reads up to {FORMAT_VERSION}. Upgrade spacy-sdp."
        )


def _place_records(doc: Doc) -> dict[str, list[Record]]:
    keys = _keys(doc)
    text = text_of(doc) if keys else ""
    candidates = defaultdict(list)
    for key in keys:
        values = doc.user_data[key]
        _check_version(values)
        overlaps = -len(values["text"]) < key[2] < len(text)
        if overlaps and (present := _longest_match(text, key[2], values)):
            candidates[_layer_of(key)].append(Record(key, values, present))
    layers = {layer: list(_without_strays(doc, found)) for layer, found in candidates.items()}
    return {layer: records for layer, records in layers.items() if records}


def _longest_match(text: str, origin: int, values: dict[str, Any]) -> range:
    """The longest run of a record's words that stand in the text where the record says."""
    sentence, starts, ends = values["text"], values["starts"], values["ends"]
    if origin >= 0 and text.startswith(sentence, origin):
        return range(len(starts))

    def stands(word: int) -> bool:
        start = starts[word]
        return origin + start >= 0 and text.startswith(sentence[start : ends[word]], origin + start)

    runs = [list(run) for found, run in groupby(range(len(starts)), stands) if found]
    return max((range(run[0], run[-1] + 1) for run in runs), key=len, default=range(0))


def _uncovered(record: Record, kept: list[Record]) -> Record | None:
    """A record's words that no other has, if they are one run."""

    def is_free(word: int) -> bool:
        place = bisect_right(kept, record.offset(word), key=lambda r: r.end_char)
        return place == len(kept) or kept[place].start_char >= record.end_offset(word)

    place = bisect_right(kept, record.start_char, key=lambda r: r.end_char)
    if place == len(kept) or kept[place].start_char >= record.end_char:
        return record
    runs = [list(run) for free, run in groupby(record.present, is_free) if free]
    return record._replace(present=range(runs[0][0], runs[0][-1] + 1)) if len(runs) == 1 else None


def _without_strays(doc: Doc, candidates: list[Record]) -> Iterator[Record]:
    """Where records overlap, the one that matches most text has the words. Keep part of a record
    only if it breaks off where a slice could have: at the edge of the Doc, a sentence or another
    record."""
    kept: list[Record] = []
    for record in sorted(candidates, key=lambda r: (r.start_char - r.end_char, not r.is_whole)):
        if rest := _uncovered(record, kept):
            insort(kept, rest, key=lambda r: r.start_char)

    def is_seam(end_char: int, next_start_char: int, token: int) -> bool:
        at_edge = token in (0, len(doc))
        return at_edge or next_start_char - end_char <= 1 or bool(doc[token].is_sent_start)

    ends = [-2, *(record.end_char for record in kept)]
    starts = [*(record.start_char for record in kept), 1 << 62]
    for place, record in enumerate(kept):
        if not record.is_whole:
            first, last = token_at(doc, record.start_char), token_at(doc, record.end_char - 1)
            opens = record.present[0] == 0 or is_seam(ends[place], starts[place], first.i)
            closes = record.present.stop == len(record.values["starts"]) or is_seam(
                ends[place + 1], starts[place + 1], last.i + 1
            )
            if not (opens and closes):
                continue
        yield record
