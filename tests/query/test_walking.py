import random

import networkx
import pytest

from spacy_sdp import SdpError
from tests.query.helpers import graph_doc, support_chat, teaching


def test_arguments_by_label():
    graph = (doc := teaching())._.semantic_graph
    assert graph.arguments(doc[3]) == [doc[0], doc[4], doc[6]]
    assert graph.arguments(doc[3], "ARG2", "ARG3") == graph.arguments(doc[3], ["ARG2", "ARG3"])
    assert graph.arguments(doc[3], "ARG2", "ARG3") == [doc[4], doc[6]]
    assert graph.arguments(doc[1:4], "ARG2") == [doc[6]]
    assert graph.arguments(doc[2]) == []


def test_paths_between_tokens_and_spans():
    graph = (doc := teaching())._.semantic_graph
    assert [edge.label for edge in graph.path(doc[1], doc[5])] == ["ARG2", "ARG2", "ARG1"]
    assert [edge.label for edge in graph.path(doc[1], doc[5:7])] == ["ARG2", "ARG2"]
    assert graph.path(doc[1], doc[5], directed=True) is None
    assert graph.path(doc[1], doc[2]) is None
    assert graph.path(doc[1], doc[0:2]) == []


def test_phrases_and_confidence():
    graph = (doc := teaching())._.semantic_graph
    phrases = [graph.phrase(doc[i]).text for i in (6, 3, 2, 0)]
    assert phrases == ["good English", "teach me good English", "to", "He"]
    assert graph.confidence == pytest.approx(5 / 6)
    assert doc[2:3]._.semantic_graph.confidence == 1


def test_a_tree_is_walked_alike():
    tree = (doc := support_chat())._.dialogue_tree
    assert tree.phrase(doc._.turns[4][2]).text == "如果晚"
    assert [edge.label for edge in tree.path(doc[1], doc._.turns[1])] == ["adjct", "qst-ans"]


def test_words_of_another_doc_are_refused():
    with pytest.raises(SdpError, match="another Doc"):
        teaching()._.semantic_graph.arguments(teaching()[1])


@pytest.mark.parametrize("seed", range(40))
def test_every_walk_ends_on_graphs_with_cycles(seed):
    rng = random.Random(seed)
    labels = ["ARG1", "ARG2", "_and_c", "conj", "neg", "BV"]
    edges = [f"{rng.randrange(7)} {rng.choice(labels)} {rng.randrange(7)}" for _ in range(11)]
    doc = graph_doc("not dogs can run and like cats", "; ".join(edges + ["top 3"] * (seed % 2)))
    graph = doc._.semantic_graph
    lengths = networkx.shortest_path_length(graph.to_networkx().to_undirected(), 0)
    for token in doc:
        path = graph.path(doc[0], token)
        assert (None if path is None else len(path)) == lengths.get(token.i)
        assert token in graph.phrase(token)
    assert all(0 <= triple.score <= 1 for triple in graph.triples())
    assert all(0 <= fact.score <= 1 for fact in graph.facts() + graph.facts(minimal=True))
