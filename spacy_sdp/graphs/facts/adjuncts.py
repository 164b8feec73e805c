"""The times, places and other phrases that modify a verb."""

from collections.abc import Container

from spacy_sdp.core import Arc
from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.draft import Argument, Part
from spacy_sdp.graphs.facts.groups import Group
from spacy_sdp.graphs.facts.phrases import Phrases, Size
from spacy_sdp.graphs.facts.words import ADJECTIVE, ADVERB, LINK, PREPOSITION

_PLACE_TYPES = ("GPE", "LOC", "FAC")


def find_adjuncts(words: Phrases, group: Group, size: Size) -> list[Argument]:
    """In the order of the text."""
    arcs = (arc for word in group.members for arc in words.incoming[word])
    outside = {arc.head: arc for arc in arcs if arc.head not in group.words}
    found = (_adjunct(words, arc, group.verb, size) for _, arc in sorted(outside.items()))
    return [each for each in found if each]


def opening(words: Phrases, part: Part, verb: int, markers: Container[str]) -> int:
    """Where the words start that lead from a verb to its argument, and say nothing themselves."""
    start = part.first
    while (word := start - 1) != verb and word >= 0:
        is_quote = words.forms[word] in english.QUOTES and words.forms[word - 1] in markers
        is_idle = words.is_free(word) or words.arguments[word].get("ARG2") == part.head
        if not (is_idle and (is_quote or words.forms[word] in markers)):
            break
        start = word
    return start


def _adjunct(words: Phrases, arc: Arc, verb: int, size: Size) -> Argument | None:
    word, kind, form = arc.head, words.kinds[arc.head], words.forms[arc.head]
    if arc.label in ("loc", "measure") and form not in english.WH_WORDS:  # "left yesterday"
        part = Part(*_extent(words, word, verb, size), word, arc.score)
        is_place = form in english.PLACES or words.frames[word].startswith("place")
        is_time = words.is_time(word) or form == "ago"
        return Argument("place" if is_place else "time" if is_time else "amount", part.first, part)
    is_modifier = arc.label == "ARG1" or (arc.label == "subord" and kind is ADVERB)
    if not is_modifier or form in ("how", "why") or not form[0].isalpha():
        return None
    inner = words.edge(word, "ARG2")
    if inner and kind in (PREPOSITION, LINK):
        return with_marker(words, arc, inner, verb, size)
    is_scopal = arc.label == "ARG1" and (
        words.parents[arc.dependent] == word or words.frames[word].endswith("h")
    )
    if kind in (ADVERB, ADJECTIVE, PREPOSITION) and not is_scopal and form not in english.WH_WORDS:
        part = Part(*_extent(words, word, verb, size), word, arc.score)
        if words.is_time(word) or form == "ago":
            return Argument("time", part.first, part)
        return Argument("manner", part.first, part) if word > verb else None
    return None


def _extent(words: Phrases, word: int, verb: int, size: Size) -> tuple[int, int]:
    return words.phrase(word, verb, size, whole=True)


def with_marker(words: Phrases, arc: Arc, inner: Arc, verb: int, size: Size) -> Argument | None:
    """A preposition with its object, or a conjunction with its clause."""
    word, noun = arc.head, inner.dependent
    marker = min([word, *(each.dependent for each in words.outgoing[word] if each.label == "mwe")])
    marker = word if word - marker > 3 else marker
    if words.forms[marker] == "according" or words.forms[word] in english.CONTRASTING:
        return None
    boundary = verb if (noun < verb) != (noun < word) or noun < word else word
    first, last = _extent(words, noun, boundary, size)
    if noun < word:  # "the town in which we met"
        marker, last = first, min(last, word - 1)
        first = min(first, last)
    elif word < verb:
        last = min(last, verb - 1) if noun < verb else last
    part = Part(first, last, noun, min(arc.score, inner.score))
    if words.is_clause(noun):
        part = part._replace(first=opening(words, part, word, english.CLAUSE_OPENERS))
    if word < part.first:
        while words.forms[word + 1] in english.PREPOSITIONS and words.is_free(word + 1):
            word += 1
    name = " ".join(words.forms[marker : word + 1]) if marker <= word < noun else words.forms[word]
    return Argument(_role(words, arc.head, noun) or name, min(marker, part.first), part)


def _role(words: Phrases, preposition: int, noun: int) -> str | None:
    form, frame = words.forms[preposition], words.frames[preposition]
    if frame.startswith("p_temp") or form in english.ALWAYS_TIMING - {"since", "while"}:
        return "time"
    if words.is_time(noun) and form in english.TIMING:
        return "time"
    entity = words.tokens[noun].ent_type_
    is_named = entity in _PLACE_TYPES if entity else words.is_name(noun) and form in ("in", "at")
    is_place = is_named or words.forms[noun] in english.PLACES
    is_locating = form in english.ALWAYS_LOCATING | {"where"} or (
        form in english.LOCATING and is_place
    )
    return "place" if is_locating else None
