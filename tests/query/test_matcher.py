import pickle

import pytest
from spacy.matcher import DependencyMatcher
from spacy.tokens import Doc

import spacy_sdp
from spacy_sdp import GraphMatcher, SdpError
from spacy_sdp.query.patterns import OPERATORS
from tests.query.helpers import EN, graph_doc, support_chat, teaching

ANY = {"RIGHT_ID": "a", "RIGHT_ATTRS": {}}


def to(name, op=">", left="a", **more):
    return {"LEFT_ID": left, "REL_OP": op, "RIGHT_ID": name, "RIGHT_ATTRS": {}, **more}


def found(text, pattern, **options):
    matcher = GraphMatcher(text.vocab, **options)
    matcher.add("rule", [pattern])
    return [" ".join(text[i].text for i in words) for _, words in matcher(text)]


@pytest.mark.parametrize("op", [">+", "."])
def test_words_are_adjacent_across_whitespace(op):
    doc = Doc(EN.vocab, words=["chase", "\n", "cats"])
    spacy_sdp.set_graph(doc, [(0, 2, "ARG2")])
    assert found(doc, [ANY, to("b", op)]) == ["chase cats"]


@pytest.mark.parametrize("op", sorted(set(OPERATORS) - {"<>", "$"}))
def test_on_a_tree_each_operator_matches_as_spacys_does(op):
    heads = [1, 2, 2, 2, 6, 6, 2, 8, 8]
    doc = Doc(EN.vocab, words=list("abcdefghi"), heads=heads, deps=["dep"] * 9)
    spacy_sdp.set_graph(doc, [(head, i, "dep") for i, head in enumerate(heads) if head != i])
    results = []
    for matcher in (GraphMatcher(EN.vocab), DependencyMatcher(EN.vocab)):
        matcher.add("rule", [[ANY, to("b", op)]])
        # spaCy takes a root, which is its own head, for a sibling of its children.
        results.append(sorted(m for m in matcher(doc) if "$" not in op or m[1][0] not in (2, 8)))
    assert results[0] == results[1] != []


@pytest.mark.parametrize(
    ("edge", "expected"),
    [
        ({"EDGE_LABEL": "ARG2"}, ["teach English"]),
        ({"EDGE_LABEL": {"IN": ["ARG1", "ARG3"]}}, ["teach He", "teach me"]),
        ({"EDGE_LABEL": {"REGEX": "^ARG", "NOT_IN": ["ARG1"]}}, ["teach me", "teach English"]),
        ({"MIN_SCORE": 0.9}, ["teach me"]),
        ({"REL_OP": "<"}, ["teach wants"]),
        ({"REL_OP": "<>", "EDGE_LABEL": "ARG2"}, ["teach wants", "teach English"]),
        ({"RIGHT_ATTRS": {"IS_TITLE": True, "LENGTH": {">": 2}}}, ["teach English"]),
    ],
)
def test_conditions_on_edges_and_tokens(edge, expected):
    pattern = [{"RIGHT_ID": "a", "RIGHT_ATTRS": {"LOWER": "teach"}}, to("b", **edge)]
    assert found(teaching(), pattern) == expected


@pytest.mark.parametrize(
    "attrs", [{"LEMMA": "want"}, {"lemma": {"IN": ["want"]}}, {"TAG": {"REGEX": "^V"}}]
)
def test_a_pattern_on_what_the_doc_lacks_is_refused(attrs):
    doc, pattern = teaching(), [{"RIGHT_ID": "a", "RIGHT_ATTRS": attrs}]
    with pytest.raises(SdpError, match=r"asks for (LEMMA|TAG), which the Doc lacks"):
        found(doc, pattern)
    doc[1].lemma_, doc[1].tag_ = "want", "VBZ"
    assert found(doc, pattern) == ["wants"]


def test_a_pattern_may_rule_out_what_the_doc_lacks():
    attrs = {"LOWER": "wants", "POS": {"NOT_IN": ["NOUN"]}}
    assert found(teaching(), [{"RIGHT_ID": "a", "RIGHT_ATTRS": attrs}]) == ["wants"]


def test_a_node_can_be_related_twice():
    again = {"LEFT_ID": "c", "REL_OP": ">", "RIGHT_ID": "b", "EDGE_LABEL": "ARG1"}
    assert found(teaching(), [ANY, to("b"), to("c"), again]) == ["wants He teach"]


def test_chains_end_on_a_cycle():
    doc = graph_doc("x y z", "0 ARG1 1; 1 ARG1 2; 2 ARG1 0")
    assert len(found(doc, [ANY, to("b", ">>")])) == 6


def test_spans_trees_and_keys():
    assert found(teaching()[3:], [ANY, to("b", EDGE_LABEL="ARG1")]) == ["good English"]
    answers = [ANY, to("b", EDGE_LABEL="qst-ans")]
    doc = support_chat()
    assert found(doc, answers) == ["发货 还没", "还有 没有"]
    spacy_sdp.set_graph(doc, [], key="dm")
    assert (len(found(doc, answers)), len(found(doc, answers, dialogue=True))) == (0, 2)
    with pytest.raises(SdpError, match="no graph 'psd', only: dm"):
        found(doc, answers, graph_key="psd")
    with pytest.raises(SdpError, match="Run a parser"):
        found(EN("Hello"), answers)
    assert found(EN(""), answers) == []


def test_named_patterns_callbacks_and_pickling():
    matcher, calls = GraphMatcher(EN.vocab), []
    matcher.add("gift", [[ANY, to("b", EDGE_LABEL="ARG3")]] * 2)
    assert pickle.loads(pickle.dumps(matcher))(teaching()) == [(EN.vocab.strings["gift"], [3, 4])]
    matcher.add("gift", [], on_match=lambda _, doc, i, matches: calls.append(matches[i][1]))
    matcher(teaching())
    assert (calls, len(matcher), "gift" in matcher) == ([[3, 4]], 1, True)
    matcher.remove("gift")
    assert matcher(teaching()) == []
    with pytest.raises(SdpError, match="no patterns under 'gift'"):
        matcher.remove("gift")


@pytest.mark.parametrize(
    ("pattern", "reason"),
    [
        ([], "non-empty list"),
        (ANY, "list of patterns"),
        ([to("b")], "can't have 'LEFT_ID'"),
        ([ANY, ANY], "needs a string as LEFT_ID"),
        ([ANY, to("b", left="z")], "earlier dict"),
        ([ANY, to("b"), to("b")], "defined already"),
        ([ANY, to("b", "=>")], "REL_OP is one of"),
        ([ANY, to("b", ".", EDGE_LABEL="ARG1")], "follows no edge"),
        ([ANY, to("b", LABEL="ARG1")], "can't have 'LABEL'"),
        ([ANY, to("b", EDGE_LABEL=["ARG1"])], "EDGE_LABEL is a string"),
        ([ANY, to("b", EDGE_LABEL={"IN": "ARG1"})], "take lists"),
        ([ANY, to("b", EDGE_LABEL={"REGEX": "("})], "malformed"),
        ([ANY, to("b", MIN_SCORE=90)], "from 0 to 1"),
        ([ANY, to("b", RIGHT_ATTRS={"COLOUR": "red"})], "COLOUR"),
        ([ANY, to("b", RIGHT_ATTRS={"TEXT": {"REGEX": "("}})], "malformed"),
        ([ANY, to("b", RIGHT_ATTRS={"OP": "*"})], "can't have OP"),
        ([ANY, to("b", RIGHT_ATTRS={"_": {"mood": 1}})], "no Token extension 'mood'"),
    ],
)
def test_a_bad_pattern_is_refused_when_added(pattern, reason):
    matcher = GraphMatcher(EN.vocab)
    with pytest.raises(SdpError, match=reason):
        matcher.add("rule", [[ANY], pattern])
    assert len(matcher) == 0
