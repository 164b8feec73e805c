"""What the parser takes from its config and its pipeline."""

import shutil

import pytest
import spacy
import srsly
from spacy.tokens import Doc

import spacy_sdp
from tests.dialogues.helpers import assert_whole_tree, edges, trained

CHAT = "你好我想问一下如果不合适可以退货吗\n可以的但是要在七天内申请因为过期就不行了"


def signals(doc):
    return [(edu.text, edu._.signal_scores) for edu in doc._.edus]


def test_a_copy_of_a_doc_parses_like_the_doc(zh_dialogue):
    doc = zh_dialogue.make_doc(CHAT)
    doc = zh_dialogue.get_pipe("signal_detector")(spacy.blank("zh").add_pipe("edu_segmenter")(doc))
    copies = [doc.copy(), Doc(doc.vocab).from_bytes(doc.to_bytes())]
    before, parser = signals(doc), zh_dialogue.get_pipe("dialogue_parser")
    after = signals(parser(doc))
    assert len({str(scores) for _, scores in after}) > len(before)
    assert [signals(parser(copy)) for copy in copies] == [after, after]


def test_a_shared_parser_has_each_pipelines_detector_read_again():
    bundled, own = spacy_sdp.load("zh_dialogue"), spacy.blank("zh")
    expected = signals(bundled(CHAT))
    own.tokenizer = bundled.tokenizer
    own.add_pipe("edu_segmenter")
    own.add_pipe("signal_detector", config={"lexicon": {"mine": ["因为"]}})
    own.add_pipe("dialogue_parser", source=bundled)
    edus = own(CHAT)._.edus
    assert [edu._.signal == "mine" for edu in edus] == ["因为" in edu.text for edu in edus]
    assert signals(bundled(CHAT)) == expected


@pytest.mark.parametrize("labels", [["elbr"], ["attr"], ["elbr", "cond"]])
def test_other_discourse_labels_can_be_given_at_loading(labels, tmp_path):
    config = {"components.dialogue_parser.discourse_labels": labels}
    spacy_sdp.load("zh_dialogue", config=config).to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    assert set(nlp.get_pipe("dialogue_parser").discourse_labels) == {*labels, "elbr"}
    assert_whole_tree(nlp(CHAT), {*labels, "elbr"})


@pytest.mark.filterwarnings("ignore:.*single characters")
def test_labels_given_in_training_are_no_change_however_they_were_saved(tmp_path):
    nlp = trained(steps=1, discourse_labels=["cond"])
    expected = nlp.get_pipe("dialogue_parser").discourse_labels
    assert len(expected) > 2  # the links' labels were added
    nlp.to_disk(tmp_path / "new")
    path = shutil.copytree(tmp_path / "new", tmp_path / "old") / "dialogue_parser" / "cfg"
    cfg = srsly.read_json(path)
    del cfg["given_relations"], cfg["relations_in_training"], cfg["configured"]["given_relations"]
    srsly.write_json(path, cfg)
    for loaded in map(spacy.load, tmp_path.iterdir()):
        assert loaded.get_pipe("dialogue_parser").discourse_labels == expected
        assert edges(loaded(CHAT)) == edges(nlp(CHAT))
