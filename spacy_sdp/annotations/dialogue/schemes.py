"""What a tree's own labels tell: whose scheme they are, and which of them join EDUs."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable

from spacy_sdp.annotations.dialogue.records import DISCOURSE_LABELS, Dialogue
from spacy_sdp.annotations.glossary import GLOSSARIES


def nearest_scheme(labels: Iterable[str], lang: str) -> str:
    """`cddt` or `gum`, whichever has more of the labels. The language breaks a tie."""
    found = set(labels)
    schemes = ("gum", "cddt") if lang == "en" else ("cddt", "gum")
    return max(schemes, key=lambda scheme: len(found & GLOSSARIES[scheme].keys()))


def known_relations(labels: Iterable[str], lang: str = "") -> set[str]:
    """The discourse labels of both schemes, for a tree without EDUs. In UD, `expl` is syntactic."""
    relations = {*DISCOURSE_LABELS, *(label for label in GLOSSARIES["gum"] if "-" in label)}
    return relations - {"expl"} if nearest_scheme(labels, lang) == "gum" else relations


class LabelCounts:
    """How often each label is inside an EDU, and between two."""

    def __init__(self, dialogues: Iterable[Dialogue] = ()) -> None:
        self.inside: Counter[str] = Counter()
        self.between: Counter[str] = Counter()
        self.labels: set[str] = set()
        for dialogue in dialogues:
            self.add(dialogue)

    def add(self, dialogue: Dialogue) -> None:
        turns = list(zip(dialogue.turns, dialogue.ranges, strict=True))
        starts = [words.start + edu for turn, words in turns for edu in turn.edus or [0]]
        segmented = {word for turn, words in turns if turn.edus for word in words}
        for head, dependent, label, _ in dialogue.arcs:
            self.labels.add(label)
            if bisect_right(starts, head) != bisect_right(starts, dependent):
                self.between[label] += 1
            elif dependent in segmented:
                self.inside[label] += 1

    @property
    def is_cddt(self) -> bool:
        """Whether most labels are CDDT's, or no EDUs tell otherwise."""
        known = self.labels & GLOSSARIES["cddt"].keys()
        return not (self.inside or self.between) or 2 * len(known) > len(self.labels)

    @property
    def discourse_labels(self) -> list[str]:
        """CDDT's, or else the labels that mostly join EDUs, the commonest first."""
        if self.is_cddt:
            return list(DISCOURSE_LABELS)
        return [label for label, n in self.between.most_common() if n > self.inside[label]]
