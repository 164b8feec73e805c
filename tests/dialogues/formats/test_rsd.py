"""Joining discourse dependencies with syntax, as GUM and GCDT have them."""

import json
import shutil
from collections import Counter

import pytest
import spacy

import spacy_sdp
from spacy_sdp import FormatError, SdpWarning
from spacy_sdp.core.schemes import SCHEMES
from spacy_sdp.dialogues import dialogue_to_doc, doc_to_dialogue, formats
from spacy_sdp.dialogues.formats import rsd
from spacy_sdp.dialogues.schemes import LabelCounts
from spacy_sdp.dialogues.scoring import score_dialogues
from spacy_sdp.training.corpora import rst as corpora
from spacy_sdp.training.dialogue import baselines as scores
from tests.dialogues.helpers import TALK, edges, talk, texts
from tests.helpers import run


def test_syntax_stays_inside_edus_and_relations_join_their_head_words():
    doc = dialogue_to_doc(spacy.blank("en"), talk())
    assert [(turn._.speaker, turn.text) for turn in doc._.turns] == [
        ("Ann", "Where is the key?"),
        ("Bob", "The key that I lost is here. There's a spare, if you want it."),
        ("Ann", "Great."),
    ]
    assert len(list(doc.sents)) == 4
    assert texts(doc._.edus[1:4]) == ["The key", "that I lost", "is here."]
    assert doc._.dialogue_tree.root.text == "key"
    joined = {"key topic-question Where", "key same-unit here", "'s contingency-condition want"}
    assert joined | {"'s expl There", "'s punct ,", "want punct ."} <= set(edges(doc))


def test_changes_are_counted_and_reported():
    rsd.join(TALK, counts := Counter())
    assert +counts == {
        "EDUs": 7,
        "same-unit arcs": 1,
        "words reattached": 2,
        "EDUs with several outside heads": 2,
    }
    with pytest.warns(SdpWarning, match="2 words with a head outside their EDU"):
        list(formats.read(TALK))


@pytest.mark.parametrize("name", ["talk.conllu", "talk.spacy"])
def test_sentences_survive_writing(name, tmp_path):
    formats.write([talk()], tmp_path / name)
    assert list(formats.read(tmp_path / name)) == [talk()]
    assert doc_to_dialogue(dialogue_to_doc(spacy.blank("en"), talk())) == talk()


@pytest.mark.filterwarnings("ignore:CDDT has no place")
def test_the_relations_tell_the_edus_of_a_file_that_has_none(tmp_path):
    formats.write([talk()], tmp_path / "talk.json")
    (found,) = formats.read(tmp_path / "talk.json")
    assert [turn.edus for turn in found.turns] == [turn.edus for turn in talk().turns]


def test_the_syntax_may_spell_a_word_otherwise(tmp_path):
    (tmp_path / "talk.rsd").write_text(TALK.read_text().replace("spare", "spear"))
    shutil.copy(TALK.with_suffix(".conllu"), tmp_path)
    assert rsd.join(tmp_path / "talk.rsd", Counter()) == talk()


def test_without_speakers_a_paragraph_is_a_turn(tmp_path):
    syntax = TALK.with_suffix(".conllu").read_text().replace("# speaker = Bob\n", "")
    (tmp_path / "talk.conllu").write_text(syntax.replace("# speaker = Ann", "# newpar"))
    found = rsd.join(shutil.copy(TALK, tmp_path), Counter())
    assert [(turn.speaker, turn.sentences) for turn in found.turns] == [
        (None, [0, 5, 13]),
        (None, [0]),
    ]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("that I lost", "which we lost", "line 3.*the EDU is 'which we lost'"),
        ("\t5\tcont", "\t8\tcont", "line 6.*not one of the 7 EDUs"),
        ("7\tGreat", "9\tGreat", "line 7.*expected EDU number 7"),
        ("Great .", "Great", "cover 24 of the CoNLL-U's 25 words"),
    ],
)
def test_a_mismatch_names_its_place(old, new, cause, tmp_path):
    (path := tmp_path / "talk.rsd").write_text(TALK.read_text().replace(old, new))
    with pytest.raises(FormatError, match="put talk.conllu beside it"):
        list(formats.read(path))
    shutil.copy(TALK.with_suffix(".conllu"), tmp_path)
    with pytest.raises(FormatError, match=cause):
        list(formats.read(path))


def test_the_gold_tells_the_scorer_its_discourse_labels(tmp_path):
    labels = LabelCounts([talk()]).discourse_labels
    assert len(labels) == 6 and "expl" not in labels
    chain = scores.chain_edus(talk(), labels)
    inter = score_dialogues([talk()], [chain]).inter
    assert (inter.gold, inter.attached) == (6, 2)
    formats.write([chain], tmp_path / "chain.conllu")
    result = run("evaluate", TALK, tmp_path / "chain.conllu", "--json")
    assert json.loads(result.stdout)["inter_uas"] == pytest.approx(2 / 6)


def test_a_question_that_hangs_from_its_answer_is_a_pair():
    tree = dialogue_to_doc(spacy.blank("en"), talk())._.dialogue_tree
    (pair,) = tree.qa_pairs()
    assert (pair.question.text, pair.answer_speaker) == ("Where is the key?", "Bob")
    assert tree.scheme == "gum" and "expletive" in spacy_sdp.render(tree)
    assert len(tree.to_pyg().edge_type) == 24


@pytest.mark.parametrize(("name", "n_documents"), [("gum", 30), ("gcdt", 5)])
def test_real_documents_give_whole_trees(data_dir, name, n_documents):
    found = [rsd.join(path, Counter()) for path in corpora.find(name).files(data_dir / name, "dev")]
    assert len(found) == n_documents
    assert all(len(each.arcs) == len(each.words) - 1 for each in found)
    counts = LabelCounts(found)
    assert not counts.inside.keys() & counts.between.keys()
    assert set(counts.labels if name == "gum" else counts.between) <= SCHEMES["gum"].glossary.keys()
