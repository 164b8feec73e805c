"""Turns and speakers on a Doc."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy
from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import get_words_and_spaces

from spacy_sdp.core import storage
from spacy_sdp.core.words import Indices, char_range, space_mask, tokenize
from spacy_sdp.dialogues.given import GivenTurn, read_name, read_turns
from spacy_sdp.dialogues.records import Turn, join_words
from spacy_sdp.dialogues.word_segmenter import WordSegmenter

_LAYER = "turn"
DETAILS = ("time", "message_id", "reply_to")  # of a Turn, which are stored if it has them


class PlacedTurn(NamedTuple):
    tokens: range
    speaker: str | None
    details: Mapping[str, Any] = MappingProxyType({})


class _Bounds(NamedTuple):
    """Each turn's characters, and the state of the Doc for which they hold."""

    starts: list[int]
    ends: list[int]
    layers: object
    n_tokens: int


# Reading a Doc piece by piece finds its turns once.
_bounds_cache: WeakKeyDictionary[Doc, _Bounds] = WeakKeyDictionary()
# Every component asks for them. They hold while the records and the tokens' offsets do.
_placed_cache: WeakKeyDictionary[Doc, tuple[object, bytes, list[PlacedTurn]]] = WeakKeyDictionary()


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
    records, cuts = storage.read_layers(doc).get(_LAYER), doc.to_array("IDX").tobytes()
    known = _placed_cache.get(doc)
    if not (known and known[0] is records and known[1] == cuts):
        known = _placed_cache[doc] = records, cuts, _place(doc, records or [])
    return list(known[2])


def _place(doc: Doc, records: list[storage.Record]) -> list[PlacedTurn]:
    if not records:
        return [PlacedTurn(line, None) for line in _lines(doc, 0, len(doc))]
    turns: list[PlacedTurn] = []
    end = 0
    for record, tokens in zip(records, storage.token_ranges(doc, _LAYER), strict=True):
        turns += (PlacedTurn(line, None) for line in _lines(doc, end, tokens.start) if line)
        start, end = max(tokens.start, end), tokens.stop
        own = range(start, start if record.values["empty"] else end)
        details = {name: record.values[name] for name in DETAILS if name in record.values}
        turns.append(PlacedTurn(own, record.values["speaker"], details))
    return turns + [PlacedTurn(line, None) for line in _lines(doc, end, len(doc)) if line]


def turn_words(doc: Doc) -> list[Indices]:
    """The token indices of each turn's words. An empty turn has none."""
    words = numpy.flatnonzero(~space_mask(doc))
    bounds = [(turn.tokens.start, turn.tokens.stop) for turn in place_turns(doc)]
    return [words[start:end] for start, end in words.searchsorted(bounds).tolist()]


def get_turns(doc: Doc) -> list[Span]:
    return [doc[turn.tokens.start : turn.tokens.stop] for turn in place_turns(doc)]


def touched_turns(span: Span) -> dict[int, Span]:
    """The whole turns that a Span has a part of, by their numbers."""
    doc = span.doc
    if len(span) == len(doc):
        return dict(enumerate(get_turns(doc)))
    starts, ends, *_ = _bounds(doc)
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
    number = bisect_right(_bounds(doc).starts, doc[start].idx) - 1 if start < len(doc) else -1
    return None if number < 0 else number


def _bounds(doc: Doc) -> _Bounds:
    layers, known = storage.read_layers(doc) or None, _bounds_cache.get(doc)
    if not (known and known.layers is layers and known.n_tokens == len(doc)):
        turns = get_turns(doc)
        starts = [doc[turn.start].idx for turn in turns]
        ends = [max(start, char_range(turn)[1]) for start, turn in zip(starts, turns, strict=True)]
        known = _bounds_cache[doc] = _Bounds(starts, ends, layers, len(doc))
    return known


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
    docs: Iterator[Doc] = (tokenize(nlp, text) for text in texts)  # refuses one that is too long
    if isinstance(nlp.tokenizer, WordSegmenter) and all(len(t) <= nlp.max_length for t in texts):
        docs = nlp.tokenizer.pipe(texts)
    for turn in turns:
        if turn.words is None:
            doc = next(docs)
            yield [token.text for token in doc], [bool(token.whitespace_) for token in doc]
        else:
            yield get_words_and_spaces(turn.words, turn.text)


def _lines(doc: Doc, start: int, end: int) -> Iterator[range]:
    for index in range(start, end):
        text = doc[index].text
        for _ in range(text.count("\n") if text.isspace() else 0):
            yield range(min(start, index), index)
            start = index + 1
    if start < end:
        yield range(start, end)
