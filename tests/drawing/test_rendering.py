import re
from itertools import combinations, pairwise
from xml.etree import ElementTree

import pytest
from rich.cells import cell_len
from spacy.tokens import Doc

import spacy_sdp
from spacy_sdp import SdpError, make_dialogue, render, set_tree
from spacy_sdp.dialogues.figure import make_figures as tree_figures
from spacy_sdp.drawing.layout import Box, lay_out
from spacy_sdp.graphs.figure import make_figures as graph_figures
from tests.dialogues.linked import group_chat
from tests.drawing.helpers import HOSTILE, awkward, random_dialogue, random_graph
from tests.query.helpers import EN, graph_doc, support_chat, teaching


def texts(svg, kind):
    return [node.text for node in ElementTree.fromstring(svg).iter() if node.get("class") == kind]


def overlap(a, b):
    return (
        a.x < b.x + b.width
        and b.x < a.x + a.width
        and a.y < b.y + b.height
        and b.y < a.y + a.height
    )


def segments(route):
    for (x, y), (x2, y2) in pairwise(route.points):
        assert x == x2 or y == y2
        yield Box(min(x, x2), min(y, y2), abs(x - x2) + 0.1, abs(y - y2) + 0.1)


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("kind", ["graph", "tree"])
def test_nothing_hides_anything_else(kind, seed):
    def make(seed):
        return (
            random_graph(seed)._.semantic_graph
            if kind == "graph"
            else random_dialogue(seed)._.dialogue_tree
        )

    make_figures = graph_figures if kind == "graph" else tree_figures
    (figure,) = make_figures(make(seed), make(seed + 1) if seed % 2 else None)
    layout = lay_out(figure)
    assert len(layout.routes) == len(figure.arrows)
    words = [box for _, box in layout.words + layout.captions]
    boxes = words + [route.label for route in layout.routes]
    assert not any(overlap(*pair) for pair in combinations(boxes, 2))
    assert all(
        0 <= b.x <= layout.width - b.width and 0 <= b.y <= layout.height - b.height for b in boxes
    )
    lines = [(route, line) for route in layout.routes for line in segments(route)]
    for route, line in lines:
        assert not any(overlap(line, other.label) for other in layout.routes if other is not route)
    for (route, line), (other, other_line) in combinations(lines, 2):
        is_parallel = (line.width > line.height) == (other_line.width > other_line.height)
        assert route is other or not (is_parallel and overlap(line, other_line))


def test_users_text_stays_text():
    assert texts(render(awkward(), format="svg"), "sdp-word")[::4] == ["<b>", HOSTILE]
    doc = Doc(EN.vocab, words=["\x1b[2Ja", "b\x00"])
    spacy_sdp.set_graph(doc, [(0, 1, "<i>")])
    assert texts(render(doc, format="svg"), "sdp-label") == ["<i>"]
    assert "\x1b" not in render(doc, format="arcs")


def test_arcs_in_a_terminal():
    assert render(teaching()[:5], format="arcs").splitlines() == [
        "He    <─┬─╮  ARG1 of wants, ARG1 of teach",
        "wants ──o │  top",
        "to      │ │",
        "teach <─┴─o  ARG2 of wants",
        "me    <───╯  ARG3 of teach",
        "",
    ]


def test_chinese_lines_up_in_a_terminal():
    speaker, *lines = render(support_chat(), format="arcs").splitlines()[:6]
    assert speaker == "(0) Q" and lines[4].endswith("qst-ans of (0) 发货")
    assert len({cell_len(line.rsplit("  ", 1)[0]) for line in lines[:3]}) == 1


def test_differences_from_the_gold_are_marked():
    parsed = graph_doc("a b c", "top 1; 1 ARG1 0; 1 ARG3 2", key="dm")
    gold = graph_doc("a  b c", "top 2; 2 ARG1 0; 2 ARG2 3")
    assert "+ARG3 of b, -ARG2 of b" in render(parsed, gold=gold, format="arcs")
    page = render([parsed], gold=[gold])
    assert [page.count(f"sdp-{kind}") for kind in ("plain", "extra", "missing")] == [2, 1, 1]
    with pytest.raises(SdpError, match="other words"):
        render(parsed, gold=teaching())
    with pytest.raises(SdpError, match="fewer gold"):
        render([parsed, parsed], gold=[gold])


def test_words_that_a_partial_gold_tree_leaves_out_are_not_wrong():
    parsed, gold = support_chat(), support_chat()
    spacy_sdp.set_tree(gold, [(0, 1, "obj")], [0])
    page = render(parsed, gold=gold)
    assert (page.count("sdp-extra"), page.count("sdp-missing")) == (1, 1)
    assert render(gold).count("sdp-edu") == 6


def test_a_picture_for_each_sentence_and_graph(en_dm):
    doc = en_dm("Dogs bark. Cats purr.")
    assert render(doc).count("<svg") == 2
    spacy_sdp.set_graph(doc, [], key="psd")
    assert (render(doc).count("<svg"), render(doc, graph_key="psd").count("<svg")) == (4, 2)
    assert texts(render(doc, format="svg"), "sdp-speaker") == ["dm", "dm", "psd", "psd"]
    assert "<svg" not in render(en_dm(" "))


def test_graphs_and_trees_show_themselves_in_a_notebook():
    for shown in (teaching()._.semantic_graph, support_chat()._.dialogue_tree):
        assert shown._repr_html_().startswith("<div") and "<svg" in shown._repr_html_()


@pytest.mark.parametrize(
    ("given", "options", "message"),
    [
        ("Dogs bark", {}, "not 'Dogs bark'"),
        (EN("Dogs bark"), {}, "Run a parser"),
        (teaching(), {"format": "png"}, "html, svg, arcs"),
        (teaching(), {"graph_key": "psd"}, "no graph 'psd'"),
        (teaching(), {"gold": support_chat()}, "gold has no SemanticGraph"),
    ],
)
def test_what_cannot_be_drawn(given, options, message):
    with pytest.raises(SdpError, match=message):
        render(given, **options)


def test_a_chats_page_lists_its_threads_and_marks_open_questions():
    doc = group_chat()
    page = render(doc)
    threads = page[: page.index("<svg")].split("<details")[1:]
    assert [re.findall(r'sdp-number">(\d)', each) for each in threads] == [[*"023"], [*"14"], ["5"]]
    assert [each.count(">unanswered<") for each in threads] == [0, 1, 1]
    assert "6 turns in 3 threads · 2 unanswered questions" in page and "qst-ans to 0" in page
    assert "<b>" not in page and "<i>" not in page and "&lt;b&gt;this" in threads[2]
    assert "<details" not in render(doc._.turns[0]) + render(doc, format="svg")


def test_a_page_names_each_chat_that_has_an_id():
    docs = [make_dialogue(EN, [("ann", "hi")], id=id) for id in ("<T1>", None, 2)]
    for doc in docs:
        set_tree(doc, [], [0])
    assert re.findall("<h3[^>]*>(.*)</h3>", render(docs)) == ["&lt;T1&gt;", "2"]
