"""Quicker ways to the attributes that spaCy computes for each new word. The values are the same.

They are half of the tokenizer's work on a first text, and inside every memory zone.
"""

from collections.abc import Callable
from functools import lru_cache
from operator import itemgetter
from string import ascii_lowercase, ascii_uppercase, digits
from typing import Any

from spacy import registry
from spacy.lang import lex_attrs
from spacy.lang.en import lex_attrs as english
from spacy.language import Language

_SAME_SHAPE = str.maketrans(
    ascii_lowercase + ascii_uppercase + digits, "x" * 26 + "X" * 26 + "0" * 10
)
_LONG = 100  # characters, from which all words have one shape
_NUMBER_STARTS = {  # of the words that spaCy takes for English numbers
    "baz", "bil", "dec", "eig", "ele", "fif", "fir", "fiv", "for", "fou", "gaj", "hun", "mil",
    "nin", "non", "oct", "one", "qua", "qui", "sec", "sep", "sev", "sex", "six", "ten", "thi",
    "tho", "thr", "tri", "twe", "two", "zer",
}  # fmt: skip
_known_shape = lru_cache(maxsize=4096)(lex_attrs.word_shape)


def _shape(text: str) -> str:
    return _known_shape(text[:_LONG].translate(_SAME_SHAPE))


def _like_url(text: str) -> bool:
    return not text.isalpha() and lex_attrs.like_url(text)


def _like_email(text: str) -> bool:
    return "@" in text and lex_attrs.like_email(text)


def _like_english_number(text: str) -> bool:
    return (not text.isalpha() or text[:3].lower() in _NUMBER_STARTS) and english.like_num(text)


_QUICKER: dict[Any, Callable[[str], Any]] = {
    lex_attrs.lower: str.lower,
    lex_attrs.prefix: itemgetter(0),
    lex_attrs.suffix: itemgetter(slice(-3, None)),
    lex_attrs.is_alpha: str.isalpha,
    lex_attrs.is_ascii: str.isascii,
    lex_attrs.is_digit: str.isdigit,
    lex_attrs.is_lower: str.islower,
    lex_attrs.is_space: str.isspace,
    lex_attrs.is_title: str.istitle,
    lex_attrs.is_upper: str.isupper,
    lex_attrs.word_shape: _shape,
    lex_attrs.like_url: _like_url,
    lex_attrs.like_email: _like_email,
    english.like_num: _like_english_number,
}


@registry.callbacks("spacy_sdp.quick_lexemes.v1")
def make_quick_lexemes() -> Callable[[Language], Language]:
    """For `[nlp.after_creation]`: compute new words' lexical attributes faster.

    The values are spaCy's, and a getter of your own stays.
    """
    return _quicken


def _quicken(nlp: Language) -> Language:
    getters = nlp.vocab.lex_attr_getters  # type: ignore[attr-defined]
    for slow, quick in _QUICKER.items():
        getters.update({attr: quick for attr, own in getters.items() if own is slow})
    return nlp
