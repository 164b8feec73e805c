"""English sentences with another conjunction for their own, which then tells the relation.

The treebanks have *if* and *because* often, but *as long as* or *even though* hardly at all.
"""

from collections.abc import Iterable, Iterator
from random import Random

from spacy_sdp.core import Arc
from spacy_sdp.dialogues import Dialogue, Turn

_CONJUNCTIONS = {
    "cond": "if, unless, as long as, so long as, provided, provided that, in case, assuming",
    "cause": "because, because, since, since, cuz, cause, given that, now that",
    "cont": "although, though, even though, even though, even if, whereas",
    "temp": "when, after, before, until, as soon as, once",
}
_REPLACED = ("if", "because", "although", "though", "unless")


def reworded(sentences: Iterable[Dialogue], rng: Random) -> Iterator[Dialogue]:
    """For each relation, each sentence that has a clause which such a conjunction opens."""
    for sentence in sentences:
        incoming = {arc.dependent: arc for arc in sentence.arcs}
        for start in sentence.turns[0].edus or []:
            mark = incoming.get(start)
            clause = incoming.get(mark.head) if mark and mark.label == "mark" else None
            if (
                clause
                and clause.label in _CONJUNCTIONS
                and sentence.words[start].lower() in _REPLACED
            ):
                for relation, phrases in _CONJUNCTIONS.items():
                    phrase = rng.choice(phrases.split(", "))
                    phrase = phrase.capitalize() if sentence.words[start].istitle() else phrase
                    yield _replace(sentence, start, phrase.split(), clause._replace(label=relation))
                break


def _replace(sentence: Dialogue, start: int, phrase: list[str], clause: Arc) -> Dialogue:
    words = [*sentence.words[:start], *phrase, *sentence.words[start + 1 :]]
    moved = [old + (len(phrase) - 1) * (old > start) for old in range(len(sentence.words))]
    kept = (arc for arc in sentence.arcs if arc.dependent not in (start, clause.dependent))
    arcs = [Arc(moved[arc.head], moved[arc.dependent], arc.label) for arc in (*kept, clause)]
    verb, first = moved[clause.dependent], start + (phrase[0].lower() == "even")
    arcs += [Arc(verb, start, "advmod")] * (first > start) + [Arc(verb, first, "mark")]
    arcs += (Arc(first, word, "fixed") for word in range(first + 1, start + len(phrase)))
    turn = Turn(None, " ".join(words), words, [moved[edu] for edu in sentence.turns[0].edus or []])
    return Dialogue([turn], arcs, [moved[root] for root in sentence.turn_roots])
