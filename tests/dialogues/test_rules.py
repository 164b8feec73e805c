"""The parts of the paper's method that need no training."""

import pytest
import spacy

from spacy_sdp import FormatError, SdpError
from spacy_sdp.dialogues import Dialogue, Turn
from spacy_sdp.dialogues.detector import component as detector_component
from spacy_sdp.dialogues.pre_transformation import rule_pipeline, transform_treebank
from spacy_sdp.dialogues.transformation import Transformation, link_label
from spacy_sdp.graphs import Arc
from tests.dialogues.helpers import chat, texts

nlp = rule_pipeline()


def signals(nlp, *turns):
    return [edu._.signal for edu in nlp(chat(nlp, *turns))._.edus]


def test_the_rule_cuts_after_the_last_of_several_marks():
    assert texts(nlp("好？！谢谢，再见。\n\n，行")._.edus) == [
        "好？！",
        "谢谢，",
        "再见。",
        "，",
        "行",
    ]


def test_given_edus_and_sentences_are_kept():
    doc = chat(nlp, "一 ， 二 三", "四 五 ， 六")
    doc._.edus = [doc[0:3]]
    doc[6].is_sent_start = True
    assert texts(nlp(doc)._.edus) == ["一，二", "三", "四", "五，", "六"]


def test_the_first_signal_word_decides():
    turns = ["如果 但是", "但是 如果", "是 吗", "好 ？", "如何 说明", "为 了"]
    assert signals(nlp, *turns) == ["cond", "cont", "rstm", "qst-ans", "elbr", "enbm"]
    scores = nlp(chat(nlp, "如果 但是"))._.edus[0]._.signal_scores
    assert {name: score for name, score in scores.items() if score} == pytest.approx(
        {"cond": 0.75, "cont": 0.25}
    )


def test_ones_own_lexicon_is_saved_with_the_pipeline(tmp_path):
    own = spacy.blank("en")
    own.add_pipe("edu_segmenter")
    detector = own.add_pipe("signal_detector", config={"lexicon": {"cond": ["if"]}})
    assert signals(own, "If so , as long as") == ["cond", "elbr"]
    (tmp_path / "words.tsv").write_text("Mine\nSignal,Word,Note\ntemp,as long as,new\n")
    detector.load_lexicon(tmp_path / "words.tsv")
    own.to_disk(tmp_path / "saved")
    assert signals(spacy.load(tmp_path / "saved"), "If so , as long as") == ["elbr", "temp"]
    (tmp_path / "words.tsv").write_text("if\tcond\nbut\n")
    with pytest.raises(FormatError, match="line 2"):
        detector.load_lexicon(tmp_path / "words.tsv")


def test_a_detector_remembers_few_edus_and_shares_no_scores(monkeypatch):
    monkeypatch.setattr(detector_component, "_MAX_REMEMBERED", 3)
    nlp = spacy.blank("en")
    nlp.add_pipe("edu_segmenter")
    detector = nlp.add_pipe("signal_detector")
    ((scores,),) = detector.predict([nlp("if so")])
    scores.clear()
    assert nlp("if so")._.edus[0]._.signal == "cond"
    for number in range(9):
        assert nlp(f"but {number}")._.edus[0]._.signal == "cont"
        assert len(detector._latest[1]) <= 3


def test_signals_need_edus():
    with nlp.select_pipes(disable="edu_segmenter"), pytest.raises(SdpError, match="needs EDUs"):
        nlp("好")


def transformed(text, label="sasubj", **settings):
    """The arc between two verbs, 来 and 走, of which the first heads the second."""
    words = text.split()
    first, second = words.index("好" if "好" in words else "来"), words.index("走")
    sentence = Dialogue([Turn(None, text, words)], [Arc(first, second, label)], [first])
    (result,) = transform_treebank(nlp, [sentence], Transformation(**settings))
    ((head, dependent, label, _),) = result.arcs
    assert result.turn_roots == [head]
    return f"{words[head]} {label} {words[dependent]}"


@pytest.mark.parametrize(
    ("text", "arc"),
    [
        ("来 ， 但是 走", "来 cont 走"),
        ("来 ， 走 吗", "来 elbr 走"),
        ("来 走", "来 sasubj 走"),
        ("来 了 走", "来 elbr 走"),
        ("如果 来 ， 就 走", "走 cond 来"),
        ("说 来 ， 走", "来 attr 走"),
        ("您 好 ， 走", "走 elbr 好"),
    ],
)
def test_algorithm_1(text, arc):
    assert transformed(text) == arc


def test_the_transformations_settings():
    assert transformed("来 ， 但是 走", "obj") == "来 obj 走"
    assert transformed("来 了 走", min_span=3) == "来 sasubj 走"
    assert transformed("说 来 ， 走", reversed_signals=["attr"]) == "走 attr 来"


def test_a_link_is_labelled_by_the_earlier_turns_signal():
    question = [{"qst-ans": 0.25, "cond": 0.75}, {"elbr": 1.0}]
    assert link_label(question, same_speaker=False) == "qst-ans"
    assert link_label(question, same_speaker=True) == "elbr"
    assert link_label([{"cond": 1.0}], same_speaker=False) == "stm-rsp"
