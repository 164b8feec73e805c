"""A sentence as people also type it: in another case, without punctuation, or as a headline."""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

_ARTICLES = {"a", "an", "the"}
_MINOR_WORDS = _ARTICLES | {"and", "or", "but", "of", "to", "in", "on", "at", "for", "by", "n't"}
_MAX_HEADLINE_WORDS = 16


class Spelling(NamedTuple):
    kept: list[int]  # the words that stay
    forms: list[str]


def respell(forms: Sequence[str], is_linked: Sequence[bool], rng: Random) -> Spelling:
    """One of the other ways to type the words. A mark that has an edge always stays."""
    kept = list(range(len(forms)))
    words = [i for i in kept if is_linked[i] or any(map(str.isalnum, forms[i]))] or kept
    case = rng.choices([str.upper, str.lower, str.title, _as_in_title], [4, 3, 2, 2])[0]
    style = rng.random()
    if style < 0.25:
        kept, case = words, rng.choice([str, str.lower, str.lower, case])
    elif style < 0.6 and len(forms) <= _MAX_HEADLINE_WORDS:
        kept = [i for i in kept[: words[-1] + 1] if forms[i].lower() not in _ARTICLES] or kept
        case = rng.choice([str, case, str.title, _as_in_title])
    return Spelling(kept, _recase([forms[i] for i in kept], case))


def _recase(forms: list[str], case: Callable[[str], str]) -> list[str]:
    first, *rest = map(case, forms)
    return [first if case is str.lower else _capitalize(first), *rest]


def _as_in_title(form: str) -> str:
    return form if form in _MINOR_WORDS else _capitalize(form)


def _capitalize(form: str) -> str:
    return form[0].upper() + form[1:]
