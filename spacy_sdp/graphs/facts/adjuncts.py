"""The times, places and other phrases that modify a verb."""

from collections.abc import Container

from spacy_sdp.core import Arc
from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.draft import Argument, Part
from spacy_sdp.graphs.facts.groups import Group
from spacy_sdp.graphs.facts.phrases import BARE, Phrases, Size
from spacy_sdp.graphs.facts.words import ADJECTIVE, ADVERB, LINK, PREPOSITION

_ALWAYS_TIMING = english.ALWAYS_TIMING - {"since", "while"}
_MODIFYING = frozenset(("ARG1", "loc", "measure", "piece", "subord"))
_PLACE_TYPES = ("GPE", "LOC", "FAC")


def find_adjuncts(words: Phrases, group: Group, size: Size) -> list[Argument]:
    """In the order of the text."""
    outside = {}
    for word in group.members:
        for arc in words.incoming[word]:
            if arc.label in _MODIFYING and arc.head not in group.words:
                outside[arc.head] = arc
    found = []
    for word in sorted(outside):
        if adjunct := _adjunct(words, outside[word], group.verb, size):
            found.append(adjunct)
    return found


def opening(words: Phrases, part: Part, verb: int, markers: Container[str]) -> int:
    """Where the words start that lead from a verb to its argument, and say nothing themselves."""
    start = part.first
    while (word := start - 1) != verb and word >= 0:
        form = words.forms[word]
        if not (form in markers or (form in english.QUOTES and words.forms[word - 1] in markers)):
            break
        is_lone = words.arguments[word] == {"ARG1": verb} and form == "by"
        if not (is_lone or words.is_free(word) or words.arguments[word].get("ARG2") == part.head):
            break
        start = word
    return start


def _adjunct(words: Phrases, arc: Arc, verb: int, size: Size) -> Argument | None:
    word, label = arc.head, arc.label
    kind, form = words.kinds[word], words.forms[word]
    if label in ("loc", "measure") and form not in english.WH_WORDS:  # "left yesterday"
        if word < verb and words.noun_above(verb) == word:
            if form in english.CIRCUMSTANCES:
                return None  # "the last time we met"
            size = BARE
        opener = word + 1 + (words.forms[word + 1] == ",")
        if opener < verb and words.forms[opener] in ("where", "when"):  # "Lima, where we met"
            role = "place" if words.forms[opener] == "where" else "time"
            return _plain(words, arc, opener, BARE, role)
        is_place = form in english.PLACES or words.frames[word].startswith("place")
        is_time = words.is_time(word) or form in ("ago", "late", "early", "time", "times")
        return _plain(
            words, arc, verb, size, "place" if is_place else "time" if is_time else "amount"
        )
    if label in ("piece", "subord") and word > verb and kind is not ADVERB:  # "left angry"
        found = _plain(words, arc, verb, size, "complement")
        found.marker = found.part.first = opening(words, found.part, verb, english.JOINING)
        return None if words.forms[found.marker - 1] in english.PAUSES else found
    is_modifier = label == "ARG1" or (label == "subord" and kind is ADVERB)
    if not is_modifier or form in ("how", "why", "please") or not form[0].isalpha():
        return None
    if (kind is PREPOSITION or kind is LINK) and (inner := words.edge(word, "ARG2")):
        return with_marker(words, arc, inner, verb, size)
    is_scopal = label == "ARG1" and (
        words.parents[arc.dependent] == word or words.frames[word].endswith("h")
    )
    if is_scopal or kind not in (ADVERB, ADJECTIVE, PREPOSITION) or form in english.WH_WORDS:
        return None
    if words.is_time(word) or form == "ago":
        return _plain(words, arc, verb, size, "time")
    return _plain(words, arc, verb, size, "manner") if word > verb else None


def _plain(words: Phrases, arc: Arc, verb: int, size: Size, role: str) -> Argument:
    first, last = words.phrase(arc.head, verb, size, True)
    first -= (
        words.forms[first - 1] == "as" == words.forms[first + 1] and first < last
    )  # "as fast as"
    return Argument(role, first, Part(first, last, arc.head, arc.score))


def with_marker(words: Phrases, arc: Arc, inner: Arc, verb: int, size: Size) -> Argument | None:
    """A preposition with its object, or a conjunction with its clause."""
    word, noun, forms = arc.head, inner.dependent, words.forms
    marker = word
    for each in words.outgoing[word]:
        if each.label == "mwe" and word - 3 <= each.dependent < marker:  # "in spite of"
            marker = each.dependent
    if forms[marker] == "according" or forms[word] in english.CONTRASTING:
        return None
    role = _role(words, word, noun)
    if (
        noun < word
        and forms[noun] in english.CIRCUMSTANCES
        and noun < verb
        and forms[word + 1] == "which"
    ):
        return None
    if noun < word:  # "the town in which we met", "years ago"
        first, last = words.phrase(
            noun, verb, BARE if words.noun_above(verb) == noun else size, True
        )
        is_after = noun == word - 1 and forms[word + 1] not in english.WH_WORDS
        last = word if is_after else min(last, word - 1)
        part = Part(min(first, last), last, noun, min(arc.score, inner.score))
        return Argument(role or forms[word], part.first, part)
    first, last = words.phrase(noun, verb if noun < verb else word, size, True)
    part = Part(first, last, noun, min(arc.score, inner.score))
    if words.is_clause(noun):
        part.first = opening(words, part, word, english.CLAUSE_OPENERS)
    while word + 1 < noun and forms[word + 1] in english.PREPOSITIONS and words.is_free(word + 1):
        word += 1
    if word + 1 < part.first and forms[word + 1].isalnum() and words.tags[word + 1] != "CC":
        part.first = word + 1  # whatever the parser made of the words between
    role = role or " ".join(forms[marker : word + 1])
    if forms[marker - 1] in english.LIMITING and size is not BARE:
        marker -= marker - 1 != verb
    elif forms[marker - 1] == "not" and forms[marker - 2] in english.CONJUNCTIONS and verb < marker:
        marker -= 1  # "and not because"
    return Argument(role, min(marker, part.first), part)


def _role(words: Phrases, preposition: int, noun: int) -> str | None:
    form, frame = words.forms[preposition], words.frames[preposition]
    if frame.startswith("p_temp") or form in _ALWAYS_TIMING:
        return "time"
    if form in english.TIMING and words.is_time(noun):
        return "time"
    if form not in english.LOCATING:
        return "place" if form in english.ALWAYS_LOCATING or form == "where" else None
    entity = words.tokens[noun].ent_type_
    is_named = entity in _PLACE_TYPES if entity else words.is_name(noun) and form in ("in", "at")
    return "place" if is_named or words.forms[noun] in english.PLACES else None
