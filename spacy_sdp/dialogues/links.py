"""Links between whole turns: a corpus's, on a Doc, and how a parser's are scored against them."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from spacy.tokens import Doc

from spacy_sdp.core import storage
from spacy_sdp.core.counts import Counts
from spacy_sdp.dialogues.records import Dialogue, Link
from spacy_sdp.dialogues.schemes import ANSWER, NEW_THREAD
from spacy_sdp.dialogues.turns import turn_words

_LAYER = "link"
_ANSWERS = (ANSWER, "topic-question")


def write_links(doc: Doc, links: Iterable[Link]) -> None:
    """Store gold links, of which a turn may have several. An empty turn has none."""
    turns = turn_words(doc)
    own: dict[int, list[list[int | str | None]]] = {}
    for head, dependent, label in links:
        if len(turns[dependent]):
            own.setdefault(dependent, []).append([dependent - head, label])
    records = ((turns[turn].tolist(), {"links": each}) for turn, each in own.items())
    storage.write_layer(doc, _LAYER, records)


def read_links(doc: Doc) -> list[Link]:
    if not (records := storage.read_layers(doc).get(_LAYER)):
        return []
    turn_at = {doc[words[0]].idx: turn for turn, words in enumerate(turn_words(doc)) if len(words)}
    return [
        Link(turn - distance, turn, label)
        for record in records
        for distance, label in record.values["links"]
        if (turn := turn_at.get(record.origin, -1)) >= distance
    ]


def has_links(doc: Doc) -> bool:
    return _LAYER in storage.read_layers(doc)


def tree_links(dialogue: Dialogue) -> list[Link]:
    """The links that the tree makes. A turn that starts a thread, as the first does, has one."""
    turn_of = [turn for turn, words in enumerate(dialogue.ranges) for _ in words]
    links = [Link(turn, turn, NEW_THREAD) for turn in turn_of[:1] if dialogue.turn_roots]
    for arc in dialogue.arcs:
        head, dependent = sorted([turn_of[arc.head], turn_of[arc.dependent]])
        if head != dependent:
            links.append(Link(dependent if arc.label == NEW_THREAD else head, dependent, arc.label))
    return links


@dataclass
class LinkScores:
    """Pairs of turns: all that are linked, whatever the label, and questions with their answers."""

    links: Counts = field(default_factory=Counts)
    pairs: Counts = field(default_factory=Counts)

    def add(self, gold: Dialogue, found: Iterable[Link]) -> None:
        """Every gold link counts, also where a turn has several.

        A thread's start is a link only in a corpus that marks starts, as IRC does. There, turns
        with no link are context, and aren't scored.
        """
        right = gold.links or [link for link in tree_links(gold) if link.head != link.dependent]
        if any(link.head == link.dependent for link in right):
            annotated = {link.dependent for link in right}
            found = [link for link in found if link.dependent in annotated]
        else:
            found = [link for link in found if link.head != link.dependent]
        if right:
            self.links.add({link[:2] for link in right}, {link[:2] for link in found})
        if any(link.label for link in right):
            self.pairs.add(_pairs(right), _pairs(found))


def _pairs(links: Iterable[Link]) -> set[tuple[int, int]]:
    return {(head, dependent) for head, dependent, label in links if label in _ANSWERS}
