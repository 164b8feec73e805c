from pathlib import Path

import pytest
import spacy

import spacy_sdp
from spacy_sdp.core.schemes import UD_CDDT
from tests.dialogues.helpers import assert_whole_tree, edges, texts
from tests.helpers import ROOT, run


@pytest.fixture(scope="module")
def nlp():
    return spacy_sdp.load("en_dialogue")


def parse(nlp, *lines):
    return nlp(spacy_sdp.make_dialogue(nlp, [line.split(": ", 1) for line in lines]))


def test_the_demo_finds_an_answer_that_is_not_next_to_its_question(nlp):
    lines = (ROOT / "docs" / "group-chat.txt").read_text("utf-8").splitlines()
    tree = parse(nlp, *lines)._.dialogue_tree
    assert [(pair.question_turn, pair.answer_turn) for pair in tree.qa_pairs()] == [(0, 3)]
    assert texts(tree.unanswered()) == ["is the demo still on friday"]
    threads = [[turn._.turn_number for turn in thread] for thread in tree.threads()]
    assert threads == [[0, 3, 4], [1], [2]]
    shown = run("parse", "en_dialogue", ROOT / "docs" / "group-chat.txt", "--extract", "pairs")
    assert "on my desk" in shown.stdout


@pytest.mark.parametrize(
    ("text", "edge"),
    [
        ("If it rains, we will cancel.", "cancel cond rains"),
        ("i left early because the bus was full", "left cause full"),
        ("She passed even though she never studied.", "passed cont studied"),
        ("ann: try the other cable", "try vocative ann"),
    ],
)
def test_relations_as_written_and_as_typed(nlp, text, edge):
    assert edge in edges(nlp(text))


@pytest.mark.parametrize(
    "lines",
    [
        ["a: ?"],
        ["a: Hi. Who is there? Me.", "b: ", "a: 👍"],
        ["a: run `sudo apt-get -y install foo` then see https://example.com/a?b=1 🙂", "b: ok"],
        ["a: " + "we went on and on " * 40, "b: wow"],
    ],
)
def test_any_chat_gets_one_tree_in_its_scheme(nlp, lines):
    doc = parse(nlp, *lines)
    assert_whole_tree(doc, UD_CDDT.relations)
    tree = doc._.dialogue_tree
    assert len(tree.turn_roots) == sum(map(bool, doc._.turns))
    assert all(spacy_sdp.explain(edge.label, tree.scheme) for edge in tree.edges)


@pytest.mark.parametrize(
    "word",
    [
        "http://localhost:8080/a-b?x=1",
        "https://example.com/A_(b)",
        "👍🏽",
        "AB-2024-001",
        "2024-03-05",
    ],
)
def test_links_emoji_ids_and_dates_are_one_word(nlp, word):
    assert texts(nlp.make_doc(f"see {word} now")) == ["see", word, "now"]


def test_its_components_move_to_another_pipeline(nlp):
    other = spacy.blank("en")
    for name in nlp.pipe_names:
        other.add_pipe(name, source=spacy_sdp.load("en_dialogue"))
    lines = "ann: Where is it? I need it.", "bo: in the hall"
    assert edges(parse(other, *lines)) == edges(parse(nlp, *lines))


def test_it_fits_in_20_megabytes_and_needs_no_other_model(nlp):
    folder = Path(spacy_sdp.__file__).with_name("pipelines") / "en_dialogue"
    assert sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) <= 20e6
    assert "roberta" not in nlp.config.to_str() and not nlp.vocab.vectors.size
