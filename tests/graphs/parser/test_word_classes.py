"""Frames, tags and lemmas from the parser's own encoder."""

import pickle

import pytest
import spacy
from spacy.tokens import Doc

import spacy_sdp
from spacy_sdp.graphs.parser.lemmas import learn_rules, lemmatize

VERBS = "walked:walk talked:talk jumped:jump tried:try cried:cry dried:dry went:go Met:meet"


@pytest.mark.parametrize(
    ("word", "tag", "lemma"),
    [
        ("went", "VBD", "go"),
        ("MET", "VBD", "meet"),
        ("Kicked", "VBD", "kick"),
        ("fried", "VBD", "fry"),
        ("spent", "VBD", "spent"),  # one word's exception doesn't spread
        ("ed", "VBD", "ed"),
        ("Walked", "NNP", "Walked"),
        ("i", "PRP", "I"),
    ],
)
def test_lemma_rules_generalize_by_ending(word, tag, lemma):
    counts = {(w, "VBD", lemma): 1 for w, lemma in (pair.split(":") for pair in VERBS.split())}
    counts |= {("Paris", "NNP", "Paris"): 1, ("I", "PRP", "I"): 1}
    assert lemmatize(learn_rules(counts), word, tag) == lemma


def test_en_dm_gives_frames_tags_and_lemmas(en_dm):
    doc = en_dm("The wolves weren’t eating\nberries in Oslo.")
    assert " ".join(t.tag_ for t in doc) == "DT NNS VBD RB VBG _SP NNS IN NNP ."
    assert [t.pos_ for t in doc[1:5]] == ["NOUN", "AUX", "PART", "VERB"]
    assert " ".join(t.lemma_ for t in doc) == "the wolf be not eat \n berry in Oslo ."
    frames = {token.text: frame for token, frame in doc._.semantic_graph.frames.items()}
    assert (frames["eating"], frames["Oslo"]) == ("v:e-i-i", "named:x-c")
    assert "." not in frames


def test_a_users_own_tags_and_lemmas_stay(en_dm):
    doc = Doc(en_dm.vocab, ["Dogs", "bark"], tags=["mine", ""], lemmas=["", "WOOF"])
    assert [(t.tag_, t.lemma_) for t in en_dm(doc)] == [("mine", "dog"), ("VBP", "WOOF")]


def test_a_later_tagger_gives_the_tags(en_dm):
    nlp = spacy.blank("en")
    tagger = nlp.add_pipe("tagger")
    tagger.add_label("mine")
    nlp.initialize()
    own = spacy_sdp.load("en_dm")
    own.add_pipe("tagger", source=nlp)
    assert [(t.tag_, t.lemma_) for t in own("Dogs bark")] == [("mine", "dog"), ("mine", "bark")]
    own.remove_pipe("tagger")
    assert pickle.loads(pickle.dumps(own))("Dogs bark")[0].tag_ == own("Dogs bark")[0].tag_ == "NNS"


def test_annotations_can_be_turned_off():
    nlp = spacy_sdp.load("en_dm", config={"components.semantic_parser.annotations": []})
    doc = nlp("Dogs bark.")
    assert not any(map(doc.has_annotation, ["TAG", "POS", "LEMMA"]))
    assert doc._.semantic_graph.edges and not doc._.semantic_graph.frames
    with pytest.raises(spacy_sdp.SdpError, match="annotations must be a list of any of"):
        nlp.get_pipe("semantic_parser").annotations = "tag"
