"""Words that leave no doubt about a relation, and correcting a model's trees by them.

The annotated dialogues have so few conditions, causes and contrasts that a teacher often takes one
for an elaboration. Its pupils shouldn't.
"""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from random import Random
from typing import NamedTuple

from spacy_sdp.core import Arc
from spacy_sdp.dialogues.detector.lexicon import Lexicon
from spacy_sdp.dialogues.records import Dialogue

_CONDITION = "cond"
_SENTENCE_ENDS = frozenset("。？！?!.")
_OPENING = 3  # words in which a clause's connective starts


class Connectives(NamedTuple):
    leading: dict[str, list[str]]  # of a clause that waits for the next
    following: dict[str, list[str]]  # of a clause that looks back

    def add_to(self, lexicon: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
        return {
            signal: list(dict.fromkeys([*words, *(w for own in self for w in own.get(signal, []))]))
            for signal, words in lexicon.items()
        }


def _words(**lists: str) -> dict[str, list[str]]:
    return {label: words.split(", ") for label, words in lists.items()}


CHINESE = Connectives(
    _words(
        cond="如果, 要是, 只要, 假如, 假设, 假使, 倘若, 若, 若是, 如若, 万一, 除非, 一旦, 如果说",
        cause="因为, 由于, 既然, 因, 鉴于, 多亏, 幸亏",
        cont="虽然, 尽管, 虽说, 虽, 即使, 即便, 就算, 哪怕, 固然, 虽然说",
    ),
    _words(
        cond="否则, 不然, 要不然, 除非",
        cause="所以, 因此, 因而, 于是, 导致, 以致, 以至于, 致使, 因为, 是因为, 是由于, 所以说",
        cont="但是, 但, 可是, 不过, 却, 然而, 反而, 而是, 反倒",
    ),
)
ENGLISH = Connectives(
    _words(
        cond="if, unless, as long as, so long as, provided, provided that, in case, assuming",
        cause="because, cause, 'cause, cuz, coz, bc, due to",
        cont="although, though, even though, even if, whereas, despite",
    ),
    _words(
        cond="if, unless, as long as, so long as, provided, provided that, in case, otherwise",
        cause="because, 'cause, cuz, coz, bc, so, therefore, thus, hence, as a result, that's why",
        cont="but, although, though, tho, even though, even if, whereas, however, yet",
    ),
)


def follow_connectives(
    dialogues: Iterable[Dialogue], connectives: Connectives, labels: Sequence[str]
) -> list[Dialogue]:
    """Where an arc with one of these labels joins neighbouring EDUs, a connective overrules it.

    A leading condition hangs from the clause after it. The dialogues are changed in place.
    """
    leading, following = map(Lexicon, connectives)
    dialogues = list(dialogues)
    for dialogue in dialogues:
        incoming = {arc.dependent: arc for arc in dialogue.arcs}
        forms = dialogue.words
        for turn, words in zip(dialogue.turns, dialogue.ranges, strict=True):
            bounds = [words.start + edu for edu in (*(turn.edus or [0]), len(words))]
            edus = [forms[start:end] for start, end in pairwise(bounds)]
            for word in words:
                arc = incoming.get(word)
                if not (arc and arc.head in words and arc.label in labels):
                    continue
                first, second = sorted(bisect_right(bounds, end) - 1 for end in arc[:2])
                if second != first + 1:
                    continue
                back = _relation(following, edus[second])
                is_open = edus[first][-1] not in _SENTENCE_ENDS
                ahead = _relation(leading, edus[first], 2 * _OPENING) if is_open else None
                if ahead == _CONDITION and not back and arc.head < word:
                    _reverse(dialogue, incoming, arc)
                elif back or ahead:
                    incoming[word] = arc._replace(label=back or ahead or arc.label)
        dialogue.arcs = [incoming[word] for word in sorted(incoming)]
    return dialogues


def reworded(sentence: Dialogue, connectives: Connectives, rng: Random) -> Dialogue:
    """With others of the same kind for its connectives, so that the rare ones are learned too."""
    kinds = {word: words for own in connectives[::-1] for words in own.values() for word in words}
    forms = [rng.choice(kinds.get(form, [form])) for form in sentence.words]
    turn = replace(sentence.turns[0], words=forms, text=" ".join(forms))
    return replace(sentence, turns=[turn])


def _relation(lexicon: Lexicon, edu: Sequence[str], reach: int = _OPENING) -> str | None:
    """In English, a connective is the first word. In Chinese, a subject may come before it."""
    match = next(lexicon.find(edu[: reach + 2]), None)
    if match is None or match.start >= (1 if edu[match.start].isascii() else reach):
        return None
    return lexicon.signals[int(lexicon.members[match.entry].argmax())]


def _reverse(dialogue: Dialogue, incoming: dict[int, Arc], arc: Arc) -> None:
    """The main clause takes the condition's place, unless that is to hang from a later clause."""
    condition, main = arc[:2]
    above = incoming.get(condition)
    if above and (above.label == _CONDITION or above.head > condition):
        return
    del incoming[main]
    if above:
        incoming[main] = above._replace(dependent=main)
    dialogue.turn_roots = [main if root == condition else root for root in dialogue.turn_roots]
    incoming[condition] = Arc(main, condition, _CONDITION)
