import pickle
import random

import pytest
import spacy
from spacy.attrs import LIKE_NUM, LOWER
from spacy.lang.en import English
from spacy.lang.en.lex_attrs import _num_words, _ordinal_words

import spacy_sdp

QUICK = {"nlp": {"after_creation": {"@callbacks": "spacy_sdp.quick_lexemes.v1"}}}
PIECES = [
    *"axXZ0d5²٣.,-+/:@“é\u0301İß中 \n😀",
    "aaaaa",
    "http://",
    "www.",
    ".com",
    "th",
    "ten",
    "TWO",
]


def words():
    numbers = [*_num_words, *_ordinal_words]
    mixed = ("".join(random.Random(n).choices(PIECES, k=1 + n % 6)) for n in range(4000))
    return [*numbers, *map(str.upper, numbers), *mixed, *("Ab1" * 33 + "c" * n for n in range(3))]


@pytest.mark.parametrize("lang", ["en", "de", "zh"])
def test_every_attribute_is_as_spacy_has_it(lang):
    plain = spacy.blank(lang).vocab.lex_attr_getters
    quick = pickle.loads(pickle.dumps(spacy.blank(lang, config=QUICK).vocab)).lex_attr_getters
    assert quick.keys() == plain.keys()
    texts = words()
    for attr, getter in plain.items():
        assert list(map(quick[attr], texts)) == list(map(getter, texts))


def test_a_users_own_getter_stays(monkeypatch):
    monkeypatch.setitem(English.Defaults.lex_attr_getters, LIKE_NUM, "dozen".__eq__)
    assert spacy.blank("en", config=QUICK)("dozen")[0].like_num


def test_a_number_word_that_a_user_added_counts(monkeypatch):
    monkeypatch.setattr("spacy.lang.en.lex_attrs._num_words", [*_num_words, "dozen"])
    assert spacy.blank("en", config=QUICK)("Dozen")[0].like_num


@pytest.mark.parametrize("name", ["en_dm", "en_dialogue"])
def test_the_english_pipelines_have_them(name):
    getters = spacy_sdp.load(name).vocab.lex_attr_getters
    assert getters[LOWER] is str.lower
