"""The matcher's optional and forbidden nodes, and its way through coordination."""

import pytest

from spacy_sdp import GraphMatcher, SdpError
from tests.query.helpers import EN, graph_doc

DOC = graph_doc(
    "Ann buys ripe figs , jam and tea rather than gin . Bo buys . Cy never buys rum",
    "top 1; 1 ARG1 0; 1 ARG2 3; 2 ARG1 3; 3 conj 5; 5 _and_c 7; 7 _rather+than_c 10; "
    "13 ARG1 12; 17 ARG1 15; 17 ARG2 18; 16 ARG1 17",
)
BUYS = {"RIGHT_ID": "buys", "RIGHT_ATTRS": {"LOWER": "buys"}}


def node(left, op, label, right, **more):
    part = {"LEFT_ID": left, "REL_OP": op, "EDGE_LABEL": label, "RIGHT_ID": right}
    return part | {"RIGHT_ATTRS": {}} | more


def found(*pattern):
    matcher = GraphMatcher(EN.vocab)
    matcher.add("key", [list(pattern)])
    return [" ".join("-" if i is None else DOC[i].text for i in m[1:]) for _, m in matcher(DOC)]


WHO = node("buys", ">", "ARG1", "who")


def test_an_optional_node_is_none_only_where_it_cant_match():
    assert found(BUYS, WHO, node("buys", ">", "ARG2", "what", OP="?")) == [
        "Ann figs",
        "Bo -",
        "Cy rum",
    ]


def test_what_hangs_from_an_optional_node_comes_and_goes_with_it():
    parts = node("buys", ">", "ARG2", "what", OP="?"), node("what", "<", "ARG1", "kind")
    assert found(BUYS, *parts, WHO) == ["figs ripe Ann", "- - Bo", "- - Cy"]


def test_a_forbidden_node_drops_the_match():
    never = node("buys", "<", "ARG1", "not", OP="!", RIGHT_ATTRS={"LOWER": "never"})
    assert found(BUYS, WHO, never) == ["Ann -", "Bo -"]
    ripe_thing = node("buys", ">", "ARG2", "what", OP="!"), node("what", "<", "ARG1", "kind")
    assert found(BUYS, WHO, *ripe_thing) == ["Bo - -", "Cy - -"]


def test_an_edge_between_two_nodes_can_be_forbidden():
    not_first = {"LEFT_ID": "buys", "REL_OP": ">", "EDGE_LABEL": "ARG1", "RIGHT_ID": "x", "OP": "!"}
    assert found(BUYS, node("buys", ">", {"REGEX": "ARG"}, "x"), not_first) == ["figs", "rum"]


def test_conjuncts_are_followed_in_both_directions():
    assert found(BUYS, node("buys", ">", "ARG2", "x", CONJUNCTS=True)) == [
        "figs",
        "jam",
        "tea",
        "rum",
    ]
    tea = {"RIGHT_ID": "tea", "RIGHT_ATTRS": {"LOWER": "tea"}}
    assert found(tea, node("tea", "<", "ARG2", "buys", CONJUNCTS=True), WHO) == ["buys Ann"]


@pytest.mark.parametrize(
    ("more", "message"), [({"OP": "*"}, "OP is"), ({"CONJUNCTS": 1}, "True or")]
)
def test_bad_values_are_refused(more, message):
    with pytest.raises(SdpError, match=message):
        found(BUYS, WHO | more)
