"""Another language and scheme: labels from the data, sentences as units, and links either way."""

import pytest
import spacy

import spacy_sdp
from spacy_sdp.dialogues import dialogue_to_doc, doc_to_dialogue, formats
from spacy_sdp.dialogues.detector.lexicon import CHINESE, GUM
from tests.dialogues.helpers import add_parser, assert_whole_tree, chat_examples, edges, talk
from tests.helpers import train

LINKS = {"link_window": 1, "link_reach": 8, "link_ahead": 2}


def english_rules(**settings):
    nlp = spacy.blank("en")
    nlp.add_pipe("edu_segmenter")
    nlp.add_pipe("signal_detector", config=settings)
    return nlp


@pytest.fixture(scope="module")
def nlp(tmp_path_factory):
    folder = tmp_path_factory.mktemp("english")
    formats.write([talk()] * 2, folder / "talk.conllu")
    nlp = english_rules()
    nlp.add_pipe("sentencizer", first=True)
    add_parser(nlp, model=LINKS, unit="sentence")
    train(nlp, chat_examples(nlp, folder / "talk.conllu"), 80)
    nlp.to_disk(folder / "saved")
    return spacy.load(folder / "saved")


def test_english_has_its_own_signals():
    text = "As long as it's dry, we walk, because it's near. Is it?"
    signals = [edu._.signal for edu in english_rules()(text)._.edus]
    assert signals == ["cond", "elbr", "cause", "qst-ans"]
    doc = english_rules(lexicon="gum")(text)
    assert [edu._.signal for edu in doc._.edus] == [
        *("contingency-condition", "elaboration-additional", "causal-cause", "topic-question")
    ]
    assert all(spacy_sdp.explain(signal, "gum") for signal in GUM)
    own = english_rules(lexicon={"why": ["weil"]}, default_signal="more")("Gut, weil nah")
    assert [edu._.signal for edu in own._.edus] == ["more", "why"]


def test_another_language_is_told_to_set_its_lexicon():
    nlp = spacy.blank("de")
    nlp.add_pipe("edu_segmenter")
    detector = nlp.add_pipe("signal_detector")
    with pytest.warns(spacy_sdp.SdpWarning, match="no signal words for the language 'de'"):
        nlp("weil es regnet")
    detector.lexicon = {"cause": ["weil"]}
    assert nlp("weil es regnet")._.edus[0]._.signal == "cause"


def test_a_saved_lexicon_is_not_replaced_by_the_languages(tmp_path):
    nlp = english_rules()
    nlp.get_pipe("signal_detector").lexicon = CHINESE
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path).get_pipe("signal_detector").lexicon == CHINESE


def test_the_parser_learns_links_forward_and_far_back(nlp):
    gold = dialogue_to_doc(nlp, talk())
    doc = nlp(dialogue_to_doc(nlp, talk().as_text()))
    assert edges(doc) == edges(gold)
    assert [turn.edus for turn in doc_to_dialogue(doc).turns] == [[0], [0, 2, 5, 8, 13], [0]]
    parser = nlp.get_pipe("dialogue_parser")
    assert len(parser.discourse_labels) == 6 and not {"expl", "elbr"} & {*parser.discourse_labels}


@pytest.mark.parametrize("links", ["learned", "rule"])
@pytest.mark.parametrize(
    "turns", [["?"], ["Hi.", "", "Yes. No, maybe. Well"], ["Great. Where is it?"] * 450]
)
def test_any_dialogue_gets_one_tree(nlp, turns, links, monkeypatch):
    parser = nlp.get_pipe("dialogue_parser")
    monkeypatch.setattr(parser, "links", links)
    docs = [spacy_sdp.make_dialogue(nlp, [("A", turn) for turn in turns[:n]]) for n in (None, 2)]
    for doc in nlp.pipe(docs):
        assert_whole_tree(doc, parser.discourse_labels)


def test_a_long_sentence_is_named_in_the_warning(nlp, monkeypatch):
    monkeypatch.setattr(nlp.get_pipe("dialogue_parser"), "max_length", 4)
    with pytest.warns(spacy_sdp.SdpWarning, match="sentence of more than 4 words"):
        doc = nlp("We walk as long as it is dry. Fine.")
    assert len(doc._.dialogue_tree.edges) == len(doc) - 1


def test_given_edus_are_kept_across_sentences(nlp):
    doc = nlp.make_doc("Great. There's a spare, if you want it. Where is the key?")
    doc._.edus = [doc[0:4], doc[4:12], doc[12:]]
    doc = nlp(doc)
    assert [edu.start for edu in doc._.edus] == [0, 4, 12]
    assert_whole_tree(doc, nlp.get_pipe("dialogue_parser").discourse_labels)


def test_the_rule_names_only_links_between_turns_as_replies(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    settings = {"links": "rule", "reply_labels": ["qst-ans", "reply"]}
    nlp = spacy.load(tmp_path, config={"components": {"dialogue_parser": settings}})
    labels = [edge.label for edge in nlp("Where? Here!\nGreat")._.dialogue_tree.edges]
    assert labels.count("qst-ans") + labels.count("reply") == 1
