"""The facts inside noun phrases: appositions, titles, possessives, places and examples."""

from collections.abc import Iterator

from spacy_sdp.core import Arc
from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.draft import Draft, Part
from spacy_sdp.graphs.facts.phrases import BARE, Conjunct, Phrases, Size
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
            elif forms[head] in ("including", "like", "as"):
                yield from _examples(words, arc)
            elif words.kinds[head] is ADJECTIVE and head not in words.predicates:
                yield from _descriptions(words, arc, size)
        elif label == "compound" and words.is_name(dependent):
            yield from (_regions if forms[head + 1] == "," else _titles)(words, arc)
        elif label == "appos":
            yield from _appositions(words, arc, size)
        elif label == "poss" and forms[head] not in english.PRONOUNS:
            yield from _possessions(words, arc)
    for word in words.find({"old", "based"}):
        if forms[word] == "old" and (aged := words.edge(word, "ARG1")):
            yield from _ages(words, aged)
        elif words.texts[word - 1 : word + 1] == ["-", "based"] and (
            based := words.edge(word, "ARG2")
        ):
            yield from _bases(words, based)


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
    if (
        is_class
        and first.head - 1 == first.first == first.last - 1
        and words.forms[first.first] == "the"
    ):
        return  # "Love | is one of | the names"
    is_joint = size is not BARE and not is_class and _share_a_phrase(words, found)
    for word, score, _ in found[:1] if is_joint else found:
        edge = first.last if word > first.head else first.first
        second = Part(*words.phrase(word, edge, size, is_joint), word, score)
        is_name_last = words.is_name(word) and not words.is_name(first.head)
        subject, target = (second, first) if is_name_last else (first, second)
        if second.first == second.last and words.forms[word] in english.PRONOUNS:
            continue
        if word != arc.head and words.is_name(word) and not words.is_name(arc.head):
            break  # the next person, in "Ann, a judge, and Bo"
        if _lacks_owner(words, target):
            continue
        if is_class:
            yield Draft("apposition", second, ["is one of"], first)
        else:
            yield Draft("apposition", subject, ["is"], target)


def _share_a_phrase(words: Phrases, found: list[Conjunct]) -> bool:
    """As in "president and chairman of Acme"."""
    first, last = found[0].word, found[-1].word
    if first == last or words.is_name(last) or words.determiners(last):
        return False
    is_bare = words.forms[first + 1] in english.CONJUNCTIONS
    return is_bare and words.forms[last + 1] in ("of", "at", "for")


def _lacks_owner(words: Phrases, role: Part) -> bool:
    """As "husband" and "long-time partner" do, but not "her husband" or "a friend of Ann"."""
    if words.forms[role.head] not in english.RELATIVES or role.last > role.head:
        return False
    return {"PRP$", "POS", "NNP", "DT"}.isdisjoint(words.tags[role.first : role.head])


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
    if form == "general" and words.edge(name, "compound"):
        return  # "General Public Utilities"
    if words.forms[title + 1] in english.TITLES:
        return  # "Chief Justice"
    if not (title < name and (form in english.TITLES or is_role)):
        return
    if all(words.is_name(word) or words.texts[word].istitle() for word in range(title + 1, name)):
        role = _part(words, title, title + 1, BARE, arc.score)
        if role.first < title and words.forms[role.first - 1] == "of":
            is_cut = (
                role.first > 1 and words.tags[role.first - 2] == words.tags[role.first] == "NNP"
            )
            role.first = words.leftmost(role.first - 2, -1) if is_cut else role.first
        if words.tags[role.first - 1] == "PRP$":
            role.first -= 1
        if _lacks_owner(words, role):
            return
        relation = "is one of" if words.is_plural(title) else "is"
        yield Draft("title", Part(title + 1, words.name_end(name), name), [relation], role)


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
    subject = _part(words, owner, mark, BARE, arc.score)
    start = mark + 1 + (words.forms[mark + 1] in english.QUOTES)
    if words.forms[start] in english.PAUSES or words.forms[start] in english.CONJUNCTIONS:
        return
    is_class = subject.first == owner and words.tags[owner] == "NNS"  # "women's rights"
    is_slogan = "``" in words.tags[max(subject.first - 2, 0) : owner]
    is_slogan = is_slogan and "''" in words.tags[thing : thing + 3]
    is_cut = words.forms[subject.first - 1] == "&"
    if is_class or is_slogan or is_cut or _is_ranked(words, start, thing):
        return
    last = words.phrase(thing, owner, BARE)[1]
    yield Draft(
        "possessive", subject, ["has"], Part(*words.balanced(min(start, thing), last), thing)
    )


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
    subject = _part(words, name, word, BARE, arc.score)
    is_counted = bool(words.determiners(name)) or words.forms[word] == "at"
    is_solid = is_counted and not words.forms[name].endswith(english.ABSTRACT)  # not "an interest"
    is_solid = is_solid and words.forms[name] not in english.SHARES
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


def _bases(words: Phrases, arc: Arc) -> Iterator[Draft]:
    """ "Boston-based Acme"."""
    based, noun, place = arc.head, arc.dependent, arc.head - 2
    if place >= 0 and based < noun and words.is_name(place) and words.is_name(noun):
        first = place
        while words.tags[first - 1] == "NNP" or words.forms[first - 1] == ",":
            if words.forms[first - 1] == "," and first - 2 not in words.below(based):
                break
            first -= 1
        subject = Part(based + 1, words.phrase(noun, based, BARE)[1], noun, arc.score)
        yield Draft("location", subject, ["is based in"], Part(first, place, place))


def _ages(words: Phrases, arc: Arc) -> Iterator[Draft]:
    """ "Ann Lee, 45 years old" and "45-year-old Ann Lee"."""
    old, name = arc.head, arc.dependent
    first = old - (4 if words.forms[old - 1] == "-" else 2)
    if first < 0 or words.tags[first] != "CD" or not words.is_name(name) or old in words.predicates:
        return
    first -= 2 * (words.is_hyphen(first - 1) and first > 1)  # "forty-five"
    if name < first:
        subject = _part(words, name, first, BARE, arc.score)
    else:
        subject = Part(old + 1, words.name_end(name), name, arc.score)
    yield Draft("apposition", subject, ["is"], Part(first, old, old))


def _examples(words: Phrases, arc: Arc) -> Iterator[Draft]:
    """ "cities such as Lima", "cities like Lima" and "six cities, including Lima"."""
    inner, marker = words.edge(arc.head, "ARG2"), words.forms[arc.head]
    is_class = words.tags[arc.dependent] in ("NNS", "NNPS")
    if not (words.forms[arc.head - 1] == "such" if marker == "as" else is_class):
        return
    is_likeness = inner and marker == "like" and not words.is_name(inner.dependent)
    if is_likeness or (marker == "like" and arc.head in words.predicates):
        return
    if inner and words.kinds[arc.dependent] is NOUN and not words.is_clause(inner.dependent):
        kind = _part(words, arc.dependent, arc.head - (marker == "as"), BARE, arc.score)
        vague = () if marker == "including" else english.QUANTIFIERS
        while kind.first < kind.head and words.forms[kind.first] in vague:
            kind.first += 1
        if kind.first == kind.last and words.forms[kind.head] in english.INDEFINITES:
            return
        found = words.conjuncts(inner)
        for word, score, _ in found:
            example = _part(words, word, arc.head, BARE, score)
            among = "are among" if words.is_plural(word) else "is among"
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
        subject = _part(words, noun, start, BARE, arc.score)
        target = Part(first, last, inner.dependent, inner.score)
        predicate = Part(adjective, adjective, adjective)
        negated = words.is_negated(adjective)
        yield Draft("adjective", subject, relation, target, predicate, negated=negated)
