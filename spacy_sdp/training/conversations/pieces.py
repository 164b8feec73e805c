"""Cutting annotated dialogues apart, and putting the pieces together in other ways."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from spacy_sdp.dialogues.records import Dialogue, Link, Turn, join_words


def sentences(dialogues: Iterable[Dialogue]) -> Iterator[Dialogue]:
    """Each sentence, or each turn that names none, with the arcs inside it."""
    for dialogue in dialogues:
        incoming = {arc.dependent: arc for arc in dialogue.arcs}
        roots = set(dialogue.turn_roots)
        for turn, words in zip(dialogue.turns, dialogue.ranges, strict=True):
            for start, end in pairwise([*(turn.sentences or [0]), len(words)] if words else []):
                own, forms = words[start:end], (turn.words or [])[start:end]
                edus = [0, *(edu - start for edu in turn.edus or [] if start < edu < end)]
                piece = Dialogue([Turn(None, " ".join(forms), forms, edus if turn.edus else None)])
                for place, word in enumerate(own):
                    if (arc := incoming.get(word)) and arc.head in own:
                        piece.arcs.append(arc._replace(head=arc.head - own.start, dependent=place))
                    elif arc or word in roots:
                        piece.turn_roots.append(place)
                yield piece


def stack(pieces: Iterable[Dialogue]) -> Dialogue:
    """One dialogue with all the turns, and no new links."""
    whole, offset = Dialogue([]), 0
    for piece in pieces:
        whole.turns += piece.turns
        whole.turn_roots += (offset + root for root in piece.turn_roots)
        whole.arcs += (
            arc._replace(head=offset + arc.head, dependent=offset + arc.dependent)
            for arc in piece.arcs
        )
        offset += len(piece.words)
    return whole


def without_words(sentence: Dialogue, dropped: Collection[int]) -> Dialogue:
    """A sentence without some words, of which none heads another."""
    kept = [word for word in range(len(sentence.words)) if word not in dropped]
    places = {word: place for place, word in enumerate(kept)}
    (turn,) = sentence.turns
    forms = [form for word, form in enumerate(sentence.words) if word in places]
    starts = {sum(word < edu for word in kept) for edu in turn.edus or []} - {len(kept)}
    arcs = [
        arc._replace(head=places[arc.head], dependent=places[arc.dependent])
        for arc in sentence.arcs
        if arc.dependent in places
    ]
    text = " ".join(forms) if " " in turn.text else join_words(forms)
    roots = [places[root] for root in sentence.turn_roots]
    return Dialogue([Turn(None, text, forms, sorted(starts) or None)], arcs, roots)


def select_turns(dialogue: Dialogue, numbers: Sequence[int]) -> Dialogue:
    """These turns, in this order, and the links among them."""
    places = {number: place for place, number in enumerate(numbers)}
    links = [
        Link(places[head], places[dependent], label)
        for head, dependent, label in dialogue.links
        if head in places and dependent in places
    ]
    return Dialogue([replace(dialogue.turns[number]) for number in numbers], links=links)


def stretches(log: Dialogue, length: int, context: int) -> Iterator[Dialogue]:
    """The annotated part of a long log in stretches, each after some turns that aren't scored."""
    first = min(link.dependent for link in log.links)
    last = max(link.dependent for link in log.links)
    for start in range(first, last + 1, length):
        own = replace(log, links=[k for k in log.links if start <= k.dependent < start + length])
        yield select_turns(own, range(max(0, start - context), min(start + length, last + 1)))
