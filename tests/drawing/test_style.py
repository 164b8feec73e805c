"""Wrapping, displaCy's options, and drawings of facts."""

from xml.etree import ElementTree

import pytest

from spacy_sdp import SdpError, render
from tests.query.helpers import graph_doc, teaching

N = 60
LONG = graph_doc(
    " ".join(f"word{i}" for i in range(N)),
    "; ".join(["top 0", "0 ARG3 59", "40 ARG2 3", *(f"{i} ARG1 {i + 1}" for i in range(N - 1))]),
)


def svg(doc, **options):
    return ElementTree.fromstring(render(doc, format="svg", options=options))


def texts(picture, kind):
    return [each.text for each in picture.iter() if each.get("class") == f"sdp-{kind}"]


@pytest.mark.parametrize("width", [400, 960])
def test_a_long_sentence_wraps_and_loses_nothing(width):
    wrapped, whole = svg(LONG, width=width), svg(LONG, width=None)
    assert float(wrapped.get("width")) <= width < 3000 < float(whole.get("width"))
    assert texts(wrapped, "word") == texts(whole, "word")
    assert sorted(texts(wrapped, "label")) == sorted(texts(whole, "label"))


def test_displacys_options():
    plain = svg(teaching())
    styled = svg(teaching(), compact=True, color="white", bg="#09a3d5", font="'Fira Sans', serif")
    assert all(float(styled.get(size)) < float(plain.get(size)) for size in ("width", "height"))
    assert (styled.get("color"), styled.get("font-family")) == ("white", "'Fira Sans', serif")
    assert {each.get("fill") for each in styled.findall(".//{*}rect")} == {"#09a3d5"}
    assert render(teaching(), options={"colors": {"ARG3": "teal"}}).count('color="teal"') == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"colour": "red"}, "no option 'colour'"),
        ({"bg": '"><script>'}, "not a colour"),
        ({"font": "a;background:url(x)"}, "not a font"),
        ({"width": 3}, "at least 200"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(SdpError, match=message):
        render(teaching(), options=options)


def test_facts_are_marked_in_their_sentence():
    doc = graph_doc("Today Ann saw Bo.", "top 2; 2 ARG1 1; 2 ARG2 3; 0 loc 2")
    shown = render(doc, style="facts", format="arcs")
    assert shown.splitlines()[1] == "  [time: Today] [subject: Ann] [relation: saw] [object: Bo]."
    assert render(doc._.semantic_graph.facts(), style="facts", format="arcs") == shown
    assert render(doc, style="facts").count("<mark") == 4
    with pytest.raises(SdpError, match="can't be drawn as 'svg'"):
        render(doc, style="facts", format="svg")
