"""What a drawing of a tree shows."""

from spacy_sdp.core import positions_of
from spacy_sdp.dialogues.discourse import Discourse, find_edus
from spacy_sdp.dialogues.turns import get_speaker, get_turns, turn_words
from spacy_sdp.drawing.figure import Figure, Row, compare, make_arrows, printable, shown_words

_ROOT = "root", "the main word"


def make_figures(tree: Discourse, gold: Discourse | None = None) -> list[Figure]:
    """One figure, with a row for each turn."""
    if not shown_words(tree, gold):
        return []
    span, edus, rows = tree.span, find_edus(tree), []
    starts, turns = {edu.start for edu in edus}, get_turns(span.doc)
    for number, (turn, words) in enumerate(zip(turns, turn_words(span.doc), strict=True)):
        shown = words[(words >= span.start) & (words < span.end)]
        if len(shown) or (not len(words) and span.start <= turn.start < span.end):
            forms = [printable(span.doc[word].text) for word in shown.tolist()]
            caption = printable(f"{number} {get_speaker(turn) or ''}")
            rows.append(Row(forms, caption, positions_of(starts, shown)))
    arrows = make_arrows(tree, rows, _ROOT, edus)
    if gold:
        arrows = compare(arrows, make_arrows(gold, rows, _ROOT, find_edus(gold)), is_partial=True)
    return [Figure(rows, arrows, gold is not None)]
