"""The words of a Doc, by sentence, and making them from text. Whitespace is not a word."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise
from operator import add
from typing import Any

import numpy
from numpy.typing import NDArray
from spacy.attrs import IDS, IDX, IS_SPACE, LENGTH, ORTH, SENT_START, SPACY
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc, Span, Token
from spacy.vocab import Vocab

Indices = NDArray[numpy.int64]

_COPIED = (
    "HEAD", "ENT_IOB", "ENT_TYPE", "ENT_KB_ID", "ENT_ID", "SENT_START", "DEP", "NORM", "LEMMA",
    "TAG", "POS", "MORPH",
)  # fmt: skip
_INSIDE, _BEGIN = 1, 3  # of an entity, in ENT_IOB


def columns(text: Doc | Span, *attrs: str) -> Indices:
    """For each attribute, its value on each token. A Span's cost doesn't grow with its Doc."""
    array = text.to_array([IDS[attr] for attr in attrs])  # type: ignore[union-attr]
    return array.reshape(len(text), len(attrs)).view(numpy.int64).T


def space_mask(text: Doc | Span) -> NDArray[numpy.bool_]:
    if not text.vocab.lang:  # a bare Vocab computes no lexical attributes
        return numpy.array([token.text.isspace() for token in text], dtype=bool)
    return columns(text, "IS_SPACE")[0] != 0


def char_range(text: Doc | Span | Sequence[Token]) -> tuple[int, int]:
    return (text[0].idx, (last := text[-1]).idx + len(last)) if len(text) else (0, 0)


def text_of(doc: Doc, n_tokens: int | None = None) -> str:
    """As `doc.text`, or that of its first tokens, without the cost of making Tokens."""
    return _spell(doc, *doc.to_array([ORTH, SPACY])[:n_tokens].T.tolist())


def text_and_bounds(doc: Doc) -> tuple[str, list[int], list[int]]:
    """The Doc's text, where its tokens start, and where they end."""
    orths, spaces, starts, lengths = doc.to_array([ORTH, SPACY, IDX, LENGTH]).T.tolist()
    return _spell(doc, orths, spaces), starts, list(map(add, starts, lengths))


def _spell(doc: Doc, orths: list[int], spaces: list[int]) -> str:
    strings = doc.vocab.strings
    pairs = zip(orths, spaces, strict=True)
    return "".join([strings[orth] + " " if space else strings[orth] for orth, space in pairs])


def copy_words(vocab: Vocab, tokens: Doc | Span | Sequence[Token], **attrs: Any) -> Doc:
    """A Doc with only the tokens' text and spacing."""
    spaces = [bool(token.whitespace_) for token in tokens]
    return Doc(vocab, words=[token.text for token in tokens], spaces=spaces, **attrs)


def copy_span(span: Span) -> Doc:
    """A Doc with the tokens and their attributes. `Span.as_doc` would read the whole Doc."""
    values = columns(span, *_COPIED)
    steps_to_heads, entity_marks = values[:2]
    heads = numpy.arange(len(span)) + steps_to_heads
    steps_to_heads[(heads < 0) | (heads >= len(span))] = 0
    if len(span) and entity_marks[0] == _INSIDE:
        entity_marks[0] = _BEGIN
    array: Any = values.T.view(numpy.uint64)
    return copy_words(span.vocab, span).from_array(list(_COPIED), array)


def sentence_starts(doc: Doc) -> list[int]:
    """The first word of each of `sentence_words`."""
    marks, spaces = doc.to_array([SENT_START, IS_SPACE]).view(numpy.int64).T.tolist()
    spaces = spaces if doc.vocab.lang else space_mask(doc).tolist()
    marks.append(1)
    starts, token = [], 0
    while token < len(doc):
        if spaces[token]:
            token += 1
        else:
            starts.append(token)
            token = marks.index(1, token + 1)
    return starts


def positions_of(tokens: set[int], words: Indices) -> list[int]:
    """Where EDUs or sentences start in a turn: at its first word, and at each of the tokens."""
    return [n for n, token in enumerate(words.tolist()) if n == 0 or token in tokens]


def sentence_words(text: Doc | Span, joined: Iterable[Sequence[Any]] = ()) -> list[Indices]:
    """The token indices of each sentence's words. A Doc without boundaries is one sentence.

    No sentence ends between the first two items of a `joined` row, which are token indices.
    """
    start = text.start if isinstance(text, Span) else 0
    rows = text.to_array([SENT_START, IS_SPACE])  # type: ignore[union-attr]
    marks, spaces = rows.view(numpy.int64).T.tolist() if len(rows) else ([], [])
    words = numpy.arange(start, start + len(marks))
    if any(spaces) or not text.vocab.lang:
        words = words[~space_mask(text)]
    if 1 not in marks[1:]:
        return [words] if len(words) else []
    cuts = [token for token, mark in enumerate(marks, start) if mark == 1]
    for ends in joined:
        first, last = bisect_right(cuts, ends[0]), bisect_right(cuts, ends[1])
        if first != last:
            del cuts[min(first, last) : max(first, last)]
    bounds = [0, *words.searchsorted(cuts).tolist(), len(words)]
    return [words[first:end] for first, end in pairwise(bounds) if first < end]


_LONG_RUN = re.compile(r"(?<!\S)\S{1001,}")
_PIECE_LENGTH = 100


def tokenize(nlp: Language, text: str) -> Doc:
    """As `nlp.make_doc`, but a very long run without whitespace is cut up first.

    spaCy's tokenizer rereads a run for each mark that it takes off an end.
    """
    runs = _LONG_RUN.finditer(text) if isinstance(nlp.tokenizer, Tokenizer) else []
    cuts = [cut for run in runs for cut in range(*run.span(), _PIECE_LENGTH)[1:]]
    if not cuts:
        return nlp.make_doc(text)
    pieces = [nlp.make_doc(text[start:end]) for start, end in pairwise([0, *cuts, len(text)])]
    return Doc.from_docs(pieces, ensure_whitespace=False, attrs=["NORM"])
