import random

import numpy
import pytest
import spacy
import torch
from spacy.training import Example

import spacy_sdp
from spacy_sdp.dialogues import Dialogue, Turn, dialogue_to_doc, doc_to_dialogue
from spacy_sdp.dialogues.links import LinkScores, tree_links
from spacy_sdp.dialogues.parser.replies import overlap
from spacy_sdp.dialogues.parser.replies.mentions import NOBODY, find_mentions
from spacy_sdp.dialogues.parser.replies.structure import structure_cues
from spacy_sdp.dialogues.pre_transformation import rule_pipeline
from spacy_sdp.dialogues.records import Link
from tests.dialogues.helpers import RULES, assert_whole_tree, chat_examples, edges
from tests.helpers import bilstm, train

SAID = [("甲", "钥匙 在 哪"), ("乙", "我 去 吃饭"), ("丙", "钥匙 在 桌上"), ("甲", "谢谢")]
LINKS = [Link(0, 0, "tp-chg"), Link(1, 1, "tp-chg"), Link(0, 2, "qst-ans"), Link(2, 3, "stm-rsp")]
GROUP = Dialogue([Turn(who, text, text.split()) for who, text in SAID], links=LINKS)


def make_pipeline():
    nlp = rule_pipeline()
    sizes = {"edge_width": 32, "label_width": 16, "reply_width": 16, "reply_rows": 100}
    sizes |= {"reply_window": 5, "dropout": 0.0, "reply_dropout": 0.0}
    model = {"@architectures": "spacy_sdp.TreeParser.v2", "tok2vec": bilstm(), **sizes}
    nlp.add_pipe("dialogue_parser", config={"model": model})
    return nlp


def raw(nlp, dialogue=GROUP):
    return dialogue_to_doc(nlp, dialogue, annotated=False)


@pytest.fixture(scope="module")
def nlp():
    nlp = make_pipeline()
    examples = [*chat_examples(nlp), Example(raw(nlp), dialogue_to_doc(nlp, GROUP))]
    train(nlp, examples, 100, annotates=RULES)
    return nlp


def test_it_learns_trees_and_links_between_whole_turns_together(nlp):
    for example in chat_examples(nlp):
        assert edges(nlp(example.predicted)) == edges(example.reference)
    doc = nlp(raw(nlp))
    assert tree_links(doc_to_dialogue(doc)) == LINKS
    assert_whole_tree(doc)


def test_it_is_saved_and_loaded(nlp):
    loaded = make_pipeline().from_bytes(nlp.to_bytes())
    assert str(loaded(raw(loaded))._.dialogue_tree) == str(nlp(raw(nlp))._.dialogue_tree)


def random_chat(nlp, rng):
    words = [word for _, text in SAID for word in text.split()] + ["，", "？"]
    turns = [
        {"speaker": rng.choice(["甲", "乙", "丙", None]), "text": rng.choices(words, k=n_words)}
        | ({"time": f"10:{number:02}"} if rng.random() < 0.5 else {})
        for number, n_words in enumerate(rng.choices(range(7), k=rng.randint(0, 20)))
    ]
    return spacy_sdp.make_dialogue(nlp, [{"text": ["好"]}, *turns])


def test_any_chat_gets_one_tree_and_the_same_one_in_any_batch(nlp):
    chats = [random_chat(nlp, random.Random(seed)) for seed in range(15)]
    for together, chat in zip(nlp.pipe(each.copy() for each in chats), chats, strict=True):
        assert edges(together) == edges(nlp(chat))
        assert_whole_tree(together)


@pytest.mark.parametrize("n_between", [1, 4, 30])
def test_a_given_reply_is_followed_however_far_it_goes(nlp, n_between):
    turns = [{"speaker": "甲", "text": ["好"], "id": n} for n in range(n_between + 1)]
    doc = nlp(spacy_sdp.make_dialogue(nlp, [*turns, {"text": ["谢谢"], "reply_to": 0}]))
    head, _, label = tree_links(doc_to_dialogue(doc))[-1]
    assert head == 0 and label != "tp-chg"


@pytest.mark.parametrize("reply_to", ["missing", 3, 2])
def test_a_reply_to_no_earlier_turn_is_found_as_any_other(nlp, reply_to):
    turns = [{"speaker": s, "text": text.split(), "id": n} for n, (s, text) in enumerate(SAID)]
    turns[2]["reply_to"] = reply_to
    assert tree_links(doc_to_dialogue(nlp(spacy_sdp.make_dialogue(nlp, turns)))) == LINKS


@pytest.mark.parametrize(("picture_replies_to", "head"), [(0, 0), (None, 3)])
def test_a_reply_to_an_empty_turn_goes_past_it_or_starts_a_thread(nlp, picture_replies_to, head):
    turns = [{"text": ["钥匙"], "id": 0}, {"text": ["好"]}]
    turns += [
        {"text": "", "id": 2, "reply_to": picture_replies_to},
        {"text": ["好"], "reply_to": 2},
    ]
    assert tree_links(doc_to_dialogue(nlp(spacy_sdp.make_dialogue(nlp, turns))))[-1].head == head


def test_the_rule_follows_a_given_reply_too(nlp):
    ruled = make_pipeline().from_bytes(nlp.to_bytes())
    ruled.get_pipe("dialogue_parser").links = "rule"
    turns = [{"text": ["钥匙"], "id": 0}, {"text": ["好"]}, {"text": ["好"], "reply_to": 0}]
    links = tree_links(doc_to_dialogue(ruled(spacy_sdp.make_dialogue(ruled, turns))))
    assert [link.head for link in links] == [0, 0, 0]


def test_sentences_of_one_turn_are_joined_without_a_scorer_for_them(nlp):
    copy = spacy.blank("zh")
    for name in nlp.pipe_names:
        copy.add_pipe(name, source=make_pipeline().from_bytes(nlp.to_bytes()))
    copy.get_pipe("dialogue_parser").unit = "sentence"
    turn = Turn("甲", "", ["好", "。", "谢谢"], sentences=[0, 2])
    turn.text = "".join(turn.words)
    assert_whole_tree(copy(raw(copy, Dialogue([turn, turn]))))


@pytest.mark.parametrize(
    ("name", "text", "is_named", "is_addressed"),
    [
        ("Ann Lee", "ann: try again", True, True),
        ("ann", "thanks @Ann!", True, False),
        ("ljaybrad123", "ljay, any wood?", True, True),
        ("ann", "an annual fee", False, False),
        ("A", "a good plan", False, False),
        ("A", "@A good plan", True, True),
        ("小周", "小周你看一下", True, True),
        ("小周", "这个问一下小周吧", True, False),
        ("甲", "甲醛超标了", False, False),
    ],
)
def test_mentions(name, text, is_named, is_addressed):
    _, (addressed, named, *_) = find_mentions(["", text], [name, "me"], numpy.array([0, 1]))
    assert (named != NOBODY, addressed != NOBODY) == (is_named, is_addressed)


def test_shared_words_agree_with_counting_each_pair():
    rng = random.Random(0)
    keys = [rng.choices("abcdef", k=rng.randint(0, 4)) for _ in range(30)]
    positions = numpy.array([*range(12), *range(18)])
    counts, _ = overlap.shared(keys, positions, window=5)
    for turn, distance in numpy.ndindex(counts.shape):
        is_pair = 0 < distance <= positions[turn]
        expected = len({*keys[turn]} & {*keys[turn - distance]}) if is_pair else 0
        assert counts[turn, distance] == expected


def test_a_question_counts_as_answered_only_after_its_answer():
    links = torch.eye(3)[[0, 1, 2]]  # the second and third turns both answer the first
    exists = torch.arange(3) <= torch.arange(3)[:, None]
    to_first = torch.arange(3)[:, None]
    cues = structure_cues(links, links * (to_first > 0), torch.arange(3), exists, to_first)
    answered_before, answered_after = cues[:, 0, 2:4].T.tolist()
    assert (answered_before, answered_after) == ([0, 0, 1], [0, 1, 0])


def test_every_gold_link_counts_and_starts_only_where_the_corpus_marks_them():
    found = [Link(0, 0, "tp-chg"), Link(1, 1, "tp-chg"), Link(0, 2, "qst-ans")]
    unmarked, marked = LinkScores(), LinkScores()
    unmarked.add(Dialogue([], links=[Link(0, 2, "qst-ans"), Link(1, 2, "qst-ans")]), found)
    marked.add(Dialogue([], links=[Link(1, 1), Link(1, 2)]), found)
    assert (unmarked.links.precision, unmarked.links.recall, unmarked.pairs.recall) == (1, 0.5, 0.5)
    assert (marked.links.precision, marked.links.recall, marked.pairs.gold) == (0.5, 0.5, 0)


def test_a_temperature_lowers_the_scores_of_replies_and_changes_nothing_else(nlp, monkeypatch):
    def scored():
        return {(e.head.i, e.dependent.i, e.label): e.score for e in tree().edges}

    def tree():
        return nlp(raw(nlp))._.dialogue_tree

    before = scored()
    monkeypatch.setattr(nlp.get_pipe("dialogue_parser"), "reply_temperature", 20.0)
    after = scored()
    assert list(after) == list(before)
    lowered = [label for (*_, label), score in after.items() if score < before[*_, label]]
    assert lowered == [link.label for link in LINKS[1:]]
