import re

import pytest

from spacy_sdp.jobs.shards import Pipeline
from tests.helpers import ROOT, TINY, run
from tests.review.helpers import arcs, dialogue, graph, items_of, save

SAMPLE = ROOT / "docs" / "sample.txt"


@pytest.fixture(autouse=True)
def loaded(monkeypatch, tmp_path, en_dm, zh_dialogue):
    pipelines = {"en_dm": en_dm, "zh_dialogue": zh_dialogue}
    monkeypatch.setattr(Pipeline, "load", lambda self: pipelines[self.name])
    monkeypatch.chdir(tmp_path)


def texts(path):
    return [item.parse.text for item in items_of(path)]


def test_sentences_are_chosen_with_their_parses_and_marked_as_unfinished(en_dm):
    result = run("review", "en_dm", "-", "-o", "a.conllu", "-n", 3, input=SAMPLE.read_text() * 2)
    assert "3 sentences to a.conllu" in result.stderr
    found = items_of("a.conllu")
    assert len(set(texts("a.conllu"))) == 3 and not any(item.is_finished for item in found)
    edges = en_dm(found[0].parse.text)._.semantic_graph.edges
    assert arcs(found[0]) == {f"{e.head} {e.label} {e.dependent}" for e in edges}


def test_a_second_round_skips_what_is_finished(tmp_path):
    first = run("review", "en_dm", SAMPLE, "-n", 2).stdout
    gold = save(tmp_path, first.replace("reviewed = no", "reviewed = yes", 1))
    run("review", "en_dm", SAMPLE, "-n", 2, "--skip", gold, "-o", "b.conllu")
    finished, unfinished = texts(gold)
    assert texts("b.conllu")[0] == unfinished and finished not in texts("b.conllu")
    assert len(texts("b.conllu")) == 2


def test_a_long_chat_is_cut_into_even_parts(tmp_path):
    save(tmp_path, *(f"{'AB'[n % 2]}: 订单{n}到了吗\n" for n in range(7)), name="chat.txt")
    run("review", "zh_dialogue", "chat.txt", "--max-turns", 5, "-o", "a.conllu")
    parts = {item.parse.id: len(item.parse.turns) for item in items_of("a.conllu")}
    assert parts == {"chat:0-2": 3, "chat:3-6": 4}


def test_a_saved_review_is_taken_up_as_it_is(tmp_path):
    blocks = graph("a/0:root b/1:mine", "yes"), graph("c/2:ARG1 d/1:ARG1", "no")
    assert run("review", "en_dm", save(tmp_path, *blocks)).stdout == "".join(blocks)


def test_any_gold_can_be_opened_as_it_is():
    run("convert", TINY, "tiny.sdp")
    run("review", "en_dm", "tiny.sdp", "--as-is", "-o", "a.conllu")
    assert all(item.is_finished for item in items_of("a.conllu"))
    assert list(map(arcs, items_of("a.conllu"))) == list(map(arcs, items_of(TINY)))


def test_the_page_has_the_parsers_labels_and_rules_and_fetches_nothing(tmp_path):
    run("review", "en_dm", SAMPLE, "-o", "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert '["ARG4","fourth argument"]' in page and '"several_tops":false' in page
    assert '"slots":["ARG1","ARG2","ARG3","ARG4","BV"]' in page
    assert "default-src 'none'" in page and not re.search(r"\b(src|href)=|^import ", page, re.M)


def test_corrections_are_not_overwritten(tmp_path):
    path = save(tmp_path, "mine")
    result = run("review", "en_dm", SAMPLE, "-o", path)
    assert result.exit_code == 1 and "--force" in result.stderr and path.read_text() == "mine"
    assert run("review", "en_dm", SAMPLE, "-o", path, "--force").exit_code == 0


@pytest.mark.parametrize(
    ("arguments", "content", "cause"),
    [
        (["en_dm", "-o", "a.txt"], "Go.", "one of .html"),
        (["en_dm"], "\n", "nothing to review"),
        (["en_dm", "--as-is"], "Go.", "found no graphs"),
        (["zh_dialogue", "--as-is"], '[{"role": "A", "content": "好"}]', "no annotation"),
        (["en_dm"], dialogue("走/0:root", reviewed="no"), "the pipeline is for graphs"),
        (["zh_dialogue", "--graph-key", "dm"], "A: 好", "has no semantic_parser"),
        (["en_dm", "--speaker-column", "a"], "Go.", "--text-column"),
    ],
)
def test_a_mistake_is_named(arguments, content, cause):
    result = run("review", arguments[0], "-", *arguments[1:], input=content)
    assert result.exit_code == 1 and cause in result.stderr


def test_a_broken_draft_does_not_stop_the_next_round(tmp_path):
    gold = save(tmp_path, graph("a/0:root", "yes"), graph("Half/7:ARG1", "no"))
    assert run("review", "en_dm", SAMPLE, "-n", 1, "--skip", gold).exit_code == 0
