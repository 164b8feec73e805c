import spacy

from spacy_sdp import set_graph
from spacy_sdp.core import Arc
from spacy_sdp.review import choose

NLP = spacy.blank("en")


def chosen(scores, n):
    """Each text has one edge, from its first word to its second, with this score."""
    docs = [NLP(text) for text in scores]
    for doc in docs:
        set_graph(doc, [Arc(0, 1, "ARG1", scores[doc.text])], [0])
    return [span.text for span in choose(docs, n)]


def test_a_doubt_that_recurs_comes_before_a_greater_one_that_does_not():
    scores = {"odd one": 0.5, "Russian verbs": 0.6, "Russian nouns": 0.7, "Russian names": 0.7}
    assert chosen(scores, 1) == ["Russian verbs"]


def test_where_nothing_recurs_the_least_sure_come_first():
    assert chosen({"a b": 0.9, "c d": 0.5, "e f": 0.7}, 3) == ["c d", "e f", "a b"]


def test_a_doubt_that_is_chosen_gives_way_to_another():
    scores = {"red a": 0.5, "red b": 0.5, "blue c": 0.55, "blue d": 0.55}
    assert chosen(scores, 2) == ["red a", "blue c"]
