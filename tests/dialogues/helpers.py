"""Two tiny dialogues, and a small pipeline that learns them by heart."""

import json
from collections import Counter

import spacy_sdp
from spacy_sdp.dialogues import DISCOURSE_LABELS
from spacy_sdp.dialogues.corpus import make_dialogue_corpus
from spacy_sdp.dialogues.formats import rsd
from spacy_sdp.dialogues.pre_transformation import rule_pipeline
from tests.helpers import ROOT, bilstm, train

CHATS = ROOT / "tests" / "data" / "chats.json"
TALK = ROOT / "tests" / "data" / "rst" / "talk.rsd"
RULES = ["edu_segmenter", "signal_detector"]
ONE = [("客户", "你好，订单到了吗"), ("客服", "明天 10:30 送到")]
TWO = [ONE, [("客户", "谢谢"), ("客服", "不客气")]]
CHAT_FILES = {
    "chat.txt": "客户：你好，订单到了吗\n客服: 明天 10:30 送到\n\n客户:谢谢\n客服 ： 不客气\n",
    "times.txt": "[09:00] 客户: 你好，订单到了吗\n客服 2024-05-01 09:01:30: 明天 10:30 送到\n\n"
    "09:02 客户：谢谢\n客服 (09:03): 不客气",
    "chat.csv": 'Export\n\nDialogue ID,Speaker,Text\n1,客户,"你好，订单到了吗"\n2,客户,谢谢\n,,\n'
    "1,客服,明天 10:30 送到\n2,客服,不客气\n",
    "chat.tsv": "内容\t角色\t会话ID\n你好，订单到了吗\t客户\ta\n明天 10:30 送到\t客服\n"
    "谢谢\t客户\tb\n不客气\t客服\t\n",
    "chats.jsonl": "".join(
        json.dumps({"messages": [{"role": r, "content": c} for r, c in each]}, ensure_ascii=False)
        + "\n"
        for each in TWO
    ),
    "messages.jsonl": "\n".join(
        json.dumps({"conversation_id": n, "role": role, "content": [{"text": text}]})
        for n, each in enumerate(TWO)
        for role, text in each
    ),
}


def talk():
    return rsd.join(TALK, Counter())


def add_parser(nlp, tok2vec=None, model=None, **settings):
    sizes = {"edge_width": 32, "label_width": 16, "link_width": 16}
    small = {"tok2vec": tok2vec or bilstm(), "dropout": 0.0, "link_dropout": 0.0, **sizes}
    return nlp.add_pipe("dialogue_parser", config={"model": small | (model or {}), **settings})


def chat_examples(nlp, path=CHATS, **options):
    return list(make_dialogue_corpus(path, **options)(nlp))


def trained(steps=100, path=CHATS, **settings):
    nlp = rule_pipeline()
    add_parser(nlp, **settings)
    train(nlp, chat_examples(nlp, path), steps, annotates=RULES)
    return nlp


def chat(nlp, *turns, speakers="QA"):
    """A Doc of turns whose words are set apart by spaces."""
    pairs = [(speakers[n % len(speakers)], turn.split()) for n, turn in enumerate(turns)]
    return spacy_sdp.make_dialogue(nlp, pairs)


def edges(text):
    return [f"{e.head} {e.label} {e.dependent}" for e in text._.dialogue_tree.edges]


def texts(spans):
    return [span.text for span in spans]


def assert_whole_tree(doc, discourse_labels=DISCOURSE_LABELS):
    """One root reaches every word, and the discourse arcs are just those that leave an EDU."""
    words = [token for token in doc if not token.is_space]
    tree = doc._.dialogue_tree
    heads = {edge.dependent: edge.head for edge in tree.edges}
    assert [word for word in words if word not in heads] == [tree.root]
    for word in words:
        for _ in words:
            word = heads.get(word, word)
        assert word == tree.root
    edus = doc._.edus
    assert [token for edu in edus for token in edu if not token.is_space] == words
    edu_of = {token: number for number, edu in enumerate(edus) for token in edu}
    leaving = [edge for edge in tree.edges if edu_of[edge.head] != edu_of[edge.dependent]]
    assert leaving == [edge for edge in tree.edges if edge.label in discourse_labels]
    assert len(leaving) == len(edus) - 1
    assert all(0 <= edge.score <= 1 for edge in tree.edges)
