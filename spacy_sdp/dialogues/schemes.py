"""The label schemes of trees, and which labels join EDUs."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable

from spacy_sdp.core.schemes import CDDT, GUM, UD_CDDT, Scheme, recognize
from spacy_sdp.dialogues.records import DISCOURSE_LABELS, Dialogue

DEFAULT_SIGNAL = CDDT.default_relation
ANSWER = "qst-ans"
NEW_THREAD = "tp-chg"  # a turn that starts a thread hangs from the one before by this label
RELATIONS = frozenset(CDDT.relations + GUM.relations)
_SCHEMES = (CDDT, GUM, UD_CDDT)


def tree_scheme(labels: Iterable[str], lang: str = "") -> Scheme:
    """The nearest to a tree that names none. The language breaks a tie."""
    return recognize(labels, (GUM, CDDT, UD_CDDT) if lang == "en" else _SCHEMES) or CDDT


def corpus_scheme(labels: Iterable[str]) -> Scheme | None:
    """The one that has most of a corpus's labels, unless those are the user's own."""
    return recognize(labels, _SCHEMES, tolerance=0.49)


def known_relations(scheme: Scheme) -> frozenset[str]:
    """The discourse labels of any scheme, but for those that are syntactic in this one."""
    return RELATIONS - scheme.glossary.keys() | frozenset(scheme.relations)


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
        return not (self.inside or self.between) or corpus_scheme(self.labels) is CDDT

    @property
    def discourse_labels(self) -> list[str]:
        """CDDT's, or else the labels that mostly join EDUs, the commonest first."""
        if self.is_cddt:
            return list(DISCOURSE_LABELS)
        return [label for label, n in self.between.most_common() if n > self.inside[label]]
