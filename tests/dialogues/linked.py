"""Chats whose links between turns are written out."""

from spacy_sdp import make_dialogue, set_tree
from tests.query.helpers import EN

CORPUS = {
    "id": 7,
    "edus": [
        {"speaker": "ann", "text": "who has wood?"},
        {"speaker": "bo", "text": "my turn"},
        {"speaker": "cy", "text": "me"},
        {"speaker": "cy", "text": "but be quick"},
    ],
    "relations": [
        {"x": 0, "y": 2, "type": "QAP"},
        {"x": 2, "y": 3, "type": "Contrast"},
        {"x": 1, "y": 3, "type": "Comment"},
    ],
}
MODDP = (
    "tv_1\t1\ttv_1\tA\t几点开门？\t1\t0,1\t<root>\n"
    "tv_1\t2\ttv_1\tB\t九点\t2\t1,2\tAnswer / Question answer pair\n"
    "tv_1\t3\ttv_1\tB\t因为要打扫\t3\t2,3\tExplanation\n"
    "tv_2\t4\ttv_2\tA\t走吧\t1\t0,1\t<root>\n"
)
LOG = """\
[09:00] <cy> old news
[09:01] <ann> how do i mount it?
=== bo has joined #help
[09:02] <bo> ann: use <mount>
[09:03]  * ann cheers
"""
ANNOTATION = "1 1 -\n2 2 -\n1 3 -\n3 4 -\n"


def linked(*lines):
    """A line is `speaker: text < head's turn label`. Turns are a minute apart."""
    said = [line.partition(" < ")[0].partition(": ") for line in lines]
    turns = [
        {"speaker": who or None, "text": text, "time": f"2024-05-01T09:{n:02}", "id": 100 + n}
        for n, (who, _, text) in enumerate(said)
    ]
    doc = make_dialogue(EN, turns, id="office")
    roots = [turn[0] for turn in doc._.turns]
    edges = [
        (turn[0], word, "dep") for turn in doc._.turns for word in turn[1:] if not word.is_space
    ]
    for root, line in zip(roots, lines, strict=True):
        if link := line.partition(" < ")[2].split():
            edges.append((roots[int(link[0])], root, link[1], 0.75))
    set_tree(doc, edges, roots)
    return doc


def group_chat():
    return linked(
        "ann: who has the key",
        "bo: is the printer working < 0 tp-chg",
        "cy: i do < 0 qst-ans",
        "cy: it is on my desk < 2 elbr",
        "<i>di: same question < 1 stm-rsp",
        "bo: can someone review <b>this</b> < 4 tp-chg",
    )
