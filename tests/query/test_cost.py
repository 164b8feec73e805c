"""Going through a text piece by piece takes work in step with its length."""

import cProfile
import pstats

import pytest
from spacy.tokens import Doc

import spacy_sdp
from spacy_sdp.dialogues import get_tree, set_edus
from spacy_sdp.dialogues.figure import make_figures
from tests.query.helpers import EN, support_chat

WORDS = ["Cats", "chase", "mice", "daily"]
EDGES = [(1, 0, "subj"), (1, 2, "obj"), (1, 3, "elbr")]
MATCHER = spacy_sdp.GraphMatcher(EN.vocab)
VERB = {"RIGHT_ID": "verb", "RIGHT_ATTRS": {"LOWER": "chase"}}
OTHER = {"LEFT_ID": "verb", "RIGHT_ID": "other", "RIGHT_ATTRS": {}}
MATCHER.add("near", [[VERB, OTHER | {"REL_OP": op}] for op in (">", ".*")])

CALLS = {
    "arguments": lambda whole, sent: [whole.arguments(token) for token in sent],
    "path": lambda whole, sent: whole.path(sent[0], sent[2]),
    "directed path": lambda whole, sent: whole.path(sent[1], sent[2:4], directed=True),
    "matcher": lambda whole, sent: MATCHER(sent),
    "render": lambda whole, sent: spacy_sdp.render(sent),
    "prune": lambda whole, sent: spacy_sdp.prune(sent),
}


class CountingDoc(Doc):
    """Counts the tokens that spaCy's compiled code reads for us, which a profiler can't see."""

    n_read = 0

    def to_array(self, attrs):
        self.n_read += len(self)
        return super().to_array(attrs)


def graph(n):
    doc = CountingDoc(EN.vocab, words=WORDS * n, sent_starts=[True, False, False, False] * n)
    edges = [(at + a, at + b, label) for at in range(0, 4 * n, 4) for a, b, label in EDGES]
    spacy_sdp.set_graph(doc, edges, range(1, 4 * n, 4))
    return doc._.semantic_graph


def with_tree(doc, n):
    edges = [(at + a, at + b, label) for at in range(0, 5 * n, 5) for a, b, label in EDGES]
    spacy_sdp.set_tree(doc, edges + [(at - 5, at, "elbr") for at in range(6, 5 * n, 5)], [1])
    return get_tree(doc)


def chat(n):
    plain = spacy_sdp.make_dialogue(EN, [("AB"[turn % 2], WORDS) for turn in range(n)])
    return with_tree(CountingDoc(EN.vocab).from_bytes(plain.to_bytes()), n)


def lines(n):
    starts = [True, False, False, False, False] * n
    return with_tree(CountingDoc(EN.vocab, words=[*WORDS, "\n"] * n, sent_starts=starts), n)


def work(call, whole):
    """The functions that are called, and the tokens that are read in bulk."""
    doc = whole.text
    sentences, doc.n_read = list(doc.sents), 0
    with cProfile.Profile() as profile:
        results = [call(whole, sentence) for sentence in sentences]
    assert all(results)
    return pstats.Stats(profile).total_calls, doc.n_read


@pytest.mark.parametrize("make", [graph, chat, lines])
@pytest.mark.parametrize("name", CALLS)
def test_ten_times_the_text_is_ten_times_the_work(name, make):
    short, long = (work(CALLS[name], make(n)) for n in (5, 50))
    assert long[0] <= 13 * short[0]
    assert long[1] <= 13 * short[1]


@pytest.mark.parametrize("make", [chat, lines])
def test_so_it_is_for_the_views_of_a_dialogue(make):
    def views(tree):
        return [tree.by_edu(), tree.by_turn(), tree.qa_pairs(), tree.threads(), tree.unanswered()]

    def by_piece(whole, sent):
        return views(get_tree(sent)), sent._.turn_number, sent.start or views(whole)

    short, long = (work(by_piece, make(n)) for n in (5, 50))
    assert long[0] <= 13 * short[0]
    assert long[1] <= 13 * short[1]


def test_a_pruned_span_is_a_pruned_slice():
    words = ["Ann", "Lee", "sang", "Bo", "hums"]
    doc = Doc(
        EN.vocab,
        words=words,
        lemmas=[word.lower() for word in words],
        heads=[1, 2, 2, 4, 4],
        deps=["compound", "nsubj", "ROOT", "nsubj", "ROOT"],
        ents=["B-PERSON", "I-PERSON", "O", "B-PERSON", "O"],
    )
    spacy_sdp.set_graph(doc, [(0, 1, "compound"), (2, 1, "ARG1"), (4, 3, "ARG1", 0.5)], [2, 4])
    for span in [*doc.sents, doc[2:]]:
        expected = spacy_sdp.prune(span.as_doc(copy_user_data=True))
        assert spacy_sdp.prune(span).to_json(["sdp_data"]) == expected.to_json(["sdp_data"])
    assert [entity.text for entity in spacy_sdp.prune(doc[1:3]).ents] == ["Lee"]
    assert [token.head.i for token in spacy_sdp.prune(doc[:2])] == [1, 1]
    assert not spacy_sdp.prune(doc[2:2]).user_data
    assert len(doc._.semantic_graph.edges) == 3


def test_part_of_a_dialogue_is_drawn_with_its_own_numbers_and_edus():
    def rows(span):
        return make_figures(get_tree(span))[0].rows

    doc = support_chat()
    whole = rows(doc)
    assert [rows(sentence) for sentence in doc.sents] == [[row] for row in whole]
    assert rows(doc[6:10]) == [whole[2], whole[3]._replace(words=["还有"])]
    set_edus(doc, [doc[6:7]])
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
    assert rows(doc[5:7]) == [whole[2]._replace(edus=[0, 1])]
