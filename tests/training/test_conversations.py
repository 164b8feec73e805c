"""The recipes of the bundled dialogue pipelines, on tiny corpora."""

import json
import shutil
from itertools import islice
from random import Random

import pytest
import spacy
import srsly

import spacy_sdp
from spacy_sdp import make_dialogue
from spacy_sdp.core import Arc
from spacy_sdp.core.schemes import UD_CDDT
from spacy_sdp.dialogues import Dialogue, Turn
from spacy_sdp.ml.parser_model import get_network
from spacy_sdp.training.conversations import (
    connectives,
    english,
    pieces,
    revising,
    treebanks,
    typed,
)
from spacy_sdp.training.conversations.group_chats import interleave
from spacy_sdp.training.corpora import dialogues as corpora
from spacy_sdp.training.corpora import replies
from tests.dialogues.helpers import CHATS, TALK, assert_whole_tree, talk
from tests.dialogues.linked import ANNOTATION, CORPUS, LOG, MODDP
from tests.helpers import ROOT, run, save_bert

TREEBANK = [("如果", 2, "adv"), ("着急", 0, "root"), ("，", 2, "punc"), ("取消", 2, "sasubj")]
ACTS = [("USER", "A table, please.", "INFORM_INTENT"), ("SYSTEM", "Where?", "REQUEST")]
ACTS += [("USER", "In Oslo.", "INFORM")]


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A working folder whose `source` has a little of every corpus, and a tiny transformer."""
    rows = (f"{n}\t{w}\t_\t_\t_\t_\t{h}\t{d}\t_\t_\n" for n, (w, h, d) in enumerate(TREEBANK, 1))
    said = [
        {"speaker": s, "utterance": u, "frames": [{"actions": [{"act": a}]}]} for s, u, a in ACTS
    ]
    syntax, discourse = (TALK.with_suffix(each).read_text() for each in (".conllu", ".rsd"))
    files = {
        "cddt/train_40.json": json.dumps(srsly.read_json(CHATS) * 2),
        **dict.fromkeys(["codt/BC-Dev.conll", "codt/PB-Train-full.conll"], "".join(rows)),
        "csds/val_proc.json": CHATS.read_text("utf-8"),
        "gum/splits.md": "## test\n* GUM_court_a\n## train\n* GUM_court_a\n* GUM_fiction_a\n",
        "ud-ewt/en_ewt-ud-train.conllu": syntax,
        "sgd/train/dialogues_001.json": json.dumps([{"dialogue_id": "1", "turns": said}] * 2),
    }
    for folder, name in [
        ("gum", "GUM_court_a"),
        ("gum", "GUM_fiction_a"),
        ("gcdt/data", "train/a"),
    ]:
        trees, edus = ("dep", "rst/dependencies") if folder == "gum" else ("conllu", "rsd")
        files |= {
            f"{folder}/{trees}/{name}.conllu": syntax,
            f"{folder}/{edus}/{name}.rsd": discourse,
        }
    for name, corpus in replies.CORPORA.items():
        for pattern in corpus.upstream.patterns:
            log = ANNOTATION if "annotation" in pattern else LOG
            content = {"irc": log, "moddp": MODDP}.get(name, json.dumps([CORPUS]))
            files[f"{name}/{pattern.replace('*', 'a')}"] = content
    for path in (ROOT / "assets" / "written-chats").iterdir():
        files[f"../assets/written-chats/{path.name}"] = path.read_text("utf-8").split("\n")[0]
    for name, content in files.items():
        (tmp_path / "source" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "source" / name).write_text(content, encoding="utf-8")
    (tmp_path / "bert").mkdir()
    save_bert(tmp_path / "bert", "abc如果")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def run_step(*arguments):
    options = ["--source", "source", "--scale", "0", "--transformer", "bert"]
    result = run("workflow", "conversations", *arguments, *options)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def test_the_english_recipe_can_do_without_the_noncommercial_sources(project):
    shutil.rmtree(project / "source" / "stac")
    run_step("english", "bundled", "--noncommercial", "0")
    assert [each.id for each in english.Recipe(project, noncommercial=False).gum] == ["GUM_court_a"]
    nlp = spacy.load("bundled")
    assert "research" not in nlp.meta["description"] and "roberta" not in nlp.config.to_str()
    assert nlp.get_pipe("dialogue_parser").scheme == "ud-cddt"
    doc = nlp(make_dialogue(nlp, [("ann", "Hi. Who has it?"), ("bo", "me")]))
    assert_whole_tree(doc, UD_CDDT.relations)
    run("workflow", "conversations", "evaluate", "bundled", "scores.json")
    scores = srsly.read_json("scores.json")
    assert scores.keys() == {"msdc", "irc", "written", "gum", "gum_raw_text"}
    assert scores["irc"]["previous_turn_f"] == 0.25


def test_the_chinese_recipe_skips_the_stages_that_are_done(project):
    shutil.copytree(project / "source" / "csds", project / "assets" / "csds")
    shutil.copytree(project / "source" / "codt", project / "assets" / "codt")
    corpora.convert(project / "source", 20)
    first, again = (run_step("chinese", "bundled", "--vectors", "") for _ in range(2))
    assert "loss" in first and "loss" not in again
    doc = spacy.load("bundled")("订单到了吗\n18:00到")
    assert_whole_tree(doc)
    assert "18:00" in [token.text for token in doc]


def two_clauses(text, label="elbr"):
    """The second clause, after the `|`, hangs from the first. Each one's head is its last word."""
    first, second = (clause.split() for clause in text.split("|"))
    words, ends = first + second, (len(first) - 1, len(first + second) - 1)
    arcs = [Arc(ends[word > ends[0]], word, "dep") for word in range(ends[1]) if word != ends[0]]
    turn = Turn(None, " ".join(words), words, [0, len(first)])
    return Dialogue([turn], [*arcs, Arc(*ends, label)], [ends[0]])


@pytest.mark.parametrize(
    ("text", "head", "label"),
    [
        ("你 要是 着急 | 就 取消", "取消", "cond"),
        ("虽然 贵 | 我 买", "贵", "cont"),
        ("堵车 | 所以 迟到", "堵车", "cause"),
        ("如果 着急 。 | 取消", "。", "elbr"),
        ("着急 | 取消", "着急", "elbr"),
    ],
)
def test_a_connective_overrules_an_elaboration(text, head, label):
    (found,) = connectives.follow_connectives([two_clauses(text)], connectives.CHINESE, ["elbr"])
    (arc,) = (arc for arc in found.arcs if arc.label != "dep")
    assert (found.words[arc.head], arc.label, found.turn_roots) == (head, label, [arc.head])


def test_gum_in_a_chats_shape_has_one_root_a_turn_and_only_links_that_go_back():
    document = treebanks.by_turns(talk())
    assert len(document.turn_roots) == len(document.turns)
    assert len(document.arcs) == len(document.words) - len(document.turns)
    assert all(len(each.turn_roots) == 1 for each in pieces.sentences([document]))


def named_arcs(sentence):
    words = [word.lower().replace("'", "") for word in sentence.words]
    return {(words[arc.head], arc.label, words[arc.dependent]) for arc in sentence.arcs}


def test_a_sentence_keeps_its_arcs_without_its_punctuation_and_after_a_name():
    for seed, sentence in enumerate(list(pieces.sentences([talk()])) * 5):
        changed = typed.addressed(typed.unpunctuated(sentence, Random(seed)), ["ann"], Random(seed))
        lost, gained = (
            named_arcs(sentence) - named_arcs(changed),
            named_arcs(changed) - named_arcs(sentence),
        )
        assert {label for _, label, _ in lost} == {"punct"}
        assert {label for _, label, _ in gained} - {"punct"} == {"vocative"}


def test_interleaving_keeps_each_reply_with_its_own_head(monkeypatch):
    monkeypatch.chdir(ROOT)
    written = replies.read_written("en", "dev")

    def pairs(chat):
        links = (link for link in chat.links if link.head != link.dependent)
        return {
            (chat.turns[head].text, chat.turns[turn].text, label) for head, turn, label in links
        }

    original = set().union(*map(pairs, written))
    for chat in islice(interleave([written], Random(0)), 30):
        assert pairs(chat) <= original
        assert sorted(link.dependent for link in chat.links) == list(range(len(chat.turns)))
        assert all(link.head <= link.dependent for link in chat.links)


@pytest.mark.parametrize(
    ("text", "head"),
    [("我 付了 | 到了 吗", "吗"), ("到了 吗 | 发了 吗", "吗"), ("我 付了 | 没 到", "付了")],
)
def test_an_answer_hangs_from_the_first_clause_that_asks(text, head):
    chat = two_clauses(text)
    chat.turns.append(Turn(None, "好", ["好"], [0]))
    chat.turn_roots.append(4)
    chat.arcs.append(Arc(0, 4, "qst-ans"))
    (found,) = revising.answer_questions([chat])
    assert found.arcs[-1] == Arc(text.replace("| ", "").split().index(head), 4, "qst-ans")


def test_an_adviser_changes_the_scores_only_while_it_advises():
    student, adviser = (spacy_sdp.load("zh_dialogue") for _ in range(2))
    get_network(adviser.get_pipe("dialogue_parser").model).edge_scorer.scale /= 2

    def scores(nlp):
        return [edge.score for edge in nlp("那个 订单我不想要了退掉")._.dialogue_tree.edges]

    alone = scores(student)
    with revising.advised(student, student):
        assert scores(student) == alone
    with revising.advised(student, adviser):
        assert alone != scores(student) != scores(adviser)
    assert scores(student) == alone
