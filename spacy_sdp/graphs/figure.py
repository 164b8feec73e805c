"""What a drawing of a graph shows."""

from spacy_sdp.core import Structure, sentence_words
from spacy_sdp.drawing.figure import (
    Figure,
    Place,
    Row,
    compare,
    make_arrows,
    printable,
    shown_words,
)

_TOP = "top", "the main predicate"


def make_figures(
    graph: Structure, gold: Structure | None = None, caption: str = ""
) -> list[Figure]:
    """A figure for each sentence. Those that an edge joins, in either graph, share one."""
    span, words = graph.span, shown_words(graph, gold)
    joined = [(edge.head.i, edge.dependent.i) for edge in graph.edges]
    if gold:
        own = {other.i: word.i for other, word in zip(shown_words(gold), words, strict=True)}
        joined += [(own[edge.head.i], own[edge.dependent.i]) for edge in gold.edges]
    sentences = sentence_words(span, joined)
    forms = ([printable(span.doc[word].text) for word in each.tolist()] for each in sentences)
    rows = [Row(each, printable(caption)) for each in forms]
    arrows = make_arrows(graph, rows, _TOP)
    if gold:
        arrows = compare(arrows, make_arrows(gold, rows, _TOP), is_partial=False)
    figures = [Figure([row], [], gold is not None) for row in rows]
    for arrow in arrows:
        head = arrow.head and Place(0, arrow.head.word)
        moved = arrow._replace(head=head, dependent=Place(0, arrow.dependent.word))
        figures[arrow.dependent.row].arrows.append(moved)
    return figures
