"""Finding errors in a dialogue's annotation. They are reported and masked, never filled in."""

from collections import Counter
from collections.abc import Callable

from spacy_sdp.core import warn
from spacy_sdp.core.edge import cycles
from spacy_sdp.dialogues.records import Dialogue


def mask_errors(dialogue: Dialogue, name: Callable[[int], str]) -> list[str]:
    """Drop the arcs that can't be part of a tree, and describe each error by its word's `name`."""
    arcs = Counter(dialogue.arcs)
    errors = [f"a repeated arc to {name(arc.dependent)}" for arc in arcs if arcs[arc] > 1]

    turn_of = {word: turn for turn, words in enumerate(dialogue.ranges) for word in words}
    roots = set(dialogue.turn_roots)
    n_heads = Counter(arc.dependent for arc in arcs)
    n_heads.update(roots & {a.dependent for a in arcs if turn_of[a.head] == turn_of[a.dependent]})
    masked = {word for word, count in n_heads.items() if count > 1}
    errors += (f"several heads at {name(word)}" for word in sorted(masked))

    heads = {arc.dependent: arc.head for arc in arcs if arc.dependent not in masked}
    for cycle in cycles(heads):
        errors.append(f"a cycle through {name(min(cycle))}")
        masked.update(cycle)

    roots.update(arc.dependent for arc in arcs if turn_of[arc.head] != turn_of[arc.dependent])
    dialogue.arcs = sorted(
        (a for a in arcs if a.dependent not in masked), key=lambda a: a.dependent
    )
    dialogue.turn_roots = sorted(roots - masked)
    return errors


def find_gaps(dialogue: Dialogue, name: Callable[[int], str]) -> list[str]:
    """Describe what keeps a tree from being whole."""
    attached = {arc.dependent for arc in dialogue.arcs}
    headless = sorted(set(range(len(dialogue.words))).difference(attached, dialogue.turn_roots))
    loose_roots = [root for root in dialogue.turn_roots if root not in attached][1:]
    return [
        *(f"no head at {name(word)}" for word in headless),
        *(f"no link to another turn at {name(root)}" for root in loose_roots),
    ]


def report(place: str, errors: list[str]) -> None:
    if errors:
        more = f"; and {len(errors) - 8:,} more" if len(errors) > 8 else ""
        message = f"{place}: masked annotation errors: {'; '.join(errors[:8])}{more}"
        warn(message)
