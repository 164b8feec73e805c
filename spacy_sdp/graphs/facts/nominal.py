"""The facts inside noun phrases: possessives, places and examples, and those of `appositions`."""

from collections.abc import Iterator

from spacy_sdp.core import Arc
from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.appositions import (
    abbreviations,
    ages,
    ages_after,
    appositions,
)
from spacy_sdp.graphs.facts.draft import Draft, Part
from spacy_sdp.graphs.facts.phrases import BARE, Phrases, Size
from spacy_sdp.graphs.facts.titles import is_title, loose_titles, offices, titles
from spacy_sdp.graphs.facts.words import ADJECTIVE, NOUN, PREPOSITION

_NOMINAL = frozenset(("ARG1", "compound", "appos", "poss"))  # labels
_VAGUE = english.QUANTIFIERS | {"such"}
_ANY = frozenset(("a", "an", "each", "every"))
_MARKERS = frozenset(("old", "aged", "(", *english.ORIGINS))


def noun_facts(words: Phrases, size: Size) -> Iterator[Draft]:
    forms = words.forms
    for arc in words.arcs:
        if (label := arc.label) not in _NOMINAL:
            continue
        head, dependent = arc.head, arc.dependent
        if label == "ARG1":
            if head < dependent or words.is_clause(dependent):
                continue
            if forms[head] == "of" or (forms[head] == "from" and words.tags[head - 2] == "CD"):
                if words.tags[dependent] in ("NNP", "CD"):
                    yield from _affiliations(words, arc)
                elif forms[dependent] in english.SETTLEMENTS:
                    yield from _settlements(words, arc)
            elif forms[head] in ("in", "at", "near", "from"):
                yield from _locations(words, arc)
            elif forms[head] in ("including", "like", "as"):
                yield from _examples(words, arc)
            elif words.kinds[head] is ADJECTIVE and head not in words.predicates:
                yield from _descriptions(words, arc, size)
        elif label == "compound" and words.is_name(dependent):
            if forms[head + 1] == ",":
                yield from _regions(words, arc)
            elif is_title(words, head) or not words.is_name(head):
                yield from titles(words, arc)
        elif label == "appos":
            yield from appositions(words, arc, size)
        elif label == "poss" and forms[head] not in english.PRONOUNS:
            yield from _possessions(words, arc)
    for word in words.find(_MARKERS):
        if forms[word] in english.ORIGINS:
            yield from _origins(words, word)
        elif forms[word] == "(":
            yield from abbreviations(words, word + 1)
        elif forms[word] == "aged":
            yield from ages_after(words, word)
        elif aged := words.edge(word, "ARG1"):
            yield from ages(words, aged)
    for word in words.find(english.TITLES):
        yield from offices(words, word)
        yield from loose_titles(words, word)


def _possessions(words: Phrases, arc: Arc) -> Iterator[Draft]:
    """ "the farmer's tractor"."""
    owner, thing = arc.head, arc.dependent
    if owner >= thing or words.is_time(owner) or words.is_negative(owner):
        return
    if words.forms[owner] in english.INDEFINITES:
        return
    marks = (w for w in range(owner + 1, thing) if words.forms[w] in ("'s", "'"))
    if (mark := next(marks, None)) is None:
        return
    if owner in words.continued and mark - 1 in words.earlier and words.forms[owner + 1] != "&":
        return  # "Ann and Bo's son" may be Bo's alone
    subject = words.part(owner, mark, BARE, arc.score)
    start = mark + 1 + (words.forms[mark + 1] in english.QUOTES)
    if words.forms[start] in english.PAUSES or words.forms[start] in english.CONJUNCTIONS:
        return
    is_class = subject.first == owner and words.tags[owner] == "NNS"  # "women's rights"
    is_class = is_class or (subject.first + 1 == owner and words.forms[owner - 1] in _ANY)
    is_slogan = "``" in words.tags[max(subject.first - 2, 0) : owner]
    is_slogan = is_slogan and "''" in words.tags[thing : thing + 3]
    is_cut = words.forms[subject.first - 1] == "&"
    if is_class or is_slogan or is_cut or _is_ranked(words, start, thing):
        return
    last = words.phrase(thing, owner, BARE)[1]
    is_member = words.is_name(thing) and words.forms[thing] == words.forms[owner]
    if (
        is_member
        or _is_not_had(words, start, thing, last)
        or words.forms[subject.first - 1] == "like"
    ):
        return
    target = Part(*words.balanced(min(start, thing), last), thing)
    yield Draft("possessive", subject, ["have" if words.tags[owner] == "NNS" else "has"], target)


def _is_not_had(words: Phrases, first: int, thing: int, last: int) -> bool:
    """An event, a quality or a person: "Acme's sale of it", "its stability", "Peru's Ana Silva"."""
    form = words.forms[thing]
    if words.is_name(thing):
        is_pair = thing == first + 1 or (thing == first + 3 and words.is_hyphen(thing - 1))
        is_named = words.frames[first][:6] == words.frames[thing][:6] == "named:"
        return is_pair and is_named and form not in english.BODIES
    if first < thing:
        return form in english.DEEDS and words.tags[thing - 1] == "JJ"
    is_abstract = form.endswith(english.ABSTRACT) and words.tags[thing] != "NNS"
    is_abstract = is_abstract and form not in english.BODIES and form not in english.PLACES
    return is_abstract or form in english.DEEDS or (last == thing and form in english.ATTRIBUTES)


def _is_ranked(words: Phrases, first: int, noun: int) -> bool:
    """ "the world's only zoo" and "the largest zoo in Peru" are so only among those zoos."""
    return "JJS" in words.tags[first : noun + 1] or not english.RANKS.isdisjoint(
        words.forms[first:noun]
    )


def _locations(words: Phrases, arc: Arc) -> Iterator[Draft]:
    """ "the Louvre in Paris"."""
    word, name, inner = arc.head, arc.dependent, words.edge(arc.head, "ARG2")
    if not inner or words.kinds[word] is not PREPOSITION:
        return
    place, is_next = inner.dependent, words.forms[name + 1 : word] in ([], [","])
    # "Refugees from Iraq and Syria" are not all from Iraq.
    if not (is_next and place > word and words.is_name(place)) or place in words.continued:
        return
    if words.is_time(place) or words.is_time(name) or words.is_negative(name):
        return
    subject = words.part(name, word, BARE, arc.score)
    is_counted = bool(words.determiners(name)) or words.forms[word] == "at"
    is_solid = is_counted and not words.forms[name].endswith(english.ABSTRACT)  # not "an interest"
    is_solid = is_solid and words.forms[name] not in english.SHARES
    is_noun = words.tags[name].startswith("NN") or words.forms[name] == "old"  # "the 28-year-old"
    is_thing = words.is_name(name) or (is_solid and is_noun)
    is_thing = is_thing and words.forms[subject.first] not in english.RESTRICTING
    if is_thing and not _is_ranked(words, subject.first, name):
        target = words.part(place, word, BARE, inner.score)
        target.last = target.last if words.forms[place + 1] == "of" else place
        target.last = words.name_end(target.last)
        if words.forms[target.last + 1] == "&":
            target.last = words.name_end(target.last + 1)
        elif words.forms[target.last + 1] == "'s":
            return  # the name is cut short
        copula = "are" if words.is_plural(name) else "is"
        yield Draft("location", subject, [copula, word], target, Part(word, word, word))


def _affiliations(words: Phrases, arc: Arc) -> Iterator[Draft]:
    """ "Ann Lee of Acme" and "Lee, 45, from Leeds", but not "the Royal Bank of Peru"."""
    marker, forms, tags, name = arc.head, words.forms, words.tags, arc.head - 1
    if forms[name] == ",":
        name -= 3 if tags[name - 1] == "CD" and forms[name - 2] == "," else 1
    elif tags[name - 1] != "NNP" and not (forms[name - 1] == "-" and tags[name - 3] == "NNP"):
        return
    if tags[name] != "NNP" or not name <= arc.dependent < marker or words.determiners(name):
        return
    is_person = not any(
        forms[name] in each for each in (english.BODIES, english.PLACES, english.ROLES)
    )
    inner = words.edge(marker, "ARG2")
    if is_person and inner and inner.dependent > marker and words.is_name(inner.dependent):
        subject = words.part(name, name + 1, BARE, arc.score)
        target = words.part(inner.dependent, marker, BARE, inner.score)
        if not words.is_time(target.head) and forms[subject.first] != "the":
            yield Draft("location", subject, ["is from"], target)


def _settlements(words: Phrases, arc: Arc) -> Iterator[Draft]:
    """ "the coastal city of Palu"."""
    marker, noun, inner = arc.head, arc.dependent, words.edge(arc.head, "ARG2")
    if marker == noun + 1 and inner and inner.dependent > marker and words.is_name(marker + 1):
        kind = words.part(noun, marker, BARE, arc.score)
        name = Part(marker + 1, words.name_end(marker + 1), marker + 1, inner.score)
        is_part = words.forms[noun - 1] == "capital" or _is_ranked(words, kind.first, noun)
        if words.forms[kind.first] == "the" and words.forms[name.last + 1] != "'s" and not is_part:
            kind.first += 1
            relation = "is an" if words.forms[kind.first][0] in "aeiou" else "is a"
            yield Draft("apposition", name, [relation], kind)


def _regions(words: Phrases, arc: Arc) -> Iterator[Draft]:
    """ "in Irving, Texas"."""
    town, region = arc.head, arc.dependent
    if town + 1 < region and words.is_name(town):
        first = words.leftmost(town, -1)
        if words.forms[first - 1] in ("in", "from", "of", "to", "near", "between", "outside"):
            subject, target = Part(first, town, town, arc.score), Part(town + 2, region, region)
            yield Draft("location", subject, ["is in"], target)


def _origins(words: Phrases, verb: int) -> Iterator[Draft]:
    """ "Boston-based Acme", "a Peru-led group"."""
    arc, place, form = words.edge(verb, "ARG2"), verb - 2, words.forms[verb]
    if not (
        arc and words.texts[verb].islower() and words.is_hyphen(verb - 1) and words.is_name(place)
    ):
        return
    if (noun := arc.dependent) > verb and words.tags[verb + 1] in english.CONTENT:
        first = place
        while words.tags[first - 1] == "NNP" or words.forms[first - 1] == ",":
            if words.forms[first - 1] == "," and first - 2 not in words.below(verb):
                break
            first -= 1
        last = words.phrase(noun, verb, BARE)[1] if words.is_name(noun) else noun
        start = verb + 1 if words.is_name(noun) else min(words.leftmost(noun, -1), first)
        copula = (("is", "are"), ("was", "were"))[form == "born"][words.is_plural(noun)]
        relation = f"{copula} {form} {english.ORIGINS[form]}"
        yield Draft(
            "location", Part(start, last, noun, arc.score), [relation], Part(first, place, place)
        )


def _examples(words: Phrases, arc: Arc) -> Iterator[Draft]:
    """ "cities such as Lima", "cities like Lima" and "six cities, including Lima"."""
    inner, marker = words.edge(arc.head, "ARG2"), words.forms[arc.head]
    is_class = words.tags[arc.dependent] in ("NNS", "NNPS")
    if marker == "as":  # "such cities as", "a city such as"
        is_class = is_class and "such" in words.forms[max(arc.dependent - 2, 0) : arc.dependent]
        is_class = is_class or words.forms[arc.head - 1] == "such"
    if not is_class:
        return
    is_likeness = inner and marker == "like" and not words.is_name(inner.dependent)
    if is_likeness or (marker == "like" and arc.head in words.predicates):
        return
    if inner and words.kinds[arc.dependent] is NOUN and not words.is_clause(inner.dependent):
        start = arc.head - (words.forms[arc.head - 1] == "such")
        kind = words.part(arc.dependent, start, BARE, arc.score)
        vague = () if marker == "including" else _VAGUE
        while kind.first < kind.head and words.forms[kind.first] in vague:
            kind.first += 1
        if kind.first == kind.last and words.forms[kind.head] in english.INDEFINITES:
            return
        found = words.conjuncts(inner)
        for each in found:
            example = words.part(each.word, arc.head, BARE, each.score)
            among = "are among" if words.is_plural(each.word) else "is among"
            relation = among if marker == "including" else "is an example of"
            yield Draft("example", example, [relation], kind, is_conjunct=len(found) > 1)


def _descriptions(words: Phrases, arc: Arc, size: Size) -> Iterator[Draft]:
    """ "a town famous for its cheese"."""
    adjective, noun, inner = arc.head, arc.dependent, words.edge(arc.head, "ARG2")
    is_after = words.kinds[noun] is NOUN and words.parents[adjective] == noun
    if not (inner and is_after and words.forms[adjective + 1] in english.PREPOSITIONS):
        return
    first, last = words.phrase(inner.dependent, adjective + 1, size, whole=True)
    start = words.leftmost(adjective, noun)
    if first == adjective + 2 and not words.is_clause(inner.dependent):
        relation = ["are" if words.is_plural(noun) else "is", *range(start, first)]
        subject = words.part(noun, start, BARE, arc.score)
        target = Part(first, last, inner.dependent, inner.score)
        predicate = Part(adjective, adjective, adjective)
        negated = words.is_negated(adjective)
        yield Draft("adjective", subject, relation, target, predicate, negated=negated, noun=noun)
