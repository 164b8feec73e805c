"""Chinese sentences made of two clauses and a connective, which alone tells the relation.

The corpora have only a few hundred plain conditions, causes and contrasts, and fewer as typed.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from random import Random

from spacy_sdp.core import Arc
from spacy_sdp.dialogues import Dialogue, Turn
from spacy_sdp.dialogues.detector.lexicon import Lexicon
from spacy_sdp.training.conversations.connectives import CHINESE
from spacy_sdp.training.conversations.pieces import sentences, stack, without_words

_NONE = "-"


def _pattern(relation: str, firsts: str, seconds: str) -> tuple[str, list[str], list[str]]:
    """What may mark each clause. `*` stands for the relation's connectives."""
    first, second = (
        words.replace("*", " ".join(own[relation])).split()
        for words, own in zip((firsts, seconds), CHINESE, strict=True)
    )
    return relation, first, second


# Common words are repeated.
_PATTERNS = [
    *[_pattern("cond", "*" + " 如果 要是 只要" * 3, "- - - 就 就 那 那么")] * 2,
    _pattern("cond", "的话 的话 只有 除非", ""),
    _pattern("cause", "*" + " 因为 由于" * 3, "- - - - 所以 所以 因此 就"),
    _pattern("cause", "-", "*" + " 所以 因为" * 3),
    _pattern("cont", "*" + " 虽然 尽管" * 3, "- - - 但 但是 可是 还是 也 仍然 依然"),
    _pattern("cont", "-", "* 但是 可是 不过 可 只是 就是 而"),
]
_PARTNERS = {"的话": [_NONE, "就"], "只有": ["才"], "除非": ["否则", "不然", "才"]}
# These come after the subject.
_ADVERBS = ("就", "才", "也", "却", "还是", "仍然", "依然", "反而", "反倒")


def joined_clauses(found: Iterable[Dialogue], rng: Random) -> Iterator[Dialogue]:
    """Endless sentences, from short ones that have no connective.

    Most have the two clauses of one sentence, so that they differ from it in the connective alone.
    """
    known = Lexicon(CHINESE.add_to({relation: ["的话"] for relation in CHINESE.leading}))
    parts = [_clauses(each) for each in found if not any(known.find(each.words))]
    clauses = [own[0] for own in parts if len(own) == 1]
    pairs = [own for own in parts if len(own) == 2]
    while clauses:
        relation, firsts, seconds = rng.choice(_PATTERNS)
        opening = rng.choice(firsts)
        is_natural = pairs and rng.random() < 0.7
        first, second = rng.choice(pairs) if is_natural else rng.choices(clauses, k=2)
        first = _mark(first, opening, rng)
        second = _mark(second, rng.choice(seconds or _PARTNERS[opening]), rng)
        if rng.random() < 0.5:
            first = _insert(first, len(first.words), "，", "punc")
        if rng.random() < 0.5:
            second = _insert(second, len(second.words), "。", "punc")
        both = stack([first, second])
        head, dependent = both.turn_roots[:: -1 if relation == "cond" else 1]
        turn = Turn(None, " ".join(both.words), both.words, [0, len(first.words)])
        yield Dialogue([turn], [*both.arcs, Arc(head, dependent, relation)], [head])


def _clauses(sentence: Dialogue) -> list[Dialogue]:
    """Its EDUs without their punctuation, if all are short and whole."""
    (turn,) = sentence.turns
    own = list(sentences([replace(sentence, turns=[replace(turn, sentences=turn.edus)])]))
    is_usable = all(len(each.turn_roots) == 1 and 3 <= len(each.words) <= 11 for each in own)
    return list(map(_without_marks, own)) if is_usable else []


def _without_marks(clause: Dialogue) -> Dialogue:
    marks = {arc.dependent for arc in clause.arcs if arc.label == "punc"}
    return without_words(clause, marks - {arc.head for arc in clause.arcs})


def _mark(clause: Dialogue, connective: str, rng: Random) -> Dialogue:
    if connective == _NONE:
        return clause
    if connective == "的话":
        return _insert(clause, len(clause.words), connective, "adjct")
    (root,) = clause.turn_roots
    subjects = [arc.dependent for arc in clause.arcs if arc.head == root and arc.label == "subj"]
    may_follow = (
        any(connective in words for words in CHINESE.leading.values()) and rng.random() < 0.25
    )
    follows = subjects and (connective in _ADVERBS or may_follow)
    return _insert(clause, subjects[0] + 1 if follows else 0, connective, "adv")


def _insert(clause: Dialogue, place: int, word: str, label: str) -> Dialogue:
    """The new word hangs from the clause's root."""
    moved = [old + (old >= place) for old in range(len(clause.words))]
    words, root = [*clause.words[:place], word, *clause.words[place:]], moved[clause.turn_roots[0]]
    arcs = [Arc(moved[arc.head], moved[arc.dependent], arc.label) for arc in clause.arcs]
    return Dialogue(
        [Turn(None, " ".join(words), words, [0])], [*arcs, Arc(root, place, label)], [root]
    )
