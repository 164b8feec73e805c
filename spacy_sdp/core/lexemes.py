"""Quicker ways to the attributes that spaCy computes for each new word. The values are the same.

Where words are new, as in a first text or in a memory zone, these are half of the tokenizer's work.
"""

from collections.abc import Callable
from functools import lru_cache, partial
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
_OF_MARKS = (
    lex_attrs.is_punct, lex_attrs.is_left_punct, lex_attrs.is_right_punct, lex_attrs.is_bracket,
    lex_attrs.is_quote, lex_attrs.is_currency, lex_attrs.like_url, lex_attrs.like_email,
)  # fmt: skip
_LONG = 100  # characters, from which all words have one shape
_known_shape = lru_cache(maxsize=4096)(lex_attrs.word_shape)


def _shape(text: str) -> str:
    return _known_shape(text[:_LONG].translate(_SAME_SHAPE))


def _of_marks(getter: Callable[[str], bool]) -> Callable[[str], bool]:
    """For an attribute that no word of only letters and digits has."""
    return lambda text: not text.isalnum() and getter(text)


def _like_english_number(names: frozenset[str], text: str) -> bool:
    return text.lower() in names if text.isalpha() else english.like_num(text)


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
    **{getter: _of_marks(getter) for getter in _OF_MARKS},
}


@registry.callbacks("spacy_sdp.quick_lexemes.v1")
def make_quick_lexemes() -> Callable[[Language], Language]:
    """For `[nlp.after_creation]`: compute new words' lexical attributes faster.

    The values are spaCy's, and a getter of your own stays.
    """
    return _quicken


def _quicken(nlp: Language) -> Language:
    getters = nlp.vocab.lex_attr_getters  # type: ignore[attr-defined]
    names = frozenset([*english._num_words, *english._ordinal_words])  # a user may have added some
    like_num = partial(_like_english_number, names)
    for slow, quick in [*_QUICKER.items(), (english.like_num, like_num)]:
        getters.update({attr: quick for attr, own in getters.items() if own is slow})
    return nlp
