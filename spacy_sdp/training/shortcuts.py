"""Spares spaCy's English tokenizer the searches that can't succeed. Its tokens stay the same."""

import re
from typing import Any

# What holds wherever each of the tokenizer's patterns matches. The only affixes that start with a
# letter or a digit are currencies (US$), units after a number (5km) and keycap emoji.
_CONDITIONS = {
    "prefix_search": r"^(?![A-Za-z0-9]++(?![$\ufe0f\u20e3]))",
    "suffix_search": r"(?![A-Za-z](?<![0-9].))(?=[^0-9]|.[\ufe0f\u20e3])",
    "infix_finditer": r"(?=[^A-Za-z])",
    "url_match": r"(?=[^.]*\.)",
}


def add_shortcuts(tokenizer: Any) -> None:
    for name, condition in _CONDITIONS.items():
        method = getattr(tokenizer, name)
        pattern = method.__self__.pattern.removeprefix("(?u)")  # a flag that is on anyway
        setattr(tokenizer, name, getattr(re.compile(f"{condition}(?:{pattern})"), method.__name__))
