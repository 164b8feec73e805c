"""The facts inside noun phrases: appositions, titles, possessives and the places of names."""

from collections.abc import Iterator

from spacy_sdp.core import Arc
from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.draft import Draft, Part
from spacy_sdp.graphs.facts.phrases import Phrases, Size
from spacy_sdp.graphs.facts.words import NOUN, PREPOSITION


def noun_facts(words: Phrases, size: Size) -> Iterator[Draft]:
    for arc in words.arcs:
        if arc.label == "appos":
            yield from _appositions(words, arc, size)
        elif arc.label == "compound":
            yield from _titles(words, arc)
        elif arc.label == "poss":
            yield from _possessions(words, arc)
        elif arc.label == "ARG1" and words.forms[arc.head] in ("in", "near"):
            yield from _locations(words, arc)


def _part(words: Phrases, word: int, other: int, size: Size, score: float = 1.0) -> Part:
    return Part(*words.phrase(word, other, size), word, score)


def _appositions(words: Phrases, arc: Arc, size: Size) -> Iterator[Draft]:
    """ "Lena Ortiz, the mayor". The name is the subject, wherever it stands."""
    if words.kinds[arc.head] is not NOUN or words.kinds[arc.dependent] is not NOUN:
        return
    if words.forms[arc.dependent] in english.PRONOUNS:
        return
    first = _part(words, arc.dependent, arc.head, Size.BARE)
    for word, score, _ in words.conjuncts(arc._replace(head=arc.dependent, dependent=arc.head)):
        second = _part(words, word, first.last if word > first.head else first.first, size, score)
        is_name_last = words.is_name(word) and not words.is_name(first.head)
        subject, target = (second, first) if is_name_last else (first, second)
        yield Draft("apposition", subject, ["is"], target)


def _titles(words: Phrases, arc: Arc) -> Iterator[Draft]:
    """ "President Ana Silva", "spokesman Tom Reed"."""
    title, name, form = arc.head, arc.dependent, words.forms[arc.head]
    is_role = words.texts[title].islower() and words.kinds[title] is NOUN
    is_role = (
        is_role and not words.is_name(title) and words.texts[name].istitle() and title + 1 < name
    )
    if words.tokens[name].ent_type_ not in ("", "PERSON"):
        return
    if not (title < name and words.is_name(name) and (form in english.TITLES or is_role)):
        return
    if all(words.is_name(word) or words.texts[word].istitle() for word in range(title + 1, name)):
        role = _part(words, title, title + 1, Size.BARE, arc.score)
        yield Draft("title", Part(title + 1, name, name), ["is"], role)


def _possessions(words: Phrases, arc: Arc) -> Iterator[Draft]:
    """ "the farmer's tractor"."""
    owner, thing = arc.head, arc.dependent
    if owner >= thing or words.forms[owner] in english.PRONOUNS or words.is_time(owner):
        return
    subject = _part(words, owner, thing, Size.BARE, arc.score)
    start = subject.last + 1 + words.forms[subject.last + 1].startswith("'")
    start += words.forms[start] in english.QUOTES
    last = words.phrase(thing, owner, Size.BARE)[1]
    yield Draft("possessive", subject, ["has"], Part(min(start, thing), last, thing))


def _locations(words: Phrases, arc: Arc) -> Iterator[Draft]:
    """ "the Louvre in Paris"."""
    word, name, inner = arc.head, arc.dependent, words.edge(arc.head, "ARG2")
    if not inner or word != name + 1 or words.kinds[word] is not PREPOSITION:
        return
    place = inner.dependent
    is_capital = words.texts[name].istitle() and words.kinds[name] is NOUN and name > 0
    if is_capital and place > word and words.is_name(place) and not words.is_time(place):
        subject = _part(words, name, word, Size.BARE, arc.score)
        target = _part(words, place, word, Size.BARE, inner.score)
        yield Draft("location", subject, ["is", word], target, Part(word, word, word))
