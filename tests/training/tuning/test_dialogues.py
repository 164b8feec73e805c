from dataclasses import replace
from pathlib import Path

import pytest
import spacy
from spacy.cli.train import train as spacy_train

from spacy_sdp.dialogues import dialogue_to_doc, doc_to_dialogue, formats
from spacy_sdp.dialogues.links import tree_links
from spacy_sdp.dialogues.pre_transformation import rule_pipeline
from tests.dialogues.helpers import CHATS, RULES, assert_whole_tree, chat_examples, trained
from tests.dialogues.linked import MODDP
from tests.helpers import STEPS, TINY, bilstm, run, train

FAST = ["training.optimizer.learn_rate.initial_rate=0.01", f"{STEPS}=40", "tuning.dropout=0.0"]


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    nlp = rule_pipeline()
    sizes = {"edge_width": 32, "label_width": 16, "reply_width": 16, "reply_rows": 100}
    model = {"@architectures": "spacy_sdp.TreeParser.v2", "tok2vec": bilstm(), **sizes}
    nlp.add_pipe("dialogue_parser", config={"model": model | {"dropout": 0, "reply_dropout": 0}})
    train(nlp, chat_examples(nlp), 60, annotates=RULES)
    nlp.to_disk(path := tmp_path_factory.mktemp("base"))
    return path


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def parse(path, dialogue):
    nlp = spacy.load(path)
    return nlp(dialogue_to_doc(nlp, dialogue, annotated=False))


@pytest.mark.parametrize("command", ["spacy-sdp", "spacy"])
def test_a_new_relation_joins_edus_and_a_new_syntactic_label_does_not(base, command):
    names = {"qst-ans": "reply", "subj": "doer"}
    gold = [
        replace(d, arcs=[arc._replace(label=names.get(arc.label, arc.label)) for arc in d.arcs])
        for d in formats.read(CHATS)
    ]
    formats.write(gold, "gold.conllu")
    if command == "spacy":
        changes = ["--with", "fine-tune/new-labels", f"paths.base={base}", *FAST]
        run("config", "fine-tune", *changes, "-o", "tune.cfg")
        paths = dict.fromkeys(["paths.train", "paths.dev"], "gold.conllu")
        spacy_train("tune.cfg", "trained", overrides=paths)
        Path("trained/model-last").rename("out")
    else:
        assert (
            "too few dialogues" in run("train", "gold.conllu", "out", "--base", base, *FAST).stdout
        )
    relations = spacy.load("out").get_pipe("dialogue_parser").discourse_labels
    assert "reply" in relations and "doer" not in relations
    doc = parse("out", gold[0])
    assert {"reply", "doer"} <= {edge.label for edge in doc._.dialogue_tree.edges}
    assert_whole_tree(doc, relations)


def test_links_without_syntax_are_learned_and_scored(base):
    Path("gold.csv").write_text(MODDP, encoding="utf-8")
    Path("dev.csv").write_text(MODDP.replace("几点", "何时"), encoding="utf-8")
    Path("raw.txt").write_text("甲：你好\n乙：谢谢\n", encoding="utf-8")
    options = ["--dev", "dev.csv", "--raw", "raw.txt", *FAST, "training.optimizer.pull=0"]
    printed = run("train", "gold.csv", "out", "--base", base, *options).stdout
    assert "Link F1" in printed and "Question-answer F1" in printed and "LAS" not in printed
    gold = next(formats.read("gold.csv"))
    assert tree_links(doc_to_dialogue(parse("out", gold)))[1:] == gold.links


def test_a_parser_that_cannot_learn_from_links_says_so():
    Path("gold.csv").write_text(MODDP, encoding="utf-8")
    trained(steps=1).to_disk("old")
    assert "TreeParser.v2" in run("train", "gold.csv", "out", "--base", "old").stderr
    assert "has no semantic_parser" in run("train", TINY, "out", "--base", "old").stderr


def test_the_bundled_pipeline_learns_from_trees():
    first, second = formats.read(CHATS)
    formats.write([first], "gold.conllu")
    formats.write([second], "dev.conllu")
    options = ["--base", "zh_dialogue", "--dev", "dev.conllu", f"{STEPS}=2"]
    assert "Inner LAS" in run("train", "gold.conllu", "out", *options).stdout
    assert_whole_tree(parse("out", second.as_text()))
