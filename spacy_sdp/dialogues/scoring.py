"""The dialogue metrics of Jiang et al. (2023), and the F1 of words, EDUs and links."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate, pairwise, zip_longest
from typing import Any

from spacy import registry
from spacy.training import Example

from spacy_sdp.core import SdpError
from spacy_sdp.core.counts import Counts, normalize
from spacy_sdp.dialogues.conversion import doc_to_dialogue
from spacy_sdp.dialogues.links import LinkScores, tree_links
from spacy_sdp.dialogues.records import Dialogue, Link
from spacy_sdp.dialogues.schemes import ANSWER, LabelCounts
from spacy_sdp.dialogues.turns import has_turns

Place = tuple[int, int, int]  # a word's turn, and its range among that turn's characters
Attachment = tuple[Place | None, str]  # the head, which is None for a turn's root, and the label


@dataclass
class Accuracy:
    """How many gold arcs there are, how many have the right head, and how many the label too."""

    gold: int = 0
    attached: int = 0
    labelled: int = 0

    @property
    def uas(self) -> float | None:
        return self.attached / self.gold if self.gold else None

    @property
    def las(self) -> float | None:
        return self.labelled / self.gold if self.gold else None


@dataclass
class DialogueScores:
    """The accuracy of arcs inside EDUs and between them, and the F1 of words and of EDUs.

    `replies` has the F1 of links between turns, and the two after it have the baselines'.
    """

    n_dialogues: int = 0
    inner: Accuracy = field(default_factory=Accuracy)
    inter: Accuracy = field(default_factory=Accuracy)
    words: Counts = field(default_factory=Counts)
    edus: Counts = field(default_factory=Counts)
    per_label: dict[str, Counts] = field(default_factory=dict)
    replies: LinkScores = field(default_factory=LinkScores)
    previous_turn: LinkScores = field(default_factory=LinkScores)
    question_mark: LinkScores = field(default_factory=LinkScores)

    def to_dict(self, *, per_label: bool = False, replies: bool = False) -> dict[str, Any]:
        """Fractions, and None for what the gold has nothing of."""
        scores: dict[str, Any] = {}
        for name, arcs in {"inner": self.inner, "inter": self.inter}.items():
            scores |= {f"{name}_uas": arcs.uas, f"{name}_las": arcs.las}
        counted = {"edu": self.edus, "word": self.words}
        if replies:
            counted |= {"link": self.replies.links, "previous_turn": self.previous_turn.links}
            counted |= {"qa": self.replies.pairs, "question_mark": self.question_mark.pairs}
        for name, counts in counted.items():
            scores |= {f"{name}_{k}": v if counts.gold else None for k, v in _prf(counts).items()}
        if per_label:
            scores["per_label"] = {label: _prf(c) for label, c in sorted(self.per_label.items())}
        return scores


def score_dialogues(
    gold: Iterable[Dialogue],
    system: Iterable[Dialogue],
    *,
    discourse_labels: Collection[str] | None = None,
) -> DialogueScores:
    """Compare dialogues with the same turns, whose words may be split differently.

    An arc is `inter` if in the gold it joins two turns or has a discourse label, and else `inner`.
    Being a turn's root counts as an inner arc. What the gold leaves out is not scored. By default,
    each gold dialogue's own labels and EDUs tell which labels are discourse labels.
    """
    scores = DialogueScores()
    for right, found in zip_longest(gold, system):
        scores.n_dialogues += 1
        _check_texts(right, found, scores.n_dialogues)
        _add_words_and_edus(scores, right, found)
        own = (
            LabelCounts([right]).discourse_labels if discourse_labels is None else discourse_labels
        )
        _add_arcs(scores, _attachments(right), _attachments(found), own)
        scores.replies.add(right, tree_links(found) or found.links)
        scores.previous_turn.add(right, _previous_turns(right))
        scores.question_mark.add(right, _after_question_marks(right))
    return scores


def _previous_turns(dialogue: Dialogue) -> Iterator[Link]:
    """The baseline for links: each turn replies to the one before."""
    return (Link(max(turn - 1, 0), turn) for turn in range(len(dialogue.turns)))


def _after_question_marks(dialogue: Dialogue) -> Iterator[Link]:
    """The baseline for pairs: another speaker's next turn answers a turn with a question mark."""
    waiting: list[int] = []
    for number, (turn, following) in enumerate(pairwise(dialogue.turns)):
        waiting += [number] * ("?" in turn.text or "？" in turn.text)
        if following.speaker != turn.speaker:
            yield from (Link(question, number + 1, ANSWER) for question in waiting)
            waiting = []


def _check_texts(gold: Dialogue | None, system: Dialogue | None, number: int) -> None:
    if gold is None or system is None:
        raise SdpError(f"the {'system' if gold else 'gold'} ends after {number - 1:,} dialogues")
    place = f"dialogue {number}" + (f" (id {gold.id})" if gold.id else "")
    if len(gold.turns) != len(system.turns):
        counts = f"{len(gold.turns)} turns in the gold and {len(system.turns)} in the system"
        raise SdpError(f"{place} has {counts}")
    for index, (right, found) in enumerate(zip(gold.turns, system.turns, strict=True)):
        if _spelling(right.words or [right.text]) != _spelling(found.words or [found.text]):
            texts = f"{right.text!r:.60} in the gold and {found.text!r:.60} in the system"
            raise SdpError(f"the texts differ: {place}, turn {index} is {texts}")


def _spelling(words: list[str]) -> str:
    return "".join(map(normalize, words))


def _places(dialogue: Dialogue) -> list[list[Place]]:
    offsets = (
        accumulate((len(normalize(word)) for word in turn.words or []), initial=0)
        for turn in dialogue.turns
    )
    return [[(turn, *pair) for pair in pairwise(each)] for turn, each in enumerate(offsets)]


def _add_words_and_edus(scores: DialogueScores, gold: Dialogue, system: Dialogue) -> None:
    turns = zip(gold.turns, system.turns, _places(gold), _places(system), strict=True)
    for right, found, right_words, found_words in turns:
        scores.words.add(set(right_words), set(found_words))
        if right.edus:
            boundaries = {right_words[word][1] for word in right.edus[1:]}
            scores.edus.add(boundaries, {found_words[w][1] for w in (found.edus or [])[1:]})


def _attachments(dialogue: Dialogue) -> dict[tuple[Place, bool], Attachment]:
    """Each word's attachment inside its turn, and any link from another turn."""
    places = [place for words in _places(dialogue) for place in words]
    attachments: dict[tuple[Place, bool], Attachment] = {
        (places[root], False): (None, "root") for root in dialogue.turn_roots
    }
    for arc in dialogue.arcs:
        head, dependent = places[arc.head], places[arc.dependent]
        attachments[dependent, head[0] != dependent[0]] = head, arc.label
    return attachments


def _add_arcs(
    scores: DialogueScores,
    gold: dict[tuple[Place, bool], Attachment],
    system: dict[tuple[Place, bool], Attachment],
    discourse_labels: Collection[str],
) -> None:
    for (word, is_link), (head, label) in gold.items():
        found = system.get((word, is_link))
        accuracy = scores.inter if is_link or label in discourse_labels else scores.inner
        accuracy.gold += 1
        accuracy.attached += found is not None and found[0] == head
        accuracy.labelled += found == (head, label)
        counts = scores.per_label.setdefault(label, Counts())
        counts.gold += 1
        counts.correct += found == (head, label)
    annotated = {word for word, _ in gold}
    labels = Counter(label for (word, _), (_, label) in system.items() if word in annotated)
    for label, count in labels.items():
        scores.per_label.setdefault(label, Counts()).system += count


def _prf(counts: Counts) -> dict[str, float]:
    return {"p": counts.precision, "r": counts.recall, "f": counts.f}


@registry.scorers("spacy_sdp.tree_scorer.v1")
def make_tree_scorer() -> Callable:
    """Score a tree's inner and inter arcs, its labels and its EDUs."""
    return partial(_score, prefixes=("inner", "inter", "edu", "per_label"))


@registry.scorers("spacy_sdp.edu_scorer.v1")
def make_edu_scorer() -> Callable:
    """Score the EDU boundaries inside turns."""
    return partial(_score, prefixes=("edu",))


def _score(
    examples: Iterable[Example],
    *,
    prefixes: tuple[str, ...],
    discourse_labels: Collection[str] | None = None,
    **_: Any,
) -> dict[str, Any]:
    examples = list(examples)
    if any(has_turns(eg.reference) and not has_turns(eg.predicted) for eg in examples):
        raise SdpError(
            "The pipeline wasn't given the gold's turns, which spaCy's own corpus reader drops. "
            "Read dialogues with spacy_sdp.DialogueCorpus.v1, or score with `spacy-sdp evaluate`."
        )
    scores = score_dialogues(
        (doc_to_dialogue(example.reference) for example in examples),
        (doc_to_dialogue(example.predicted) for example in examples),
        discourse_labels=discourse_labels,
    ).to_dict(per_label=True)
    names = {name: name for name in scores} | {"per_label": "dialogue_per_label"}
    return {names[name]: value for name, value in scores.items() if name.startswith(prefixes)}
