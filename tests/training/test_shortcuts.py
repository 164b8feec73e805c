import random

import pytest
import spacy

from spacy_sdp import load
from spacy_sdp.core.characters import keep_characters_whole
from spacy_sdp.dialogues.literals import WHOLE_TOKEN
from spacy_sdp.pipelines.stacking import split_capitals
from spacy_sdp.training.shortcuts import add_shortcuts

PIECES = [
    *"aZ5.,-/:'’\"()$€%+°…@#?😀é\u0301\u20e3<= \n",
    "\ufe0f",
    "km",
    "US$",
    ".com",
    "http://",
    "n't",
    "'s",
    "F.",
]


@pytest.mark.parametrize(("name", "whole"), [("en_dm", None), ("en_dialogue", WHOLE_TOKEN.match)])
def test_a_pipeline_has_the_shortcuts_and_they_change_no_token(name, whole):
    own, plain = load(name).tokenizer, spacy.blank("en").tokenizer
    plain.token_match = whole
    split_capitals(plain)
    keep_characters_whole(plain)
    text = " ".join("".join(random.Random(n).choices(PIECES, k=1 + n % 6)) for n in range(3000))
    assert [token.text for token in own(text)] == [token.text for token in plain(text)]
    plain.rules = {}  # which would be read again for each pattern
    add_shortcuts(plain)
    for rule in ("prefix_search", "suffix_search", "infix_finditer", "url_match"):
        assert getattr(plain, rule).__self__ == getattr(own, rule).__self__
