"""What is one character to a reader but several to Unicode: emoji, and letters with accents."""

import re
from typing import Any

from spacy.lang.char_classes import ALPHA, ALPHA_UPPER, CONCAT_QUOTES, HYPHENS

ACCENT = "[\u0300-\u036f]"  # as it follows its letter in decomposed text (NFD)

_PICTURE = "[\u2190-\u2bff\U0001f000-\U0001faff]"
_MODIFIERS = "[\ufe0e\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]{0,8}+"
EMOJI = (  # of bounded length, so that a search takes linear time
    "[\U0001f1e6-\U0001f1ff]{2}|[0-9#*]\ufe0f?\u20e3|[©®‼⁉™ℹ〰〽㊗㊙]\ufe0f"  # flag, keycap, sign
    f"|(?![\u2190-\u25ff](?!\ufe0f)){_PICTURE}{_MODIFIERS}(?:\u200d{_PICTURE}{_MODIFIERS}){{0,8}}+"
)

# spaCy's rules look for a letter before these marks, and take no accent for one.
_AFTER_ACCENT = rf"(?:{HYPHENS}|[:<>=/,])(?=[{ALPHA}])|\.(?=[{ALPHA_UPPER}{CONCAT_QUOTES}])"
_RULES = {
    "prefix_search": f"^(?:{EMOJI})",
    "suffix_search": rf"(?:{EMOJI})$|(?<={ACCENT})(?<!^[A-Z].)\.$|(?<={ACCENT}[A-Z])\.$",
    "infix_finditer": f"{EMOJI}|(?<={ACCENT})(?:{_AFTER_ACCENT})",
}


def keep_characters_whole(tokenizer: Any) -> None:
    """Have an English tokenizer make one token of each emoji, and split NFD as it does NFC."""
    for name, rule in _RULES.items():
        pattern = getattr(tokenizer, name).__self__.pattern
        setattr(tokenizer, name, getattr(re.compile(f"{rule}|{pattern}"), name.partition("_")[2]))
