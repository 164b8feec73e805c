"""Two tiny dialogues, and a small pipeline that learns them by heart."""

import spacy_sdp
from spacy_sdp.annotations.dialogue import DISCOURSE_LABELS
from spacy_sdp.training.dialogue_corpus import make_dialogue_corpus
from spacy_sdp.training.pre_transformation import rule_pipeline
from tests.helpers import ROOT, bilstm, train

CHATS = ROOT / "tests" / "data" / "chats.json"
RULES = ["edu_segmenter", "signal_detector"]


def add_parser(nlp, tok2vec=None, **settings):
    sizes = {"edge_width": 32, "label_width": 16, "link_width": 16}
    model = {"tok2vec": tok2vec or bilstm(), "dropout": 0.0, "link_dropout": 0.0, **sizes}
    return nlp.add_pipe("dialogue_parser", config={"model": model, **settings})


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


def assert_whole_tree(doc):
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
    assert leaving == [edge for edge in tree.edges if edge.label in DISCOURSE_LABELS]
    assert len(leaving) == len(edus) - 1
    assert all(0 <= edge.score <= 1 for edge in tree.edges)
