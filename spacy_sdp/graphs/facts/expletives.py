"""The facts of "there is", "it is rare to" and "on the desk is", whose subjects come late."""

from collections.abc import Iterator
from dataclasses import replace

from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.draft import Argument, Draft, Part
from spacy_sdp.graphs.facts.groups import Group
from spacy_sdp.graphs.facts.phrases import FULL, Phrases, Size
from spacy_sdp.graphs.facts.shapes import split_modifier
from spacy_sdp.graphs.facts.stance import find_stance
from spacy_sdp.graphs.facts.words import ADJECTIVE, PREPOSITION

_LACKING = frozenset(("any", "little"))
_REACH = 7  # words from "it" to its adjective


def find_there(words: Phrases, group: Group) -> int | None:
    """The "there" before the words of a relation or, in a question, among or after them."""
    verb, start = group.verb, max(group.words[0] - 1, 0)
    if "there" not in (near := words.forms[start : verb + 2]):
        return None
    there = start + near.index("there")
    is_being = words.forms[verb] in english.COPULAS or words.frames[verb].startswith("v_there")
    return there if is_being and words.is_free(there) else None


def existence(words: Phrases, draft: Draft, there: int) -> Draft:
    """ "a crack | is in | the wall" if it says where, and otherwise "There | was | a vote"."""
    thing = draft.subject
    if thing is None or draft.object:
        return draft
    place = next((each for each in draft.arguments if each.marker == thing.last + 1), None)
    if found := split_modifier(words, thing):
        place = Argument("place", *found)
    if place and _says_where(words, place) and words.forms[thing.first] not in _LACKING:
        draft.subject, draft.object = replace(thing, last=place.marker - 1), place.part
        draft.relation = [*draft.relation, *range(place.marker, place.part.first)]
    else:
        draft.subject, draft.object = Part(there, there, there), thing
    return draft


def _says_where(words: Phrases, place: Argument) -> bool:
    marker, noun = words.forms[place.marker], place.part.head
    is_known = words.forms[place.part.first] == "the" or words.is_name(noun)
    is_known = is_known and words.forms[noun] not in english.DEEDS  # "on the part of"
    is_locating = marker in english.ALWAYS_LOCATING or (marker in ("in", "on", "at") and is_known)
    return is_locating and not words.is_time(noun)


def inverted_facts(words: Phrases, size: Size) -> Iterator[Draft]:
    """ "On the desk was a lamp" gives "a lamp | was on | the desk"."""
    for top in words.tops:
        if words.kinds[top] is not PREPOSITION or words.forms[top] == "from":
            continue
        thing, place = words.edge(top, "ARG1"), words.edge(top, "ARG2")
        if not (thing and place and top < place.dependent < thing.dependent):
            continue
        noun, where = thing.dependent, place.dependent
        subject = Part(*words.phrase(noun, where, size, whole=True), noun, thing.score)
        copula = subject.first - 1
        is_plain = copula > where and words.forms[copula - 1] != "there"
        if is_plain and words.forms[copula] in english.COPULAS and not words.is_clause(noun):
            first, last = words.phrase(where, top, size, whole=True)
            relation: list[int | str] = [copula, *words.forms[words.leftmost(top, -1) : first]]
            target = Part(first, min(last, copula - 1), where, place.score)
            stance = find_stance(words, top, noun)
            yield Draft(
                "preposition", subject, relation, target, Part(top, top, top), stance=stance
            )


def extraposed_facts(words: Phrases) -> Iterator[Draft]:
    """ "It is rare for a judge to resign" gives "for a judge to resign | is | rare"."""
    for it in words.find({"it"}):
        if it in words.parents:
            continue
        near = range(it + 1, min(it + _REACH, len(words.texts)))
        adjective = next((w for w in near if words.kinds[w] is ADJECTIVE), it)
        arc = words.edge(adjective, "ARG1")
        copulas = [w for w in range(it, adjective) if words.forms[w] in english.COPULAS]
        if words.forms[adjective + 1] in english.PAUSES or _has_own_phrase(words, adjective):
            continue
        if not (arc and copulas and arc.dependent > adjective and words.is_clause(arc.dependent)):
            continue
        last = words.phrase(arc.dependent, adjective, FULL, whole=True)[1]
        start = copulas[-1] + 1 + (words.forms[copulas[-1] + 1] in english.NEGATIONS)
        yield Draft(
            "adjective",
            Part(adjective + 1, last, arc.dependent, arc.score),
            [*range(it + 1, start)],
            Part(start, adjective, adjective),
            Part(copulas[-1], copulas[-1], copulas[-1]),
            negated=words.is_negated(adjective),
            stance=find_stance(words, adjective, None),
        )


def _has_own_phrase(words: Phrases, adjective: int) -> bool:
    """As in "it is vital to the firm that", unlike "vital to win" and "vital for it to win"."""
    marker = words.forms[adjective + 1]
    if marker == "to":
        return words.tags[adjective + 2] not in ("VB", "RB", "VERB", "")
    return marker != "for" and marker in english.PREPOSITIONS
