"""What a drawing of a tree shows."""

from bisect import bisect_left, bisect_right
from dataclasses import replace
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from spacy.tokens import Doc

from spacy_sdp.core import Edge, positions_of, storage
from spacy_sdp.dialogues.discourse import Discourse, find_edus
from spacy_sdp.dialogues.turns import get_speaker, get_turns, place_turns, turn_words
from spacy_sdp.drawing.figure import Figure, Row, compare, make_arrows, printable, shown_words

_ROOT = "root", "the main word"


class _Cuts(NamedTuple):
    """The places where a Doc can be cut between turns."""

    offsets: list[int]
    numbers: list[int]  # of the turn that starts at each


# Drawing a Doc piece by piece finds its turns once, for as long as its layers and length hold.
_cuts_cache: WeakKeyDictionary[Doc, tuple[object, int, _Cuts]] = WeakKeyDictionary()


def make_figures(tree: Discourse, gold: Discourse | None = None) -> list[Figure]:
    """One figure, with a row for each turn."""
    if not shown_words(tree, gold):
        return []
    first, tree = _with_own_turns(tree)
    gold = gold and _with_own_turns(gold)[1]
    span, edus, rows = tree.span, find_edus(tree), []
    starts, turns = {edu.start for edu in edus}, get_turns(span.doc)
    for number, (turn, words) in enumerate(zip(turns, turn_words(span.doc), strict=True), first):
        shown = words[(words >= span.start) & (words < span.end)]
        if len(shown) or (not len(words) and span.start <= turn.start < span.end):
            forms = [printable(span.doc[word].text) for word in shown.tolist()]
            caption = printable(f"{number} {get_speaker(turn) or ''}")
            rows.append(Row(forms, caption, positions_of(starts, shown)))
    arrows = make_arrows(tree, rows, _ROOT, edus)
    if gold:
        arrows = compare(arrows, make_arrows(gold, rows, _ROOT, find_edus(gold)), is_partial=True)
    return [Figure(rows, arrows, gold is not None)]


def _with_own_turns(tree: Any) -> tuple[int, Discourse]:
    """The tree on a Doc of only the turns that it touches, and the number of the first."""
    span, doc = tree.span, tree.span.doc
    if len(span) == len(doc):
        return 0, tree
    offsets, numbers = _cuts(doc)
    first, after = bisect_right(offsets, span.start_char) - 1, bisect_left(offsets, span.end_char)
    start = storage.token_at(doc, offsets[first]).i
    end = storage.token_at(doc, offsets[after]).i if after < len(offsets) else len(doc)
    part = storage.prune(doc[start:end])
    edges = [Edge(part[a.i - start], part[b.i - start], *rest) for a, b, *rest in tree.edges]
    roots = [part[root.i - start] for root in tree.turn_roots]
    text = part[span.start - start : span.end - start]
    return numbers[first], replace(tree, edges=edges, turn_roots=roots, text=text)


def _cuts(doc: Doc) -> _Cuts:
    layers, known = storage.read_layers(doc), _cuts_cache.get(doc)
    if known and known[0] is layers and known[1] == len(doc):
        return known[2]
    turns = enumerate(place_turns(doc))
    numbers = {0: 0} | {doc[turn.tokens[0]].idx: n for n, turn in turns if turn.tokens}
    cuts = _Cuts(list(numbers), list(numbers.values()))
    _cuts_cache[doc] = layers, len(doc), cuts
    return cuts
