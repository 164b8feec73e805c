"""Emoji of several parts, and decomposed accents."""

from unicodedata import normalize

import pytest
import spacy

import spacy_sdp
from spacy_sdp.core.characters import keep_characters_whole

SCOTLAND = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
EMOJI = ["👨‍👩‍👧‍👦", "👩🏽‍💻", "🤷‍♀️", "🏳️‍🌈", "👍🏽", "🫶🏽", "🇫🇷", "❤️", "©️", "1️⃣", SCOTLAND]
ACCENTED = "René-Lévesque met É. Zola and Zoë/Chloé—at José's café.Then Hồ left the CAFÉS. Olé."


@pytest.fixture(scope="module", params=["blank", "en_dm", "en_dialogue"])
def tokenizer(request):
    if request.param == "blank":
        keep_characters_whole(blank := spacy.blank("en").tokenizer)
        return blank
    is_shared = request.param == "en_dm"
    return (request.getfixturevalue if is_shared else spacy_sdp.load)(request.param).tokenizer


def words(doc):
    return [normalize("NFC", token.text) for token in doc]


def test_an_emoji_is_one_token_whatever_it_touches(tokenizer):
    for x in EMOJI:
        for parts in (
            [x],
            [x, x],
            ["so", x],
            [x, "so"],
            ["so", x, x, "go"],
            ["(", x, ")"],
            [x, "."],
        ):
            assert words(tokenizer("".join(parts))) == parts


def test_decomposed_text_is_split_as_composed_text_is(tokenizer):
    assert words(tokenizer(normalize("NFD", ACCENTED))) == words(tokenizer(ACCENTED))


def test_decomposed_text_gets_the_same_parse(en_dm):
    composed, decomposed = (en_dm(normalize(form, ACCENTED)) for form in ("NFC", "NFD"))
    assert decomposed.text == normalize("NFD", ACCENTED)
    assert (
        decomposed.to_array(["TAG", "POS"]).tolist() == composed.to_array(["TAG", "POS"]).tolist()
    )
    first, second = (
        [(edge.head.i, edge.dependent.i, edge.label) for edge in doc._.semantic_graph.edges]
        for doc in (composed, decomposed)
    )
    assert first == second != []


def test_a_decomposed_word_in_chinese_is_one_word(zh_dialogue):
    assert {"São", "café"} <= set(words(zh_dialogue.make_doc(normalize("NFD", "在São喝café吗"))))
