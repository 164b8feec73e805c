import warnings

import numpy
import pytest
import spacy
from spacy.training import Example

from spacy_sdp import SdpWarning, set_graph
from spacy_sdp.graphs import Arc, Sentence, Word, to_doc
from spacy_sdp.graphs.parser.gold import gold_graph
from spacy_sdp.graphs.parser.loss import make_targets
from tests.helpers import named, train, trained

PARSE, TYPED = [(1, 0, "ARG1", 0.9)], [(1, 0, "ARG1")]


def test_a_correction_beside_a_parse_is_learned_and_scored():
    nlp = trained(graph_key="dm")
    gold = nlp("The dog chased a cat.")
    set_graph(gold, [(2, 1, "ARG2"), (2, 4, "ARG1")], [2])
    examples = [Example(nlp.make_doc(gold.text), gold)]
    with pytest.warns(SdpWarning, match="both 'dm' and 'default'. The one under 'default' is"):
        assert nlp.evaluate(examples)["sdp_lf"] < 0.5
        train(nlp, examples, 40, initialize=False)
        assert nlp.evaluate(examples)["sdp_lf"] == 1
    assert "chased ARG1 cat" in named(nlp(gold.text)._.semantic_graph)


@pytest.mark.parametrize(
    ("graphs", "key", "warns"),
    [
        ({"dm": PARSE, "default": [(1, 0, "mine")]}, "default", True),
        ({"dm": PARSE, "psd": [(1, 0, "ACT", 0.9)], "default": TYPED}, "default", True),
        ({"dm": PARSE, "psd": [(1, 0, "ACT", 0.9)], "default": [(0, 1, "ACT")]}, "dm", True),
        ({"dm": TYPED, "default": TYPED}, "dm", True),
        ({"dm": TYPED, "default": [(1, 0, "ACT")]}, "dm", False),
        ({"dm": PARSE}, "dm", False),
    ],
)
def test_which_of_several_graphs_is_the_gold(graphs, key, warns):
    doc = spacy.blank("en")("Cats purr")
    for name, edges in graphs.items():
        set_graph(doc, edges, [1], key=name)
    with warnings.catch_warnings(record=True, action="always") as caught:
        assert gold_graph(Example(doc, doc), "dm").key == key
    assert len(caught) == warns


def test_edges_that_end_at_an_unannotated_word_are_neither_learned_nor_scored():
    nlp = trained()
    words = [Word(form) for form in "The dog chased a cat .".split()]
    words[4].misc = "Note=x|Heads=?"
    arcs = [Arc(0, 1, "BV"), Arc(2, 1, "ARG1"), Arc(0, 4, "ARG3")]
    gold = to_doc(nlp.vocab, [Sentence(words, arcs, [2])])
    example = Example(to_doc(nlp.vocab, [Sentence(words)], graph_key=None), gold)
    (target,) = make_targets(example, gold._.semantic_graph, ["BV", "ARG1", "ARG3"], 250)
    assert numpy.flatnonzero(~target.known.any(axis=0)).tolist() == [0, 5]
    assert target.known[5, 2] and target.pairs.tolist() == [[0, 1], [2, 1]]
    assert nlp.evaluate([example])["sdp_lf"] == 1
