import random

import spacy

from spacy_sdp.core.characters import keep_characters_whole
from spacy_sdp.pipelines.stacking import split_capitals
from spacy_sdp.training.shortcuts import add_shortcuts

PIECES = [
    *"aZ5.,-/:'’\"()$€%+°…@#?😀é\u0301\u20e3<= \n",
    "km",
    "US$",
    ".com",
    "http://",
    "n't",
    "'s",
    "F.",
]


def test_en_dm_has_the_shortcuts_and_they_change_no_token(en_dm):
    plain = spacy.blank("en").tokenizer
    split_capitals(plain)
    keep_characters_whole(plain)
    text = " ".join("".join(random.Random(n).choices(PIECES, k=1 + n % 6)) for n in range(3000))
    assert [token.text for token in en_dm.make_doc(text)] == [token.text for token in plain(text)]
    plain.rules = {}  # which would be read again for each pattern
    add_shortcuts(plain)
    for name in ("prefix_search", "suffix_search", "infix_finditer", "url_match"):
        assert getattr(plain, name).__self__ == getattr(en_dm.tokenizer, name).__self__
