"""Spares spaCy's English tokenizer the searches that can't succeed. Its tokens stay the same."""

import re
from typing import Any

_CONDITIONS = {  # what holds wherever each of the tokenizer's patterns matches
    "prefix_search": r"^(?![A-Za-z]+$)",
    "suffix_search": r"(?<![A-Za-z](?=[A-Za-z]))",
    "infix_finditer": r"(?![A-Za-z])",
    "url_match": r"(?=[^.]*\.)",
}


def add_shortcuts(tokenizer: Any) -> None:
    for name, condition in _CONDITIONS.items():
        method = getattr(tokenizer, name)
        pattern = method.__self__.pattern.removeprefix("(?u)")  # a flag that is on anyway
        setattr(tokenizer, name, getattr(re.compile(f"{condition}(?:{pattern})"), method.__name__))
