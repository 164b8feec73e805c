"""Choosing pseudo-labelled data by confidence (Jiang et al., 2023, section 3.2)."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import tee

from spacy.language import Language
from spacy.tokens import Doc

from spacy_sdp.dialogues import Dialogue, doc_to_dialogue
from spacy_sdp.dialogues.turns import get_turns
from spacy_sdp.dialogues.view import get_confidence
from spacy_sdp.graphs import get_graph, without_graphs

SURE = 0.98  # the threshold of Jiang et al. (2023)


def choose_view(confidences: Sequence[Sequence[float]], threshold: float) -> int | None:
    """Which of several analyses of one sample to keep: the surest of those whose every
    confidence exceeds the threshold."""
    passing = [view for view, each in enumerate(confidences) if each and min(each) > threshold]
    return max(passing, key=lambda view: sum(confidences[view]), default=None)


def parse_again(parsers: Sequence[Language], docs: Iterable[Doc]) -> list[Iterator[Doc]]:
    """Each parser's graphs over its own copies of the Docs."""

    def parse(nlp: Language, docs: Iterable[Doc]) -> Iterator[Doc]:
        copies = (Doc(nlp.vocab).from_bytes(doc.to_bytes()) for doc in docs)
        return nlp.pipe(map(without_graphs, copies))

    return list(map(parse, parsers, tee(docs, len(parsers))))


def select_graph(views: Sequence[Doc], threshold: float) -> Doc | None:
    """The surest of several parses of one sentence, if it has edges and is sure enough."""
    graphs = [get_graph(doc) for doc in views]
    view = choose_view([[g.confidence] if g and g.edges else [] for g in graphs], threshold)
    return None if view is None else views[view]


def select_turns(views: Sequence[Doc], threshold: float) -> Dialogue:
    """Merge parses of the same words into a partial tree.

    Each turn has its chosen view's arcs, or none. It keeps that view's link from another turn only
    if the link's own score exceeds the threshold too.
    """
    dialogues = [doc_to_dialogue(doc) for doc in views]
    incoming = [{arc.dependent: arc for arc in each.arcs} for each in dialogues]
    roots = [set(each.turn_roots) for each in dialogues]
    merged = Dialogue([], id=dialogues[0].id)
    ranges = dialogues[0].ranges
    for number, view in enumerate(_choices(views, threshold)):
        if view is None:
            merged.turns.append(replace(dialogues[0].turns[number], edus=None, signals=None))
            continue
        merged.turns.append(dialogues[view].turns[number])
        for word in ranges[number]:
            is_root, arc = word in roots[view], incoming[view].get(word)
            if is_root:
                merged.turn_roots.append(word)
            if arc and (not is_root or arc.score > threshold):
                merged.arcs.append(arc)
    return merged


def _choices(views: Sequence[Doc], threshold: float) -> Iterator[int | None]:
    for turns in zip(*map(get_turns, views), strict=True):
        yield choose_view([get_confidence(turn) or () for turn in turns], threshold)
