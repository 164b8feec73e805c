"""The facts inside noun phrases: appositions, titles, possessives, places and examples."""

from collections.abc import Iterator

from spacy_sdp.core import Arc
from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.draft import Draft, Part
from spacy_sdp.graphs.facts.phrases import BARE, Phrases, Size
from spacy_sdp.graphs.facts.words import ADJECTIVE, NOUN, PREPOSITION


def noun_facts(words: Phrases, size: Size) -> Iterator[Draft]:
    forms = words.forms
    for arc in words.arcs:
        head, dependent, label, _ = arc
        if label == "ARG1":
            if head < dependent:
                continue
            if forms[head] in ("in", "at", "near", "from"):
                yield from _locations(words, arc)
            elif forms[head] == "as" and forms[head - 1] == "such":
                yield from _examples(words, arc)
            elif words.kinds[head] is ADJECTIVE and head not in words.predicates:
                yield from _descriptions(words, arc, size)
        elif label == "compound" and words.is_name(dependent):
            yield from (_regions if forms[head + 1] == "," else _titles)(words, arc)
        elif label == "appos":
            yield from _appositions(words, arc, size)
        elif label == "poss" and forms[head] not in english.PRONOUNS:
            yield from _possessions(words, arc)


def _part(words: Phrases, word: int, other: int, size: Size, score: float = 1.0) -> Part:
    return Part(*words.phrase(word, other, size), word, score)


def _appositions(words: Phrases, arc: Arc, size: Size) -> Iterator[Draft]:
    """ "Lena Ortiz, the mayor". The name is the subject, wherever it stands."""
    if words.kinds[arc.head] is not NOUN or words.kinds[arc.dependent] is not NOUN:
        return
    if words.forms[arc.dependent] in english.PRONOUNS or words.tags[arc.head] == "PRP":
        return
    is_age = words.is_name(arc.dependent) and words.forms[arc.head - 1] == ","
    is_age = is_age and len(words.forms[arc.head]) < 3 and words.forms[arc.head].isdecimal()
    if not is_age and (words.forms[arc.head][0].isdigit() or words.forms[arc.head] == "%"):
        return  # a share, a year or a reference, in brackets
    if words.is_time(arc.head) and words.is_time(arc.dependent):
        return  # "Monday, 22 July"
    arc = arc._replace(dependent=_role_above(words, arc.dependent, arc.head))
    first = _part(words, arc.dependent, arc.head, BARE)
    found = words.conjuncts(arc._replace(head=arc.dependent, dependent=arc.head))
    if _is_list(words, arc, len(found)):
        return
    is_many = (
        words.is_plural(first.head) or words.tags[first.head] == "CD" or words.is_name(arc.head)
    )
    is_class = len(found) > 1 and is_many  # "her sons, Tom and Bo"
    for word, score, _ in found:
        second = _part(words, word, first.last if word > first.head else first.first, size, score)
        is_name_last = words.is_name(word) and not words.is_name(first.head)
        subject, target = (second, first) if is_name_last else (first, second)
        if second.first == second.last and words.forms[word] in english.PRONOUNS:
            continue
        if is_class:
            yield Draft("apposition", second, ["is one of"], first)
        else:
            yield Draft("apposition", subject, ["is"], target)


def _role_above(words: Phrases, noun: int, name: int) -> int:
    """In "the head of the school, Ann Lee", the name is that of the head."""
    is_full_name = words.is_name(name) and words.is_name(name - 1) and noun < name
    if not is_full_name or words.is_name(noun) or words.forms[noun] in english.ROLES:
        return noun
    above = words.parents[noun]
    if above is not None and words.forms[above] in ("of", "for"):
        above = words.parents[above]
    if above is None or above > noun or words.forms[above] not in english.ROLES:
        return noun
    is_inside = words.forms[words.leftmost(noun, above) - 1] in ("of", "for")
    return above if is_inside and "," in words.forms[noun:name] else noun


def _is_list(words: Phrases, arc: Arc, n_conjuncts: int) -> bool:
    """As in "Paris, Rome and Madrid" and "salt, oil and flour", whose items are all alike."""
    first, second = arc.dependent, arc.head
    is_alike = words.is_name(first) == words.is_name(second)
    is_item = n_conjuncts > 1 or first in words.earlier
    return is_alike and is_item and not words.is_plural(first)


def _titles(words: Phrases, arc: Arc) -> Iterator[Draft]:
    """ "President Ana Silva", "spokesman Tom Reed"."""
    title, name, form = arc.head, arc.dependent, words.forms[arc.head]
    is_common = words.texts[title].islower() or (
        words.tags[title] == "NN" and words.sentence(title).start == title
    )
    is_role = is_common and words.kinds[title] is NOUN
    is_role = is_role and not words.is_name(title) and words.texts[name].istitle()
    # Before one word, a lone noun is no role: "mainland China", but "fashion designer Halston".
    is_role = is_role and (title + 1 < name or words.tags[title - 1] in ("NN", "NNP", "JJ"))
    if words.tokens[name].ent_type_ not in ("", "PERSON"):
        return
    if words.forms[title + 1] in english.TITLES:
        return  # "Chief Justice"
    if not (title < name and (form in english.TITLES or is_role)):
        return
    if all(words.is_name(word) or words.texts[word].istitle() for word in range(title + 1, name)):
        role = _part(words, title, title + 1, BARE, arc.score)
        relation = "is one of" if words.is_plural(title) else "is"
        yield Draft("title", Part(title + 1, words.name_end(name), name), [relation], role)


def _possessions(words: Phrases, arc: Arc) -> Iterator[Draft]:
    """ "the farmer's tractor"."""
    owner, thing = arc.head, arc.dependent
    if owner >= thing or words.is_time(owner) or words.is_negative(owner):
        return
    marks = (w for w in range(owner + 1, thing) if words.forms[w] in ("'s", "'"))
    if (mark := next(marks, None)) is None:
        return
    subject = _part(words, owner, mark, BARE, arc.score)
    start = mark + 1 + (words.forms[mark + 1] in english.QUOTES)
    if words.forms[start] in english.PAUSES or words.forms[start] in english.CONJUNCTIONS:
        return
    if _is_ranked(words, start, thing):
        return
    last = words.phrase(thing, owner, BARE)[1]
    yield Draft(
        "possessive", subject, ["has"], Part(*words.balanced(min(start, thing), last), thing)
    )


def _is_ranked(words: Phrases, first: int, noun: int) -> bool:
    """ "the world's only zoo" and "the largest zoo in Peru" are so only among those zoos."""
    return "JJS" in words.tags[first:noun] or not english.RANKS.isdisjoint(words.forms[first:noun])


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
    subject = _part(words, name, word, BARE, arc.score)
    is_counted = bool(words.determiners(name)) or words.forms[word] == "at"
    is_solid = is_counted and not words.forms[name].endswith(english.ABSTRACT)  # not "an interest"
    is_thing = words.is_name(name) or (is_solid and words.tags[name].startswith("NN"))
    if is_thing and not _is_ranked(words, subject.first, name):
        target = _part(words, place, word, BARE, inner.score)
        target.last = target.last if words.forms[place + 1] == "of" else place
        copula = "are" if words.is_plural(name) else "is"
        yield Draft("location", subject, [copula, word], target, Part(word, word, word))


def _regions(words: Phrases, arc: Arc) -> Iterator[Draft]:
    """ "in Irving, Texas"."""
    town, region = arc.head, arc.dependent
    if town + 1 < region and words.is_name(town):
        first = words.leftmost(town, -1)
        if words.forms[first - 1] in ("in", "from", "of", "to", "near"):
            subject, target = Part(first, town, town, arc.score), Part(town + 2, region, region)
            yield Draft("location", subject, ["is in"], target)


def _examples(words: Phrases, arc: Arc) -> Iterator[Draft]:
    """ "cities such as Lima"."""
    inner = words.edge(arc.head, "ARG2")
    if inner and words.kinds[arc.dependent] is NOUN and not words.is_clause(inner.dependent):
        kind = _part(words, arc.dependent, arc.head - 1, BARE, arc.score)
        while kind.first < kind.head and words.forms[kind.first] in english.QUANTIFIERS:
            kind.first += 1
        if kind.first == kind.last and words.forms[kind.head] in english.INDEFINITES:
            return
        found = words.conjuncts(inner)
        for word, score, _ in found:
            example = _part(words, word, arc.head, BARE, score)
            yield Draft("example", example, ["is an example of"], kind, is_conjunct=len(found) > 1)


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
        subject = _part(words, noun, start, BARE, arc.score)
        target = Part(first, last, inner.dependent, inner.score)
        predicate = Part(adjective, adjective, adjective)
        negated = words.is_negated(adjective)
        yield Draft("adjective", subject, relation, target, predicate, negated=negated)
