"""Choosing among parses of unlabelled chats by confidence (Jiang et al., 2023, section 3.2)."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from spacy.tokens import Doc

from spacy_sdp.dialogues.conversion import doc_to_dialogue
from spacy_sdp.dialogues.records import Dialogue
from spacy_sdp.dialogues.turns import get_turns
from spacy_sdp.dialogues.view import get_confidence
from spacy_sdp.ml.selection import choose_view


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
