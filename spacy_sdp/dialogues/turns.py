"""Turns and speakers on a Doc."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy
from spacy.attrs import IDX
from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import get_words_and_spaces

from spacy_sdp.core import storage
from spacy_sdp.core.words import Indices, char_range, columns, space_mask, tokenize
from spacy_sdp.dialogues.given import GivenTurn, read_name, read_turns
from spacy_sdp.dialogues.records import Turn, join_words
from spacy_sdp.dialogues.word_segmenter import WordSegmenter

_LAYER = "turn"
DETAILS = ("time", "message_id", "reply_to")  # of a Turn, which are stored if it has them


class PlacedTurn(NamedTuple):
    tokens: range
    speaker: str | None
    details: Mapping[str, Any] = MappingProxyType({})


class Layout(NamedTuple):
    """A Doc's turns, and the records and the tokens for which they hold."""

    records: object
    offsets: bytes
    n_tokens: int
    turns: list[PlacedTurn]
    words: list[Indices]
    starts: list[int]  # each turn's characters
    ends: list[int]
    places: dict[int, storage.Place]  # filled when they are first needed


# Every component and every Span's view asks for the turns, which are found once.
_layouts: WeakKeyDictionary[Doc, Layout] = WeakKeyDictionary()


def make_dialogue(nlp: Language, turns: Iterable[GivenTurn], *, id: str | int | None = None) -> Doc:
    """A Doc of turns, with a line break between them, to call `nlp` on.

    A turn is `(speaker, content)`, or a dict with `text` and perhaps `speaker`, `time`, `id` and
    `reply_to`. The content is raw text, or a list of words to keep. An unknown speaker is `None`.
    """
    has_spaces = nlp.vocab.writing_system.get("has_letters", True)
    records = read_turns(turns, " ".join if has_spaces else join_words)
    return join_turns(nlp, records, read_name(id, "dialogue's id"))


def join_turns(nlp: Language, turns: Sequence[Turn], id: str | None) -> Doc:
    words: list[str] = []
    spaces: list[bool] = []
    starts: list[bool | int | None] = []
    records = []
    tokenized = zip(turns, _tokenize(nlp, turns), strict=True)
    for number, (turn, (forms, gaps)) in enumerate(tokenized, start=1):
        # An empty turn is stored on the line break after it.
        tokens = range(len(words), len(words) + max(len(forms), 1))
        values = {"speaker": turn.speaker, "empty": not forms, "dialogue": id}
        records.append(
            (tokens, values | {d: getattr(turn, d) for d in DETAILS if getattr(turn, d)})
        )
        has_break = number < len(turns) or not forms
        words += [*forms, *["\n"] * has_break]
        spaces += [*gaps, *[False] * has_break]
        starts += [*_sentence_starts(forms, turn.sentences), *[None] * has_break]
    starts[:1] = [True] * bool(words)
    if len(words) > 1 and all(start is None for start in starts[1:]):
        starts[-1] = False  # so that `doc.sents` works with one turn too
    doc = Doc(nlp.vocab, words=words, spaces=spaces, sent_starts=starts)
    storage.write_layer(doc, _LAYER, records)
    return doc


def _sentence_starts(forms: list[str], sentences: list[int] | None) -> list[bool | None]:
    """A turn starts a sentence. Where its others aren't known, a component may set them."""
    starts: list[bool | None] = [None] * len(forms)
    if sentences:
        later, words = set(sentences[1:]), (n for n, form in enumerate(forms) if not form.isspace())
        for number, token in enumerate(words):
            starts[token] = number in later
    return [True, *starts[1:]] if forms else []


def place_turns(doc: Doc) -> list[PlacedTurn]:
    """The stored turns. In text that they don't cover, each line is a turn."""
    return list(read_layout(doc).turns)


def turn_words(doc: Doc) -> list[Indices]:
    """The token indices of each turn's words. An empty turn has none."""
    return list(read_layout(doc).words)


def turn_places(doc: Doc, turns: Sequence[Indices]) -> Mapping[int, storage.Place]:
    """The text of each turn that has words, by the turn's number. `turns` are `turn_words`."""
    places = read_layout(doc, only_chars=True).places
    if not places:
        own = {number: words.tolist() for number, words in enumerate(turns) if len(words)}
        found = dict(zip(own, storage.find_places(doc, own.values()), strict=True))
        places.update(found)  # all at once, since another thread may be reading
    return places


def write_turns(
    doc: Doc, turns: Sequence[Indices], layer: str, values: Mapping[int, dict[str, Any]]
) -> None:
    """Replace a layer with records for some of the turns that have words, by their numbers."""
    places = turn_places(doc, turns)
    storage.write_at(doc, layer, [(places[turn], own) for turn, own in values.items()])


def read_layout(doc: Doc, *, only_chars: bool = False) -> Layout:
    """Turns keep their characters where tokens change, so a Span needn't compare all of those."""
    records, known = storage.read_layers(doc).get(_LAYER), _layouts.get(doc)
    is_known = known and known.records is records and known.n_tokens == len(doc)
    if known and is_known and (only_chars or known.offsets == doc.to_array(IDX).tobytes()):
        return known
    is_space = space_mask(doc)
    spaces, words = numpy.flatnonzero(is_space), numpy.flatnonzero(~is_space)
    breaks = [token for token in spaces.tolist() for _ in range(doc[token].text.count("\n"))]
    turns = _place(doc, records or [], breaks)
    bounds = numpy.array([(t.tokens.start, t.tokens.stop) for t in turns], int).reshape(-1, 2)
    offsets, lengths = columns(doc, "IDX", "LENGTH")
    starts = offsets.take(bounds[:, 0], mode="clip")
    ends = numpy.where(bounds[:, 0] < bounds[:, 1], (offsets + lengths)[bounds[:, 1] - 1], starts)
    own = [words[start:end] for start, end in words.searchsorted(bounds).tolist()]
    _layouts[doc] = layout = Layout(
        records, offsets.tobytes(), len(doc), turns, own, starts.tolist(), ends.tolist(), {}
    )
    return layout


def _place(doc: Doc, records: list[storage.Record], breaks: list[int]) -> list[PlacedTurn]:
    if not records:
        return [PlacedTurn(line, None) for line in _lines(breaks, 0, len(doc))]
    turns: list[PlacedTurn] = []
    end = 0
    for record, tokens in zip(records, storage.token_ranges(doc, _LAYER), strict=True):
        turns += (PlacedTurn(line, None) for line in _lines(breaks, end, tokens.start) if line)
        start = max(tokens.start, end)
        end = start if record.values["empty"] else tokens.stop
        details = {name: record.values[name] for name in DETAILS if name in record.values}
        turns.append(PlacedTurn(range(start, end), record.values["speaker"], details))
    return turns + [PlacedTurn(line, None) for line in _lines(breaks, end, len(doc)) if line]


def get_turns(doc: Doc) -> list[Span]:
    return [doc[turn.tokens.start : turn.tokens.stop] for turn in place_turns(doc)]


def touched_turns(span: Span) -> dict[int, Span]:
    """The whole turns that a Span has a part of, by their numbers."""
    doc = span.doc
    if len(span) == len(doc):
        return dict(enumerate(get_turns(doc)))
    layout = read_layout(doc, only_chars=True)
    starts, ends = layout.starts, layout.ends
    start, end = char_range(span)
    turns = {}
    first = min(bisect_right(ends, start), bisect_left(starts, start))  # the second, if it's empty
    for number in range(first, bisect_left(starts, end)):
        head = storage.token_at(doc, starts[number]).i
        is_empty = starts[number] == ends[number]
        turns[number] = doc[
            head : head if is_empty else storage.token_at(doc, ends[number] - 1).i + 1
        ]
    return turns


def get_turn_number(text: Span | Token) -> int | None:
    """The place in `doc._.turns` of the turn in which this starts."""
    doc, start = text.doc, text.i if isinstance(text, Token) else text.start
    starts = read_layout(doc, only_chars=True).starts
    number = bisect_right(starts, doc[start].idx) - 1 if start < len(doc) else -1
    return None if number < 0 else number


def get_speaker(text: Span | Token) -> str | None:
    """Who says this, if that is known and is one person."""
    return get_detail("speaker", text)


def get_detail(name: str, text: Span | Token) -> str | None:
    """A value of the turns that this lies in, if they agree."""
    doc = text.doc
    start, end = (text.i, text.i + 1) if isinstance(text, Token) else (text.start, text.end)
    if start >= len(doc):
        return None
    last = doc[max(start, end - 1)]
    records = storage.read_records(doc, _LAYER, doc[start].idx, last.idx + len(last))
    values = {record.values.get(name) for record in records}
    return values.pop() if len(values) == 1 else None


def get_dialogue_id(doc: Doc) -> str | None:
    records = storage.read_layers(doc).get(_LAYER, [])
    return records[0].values["dialogue"] if records else None


def has_turns(doc: Doc) -> bool:
    return _LAYER in storage.read_layers(doc)


def _tokenize(nlp: Language, turns: Sequence[Turn]) -> Iterator[tuple[list[str], list[bool]]]:
    texts = [turn.text for turn in turns if turn.words is None]
    if isinstance(nlp.tokenizer, WordSegmenter) and all(len(t) <= nlp.max_length for t in texts):
        split = nlp.tokenizer.split(texts)
    else:
        docs = (tokenize(nlp, text) for text in texts)  # refuses one that is too long
        split = (([t.text for t in doc], [bool(t.whitespace_) for t in doc]) for doc in docs)
    for turn in turns:
        yield next(split) if turn.words is None else get_words_and_spaces(turn.words, turn.text)


def _lines(breaks: list[int], start: int, end: int) -> Iterator[range]:
    """`breaks` has a whitespace token once for each line break in it."""
    for index in breaks[bisect_left(breaks, start) : bisect_left(breaks, end)]:
        yield range(min(start, index), index)
        start = index + 1
    if start < end:
        yield range(start, end)
