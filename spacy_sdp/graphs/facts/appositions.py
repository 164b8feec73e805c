"""The facts that say who or what a noun is: appositions, ages and abbreviations."""

from collections.abc import Iterator

from spacy_sdp.core import Arc
from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.draft import Draft, Part
from spacy_sdp.graphs.facts.phrases import BARE, Conjunct, Phrases, Size
from spacy_sdp.graphs.facts.words import NOUN, PREPOSITION

_FOCUSING = frozenset(("even", "especially", "particularly", "mostly", "mainly", "not"))
_MAX_CLIMB = 5  # words up from a noun to a role


def appositions(words: Phrases, arc: Arc, size: Size) -> Iterator[Draft]:
    """ "Lena Ortiz, the mayor". The name is the subject, wherever it stands."""
    if words.kinds[arc.head] is not NOUN or words.kinds[arc.dependent] is not NOUN:
        return
    if words.forms[arc.dependent] in english.PRONOUNS or words.tags[arc.head] == "PRP":
        return
    is_one = words.tags[arc.dependent] == "NN" and words.forms[arc.head + 1] == ","
    is_age = (is_one or words.is_name(arc.dependent)) and words.forms[arc.head - 1] == ","
    is_age = is_age and len(words.forms[arc.head]) < 3 and words.forms[arc.head].isdecimal()
    if not is_age and (
        words.forms[arc.head][0].isdigit() or words.forms[arc.head] in english.MEASURES
    ):
        return  # a share, a year or a reference, in brackets
    if words.is_time(arc.head) and words.is_time(arc.dependent):
        return  # "Monday, 22 July"
    if words.tags[arc.head] in english.TENSED or "/" in words.forms[arc.head - 1 : arc.head + 2]:
        return  # a verb, or a picture's credit
    arc = arc._replace(dependent=_role_above(words, _last_conjunct(words, arc), arc.head))
    first = words.part(arc.dependent, arc.head, BARE)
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
    if is_class and not words.is_name(arc.head) and _opens_list(words, first):
        return
    is_joint = size is not BARE and not is_class and _share_a_phrase(words, found)
    for each in found[:1] if is_joint else found:
        word, score = each.word, each.score
        edge = first.last if word > first.head else first.first
        second = Part(*words.phrase(word, edge, size, is_joint), word, score)
        is_role = words.forms[first.head] in english.ROLES and words.forms[first.first] == "the"
        is_name_last = words.is_name(word) and (is_role or not words.is_name(first.head))
        subject, target = (second, first) if is_name_last else (first, second)
        if second.first == second.last and words.forms[word] in english.PRONOUNS:
            continue
        if word != arc.head and words.is_name(word) and not words.is_name(arc.head):
            break  # the next person, in "Ann, a judge, and Bo"
        if any(abbreviations(words, word)):
            continue
        if lacks_owner(words, target) or words.forms[second.first] in _FOCUSING:
            continue
        if _is_one_phrase(words, first, second):
            continue
        if is_class:
            yield Draft("apposition", second, ["is one of"], first)
        else:
            yield Draft("apposition", subject, ["is"], target)


def _is_one_phrase(words: Phrases, first: Part, second: Part) -> bool:
    """As in "Clara Martínez Cantón", "William the Conqueror" and "the word 'odd'"."""
    if words.tags[first.head] == "JJ" or words.tags[second.head] == "JJ":
        return words.forms[second.first - 1] != ","
    return (
        first.last + 1 == second.first and words.is_name(first.head) and words.is_name(second.head)
    )


def _last_conjunct(words: Phrases, arc: Arc) -> int:
    """In "Ann and Bo, a judge", only Bo is one."""
    noun = arc.dependent
    if noun not in words.continued or words.is_plural(arc.head) or words.forms[noun + 1] == "&":
        return noun
    found = words.conjuncts(Arc(arc.head, noun, "appos"))
    return found[-1].word if words.is_name(found[-1].word) else noun


def _opens_list(words: Phrases, part: Part) -> bool:
    """As "doctors" does in "doctors, nurses and porters"."""
    is_bare = {"DT", "CD", "PRP$", "POS"}.isdisjoint(words.tags[part.first : part.head + 1])
    return is_bare and part.first >= part.head - 1 and words.forms[part.last + 1] == ","


def _share_a_phrase(words: Phrases, found: list[Conjunct]) -> bool:
    """As in "president and chairman of Acme"."""
    first, last = found[0].word, found[-1].word
    if first == last or words.is_name(last) or words.determiners(last):
        return False
    is_bare = words.forms[first + 1] in english.CONJUNCTIONS
    return is_bare and words.forms[last + 1] in ("of", "at", "for")


def lacks_owner(words: Phrases, role: Part) -> bool:
    """As "husband" and "long-time partner" do, but not "her husband" or "a friend of Ann"."""
    if words.forms[role.head] not in english.RELATIVES or role.last > role.head:
        return False
    return {"PRP$", "POS", "NNP", "DT"}.isdisjoint(words.tags[role.first : role.head])


def _role_above(words: Phrases, noun: int, name: int) -> int:
    """In "the head of the school, Ann Lee", the name is that of the head."""
    is_full_name = words.is_name(name) and words.is_name(name - 1) and noun < name
    if not is_full_name or words.forms[noun] in english.ROLES or "," not in words.forms[noun:name]:
        return noun
    above: int | None = noun
    for _ in range(_MAX_CLIMB):
        above = None if above is None else words.parents[above]
        if above is None or above > noun or words.kinds[above] not in (NOUN, PREPOSITION):
            break
        if words.forms[above] in english.ROLES:
            is_inside = words.forms[above + 1] in ("of", "for", "at", "in")
            return above if is_inside and "," not in words.forms[above:noun] else noun
    return noun


def _is_list(words: Phrases, arc: Arc, n_conjuncts: int) -> bool:
    """As in "Paris, Rome and Madrid" and "salt, oil and flour", whose items are all alike."""
    first, second = arc.dependent, arc.head
    is_alike = words.is_name(first) == words.is_name(second)
    is_item = n_conjuncts > 1 or (
        first in words.earlier and words.forms[first] not in english.ROLES
    )
    return is_alike and is_item and not words.is_plural(first)


def ages(words: Phrases, arc: Arc) -> Iterator[Draft]:
    """ "Ann Lee, 45 years old" and "45-year-old Ann Lee"."""
    old, name = arc.head, arc.dependent
    first = old - (4 if words.forms[old - 1] == "-" else 2)
    if first < 0 or words.tags[first] != "CD" or old in words.predicates:
        return
    if not words.is_name(name):
        return
    first -= 2 * (words.is_hyphen(first - 1) and first > 1)  # "forty-five"
    if name < first:
        subject = words.part(name, first, BARE, arc.score)
    else:
        subject = Part(old + 1, words.name_end(name), name, arc.score)
    yield Draft("apposition", subject, ["is"], Part(first, old, old))


def ages_after(words: Phrases, aged: int) -> Iterator[Draft]:
    """ "her son, aged nine,", where the parser gives "aged" no subject."""
    noun, is_set_off = aged - 2, words.forms[aged - 1] == words.forms[aged + 2] == ","
    is_free = noun not in words.arguments[aged].values() and words.tags[aged + 1] == "CD"
    if is_set_off and is_free and words.kinds[noun] is NOUN and noun in words.parents:
        relation = "are aged" if words.is_plural(noun) else "is aged"
        subject = words.part(noun, aged - 1, BARE)
        yield Draft("apposition", subject, [relation], Part(aged + 1, aged + 1, aged + 1))


def abbreviations(words: Phrases, short: int) -> Iterator[Draft]:
    """ "the World Health Organization (WHO)"."""
    is_bracketed = words.forms[short - 1] == "(" and words.forms[short + 1] == ")"
    if not (is_bracketed and len(words.texts[short]) > 1 and words.texts[short].isupper()):
        return
    letters, first = list(words.texts[short]), short - 1
    while letters and (first := first - 1) >= 0:
        if words.texts[first][0] == letters[-1]:
            letters.pop()
        elif words.forms[first] not in ("of", "for", "and", "the", "on", "-", "'s"):
            return
    if not letters:
        yield Draft(
            "apposition",
            Part(short, short, short),
            ["stands for"],
            Part(first, short - 2, short - 2),
        )
