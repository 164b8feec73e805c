"""A predicate's subject, and the auxiliaries and other verbs that make one relation with it."""

from dataclasses import dataclass

from spacy_sdp.core import Arc
from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.phrases import Phrases
from spacy_sdp.graphs.facts.subjects import (
    controller,
    main_subject,
    nearest_subject,
    written_subject,
)
from spacy_sdp.graphs.facts.words import ADJECTIVE, ADVERB, LINK, MODAL, NOUN, PREPOSITION, VERB

_MAX_WORDS = 15
_HELPING = english.AUXILIARIES | english.TO | {"gon"}
_HAVING = frozenset(("has", "have", "had", "is", "are"))
_OCCASIONS = frozenset(("to", "at", "in", "on", "after", "before", "during"))  # of speaking
_SHARED = _HELPING | {"not", "n't"}
_SKIPPED = english.QUOTES | english.FILLERS
_BEFORE_INVERSION = english.WH_WORDS | english.SUBORDINATORS


@dataclass(slots=True)
class Group:
    kind: str
    verb: int
    words: list[int]  # "did n't want to go"
    forms: list[str]
    members: set[int]  # those of the words that have edges
    subject: Arc | None
    is_negated: bool
    is_order: bool


def find_group(words: Phrases, verb: int) -> Group | None:
    """None if the predicate has no subject, and is no order."""
    copula, kind = None, "verb"
    if words.kinds[verb] is ADJECTIVE or words.kinds[verb] is PREPOSITION:
        kind = "adjective" if words.kinds[verb] is ADJECTIVE else "preposition"
        if (copula := words.copula(verb)) is None:
            return None
    subject = written_subject(words, verb) if copula is None else words.edge(verb, "ARG1")
    own, members = _walk_left(words, verb, subject, copula)
    if words.forms[own[0] - 2] == "let" and words.forms[own[0] - 1] == "'s":
        own = [own[0] - 2, own[0] - 1, *own]
        members |= {own[0], own[1]} & words.parents.keys()
        return Group(kind, verb, own, [words.forms[w] for w in own], members, None, False, True)
    if verb in words.earlier:
        own = _borrowed(words, verb, own, subject) + own
    elif len(own) == 1 and subject and subject.label == "ARG1" and _is_lone(words, verb):
        is_negated = words.is_negated(verb)  # the commonest case
        return Group(kind, verb, own, [words.forms[verb]], members, subject, is_negated, False)
    if subject is None and (words.tags[own[0]] in english.TENSED or words.tags[own[0]] == "MD"):
        subject = nearest_subject(words, verb, own[0])
    elif subject is None and words.forms[own[0] - (words.forms[own[0]] != "to")] in ("to", "of"):
        subject = controller(words, verb)
    follows_not = words.may_deny and _follows_not(words, own[0])
    if is_infinitive := len(own) > 1 and words.forms[own[0]] == "to":
        if subject and subject.label != "ARG1" and len(own) == 2:
            return None  # "a book to read"
        if words.forms[own[0] - 1] == "yet" and words.forms[own[0] - 2] in _HAVING:  # "has yet to"
            own, is_infinitive, follows_not = [own[0] - 2, own[0] - 1, *own], False, True
        else:
            del own[0]
    elif subject and copula is None and words.tags[own[0]] not in ("VBD", "VBZ", "MD"):
        own = _inverted(words, own[0], subject) + own
    is_order = subject is None and not is_infinitive and _is_order(words, own[0], verb)
    while is_order and own[1:] and words.kinds[own[0]] is ADVERB and words.forms[own[0]] != "never":
        del own[0]  # "Then bake"
    forms = [words.forms[word] for word in own]
    if copula is not None and english.COPULAS.isdisjoint(forms):
        own, forms = [copula, *own], [words.forms[copula], *forms]
    if subject is None and not is_order:
        is_speech = forms[-1] == "speaking" and words.forms[verb + 1] in _OCCASIONS
        if (forms[-1] in english.DANGLING and not is_speech) or not (
            subject := main_subject(words, verb)
        ):
            return None  # as for "following the attack"
        kind = "implied"
    elif kind == "verb" and subject and (is_infinitive or english.AUXILIARIES.isdisjoint(forms)):
        is_participle = subject.label != "ARG1" or words.has_form(own[0], "VBG", "ing")
        kind = "infinitive" if is_infinitive else "participle" if is_participle else kind
    is_negated = _is_negated(words, verb, members) or (
        follows_not and not any(words.kinds[w] is VERB for w in members - {verb})
    )
    return Group(kind, verb, own, forms, members, subject, is_negated, is_order)


def _follows_not(words: Phrases, start: int) -> bool:
    """As in "never to return" and "but not stay"."""
    to = start - (words.forms[start - 1] == "to")
    is_infinitive = words.forms[to] == "to" and words.forms[to - 1] in ("not", "never")
    return is_infinitive or words.forms[start - 2 : start] == ["but", "not"]


def _is_lone(words: Phrases, verb: int) -> bool:
    is_tensed = words.tags[verb] in ("VBD", "VBZ") and words.kinds[verb] is VERB
    return is_tensed and words.forms[verb - 1] not in ("to", "not")


def _walk_left(
    words: Phrases, verb: int, subject: Arc | None, copula: int | None
) -> tuple[list[int], set[int]]:
    own, members, doer, forms = [verb], {verb}, subject and subject.dependent, words.forms
    for word in range(verb - 1, -1, -1):
        if word == doer or verb - word == _MAX_WORDS:
            break
        form, is_inside = forms[word], copula is not None and word > copula
        is_prefix = (form == "-" or forms[word + 1] == "-") and words.is_hyphen(
            word + (form != "-")
        )
        if is_prefix or (is_inside and form in ("as", "so", "too")):
            pass  # "re-emerged", "is as tall"
        elif words.is_free(word):
            if form in _SKIPPED:
                continue
            if form == "not" and forms[word + 1] == "only":
                own.append(word)
                continue
            is_particle = words.tags[word] == "RP" and word - 1 in words.parents  # "turns out to"
            if not (is_particle and _joins(words, word - 1, own[-1], members, doer)) and (
                form not in _HELPING or words.tags[word] == "POS"
            ):
                break
        elif _joins(words, word, own[-1], members, doer):
            members.add(word)
        elif not (is_inside and word in words.below(verb)):
            break
        own.append(word)
    own.reverse()
    return own, members


def _joins(words: Phrases, word: int, after: int, members: set[int], doer: int | None) -> bool:
    """Whether a word bears on the group, and has no other argument than the group's subject."""
    kind, form, follower = words.kinds[word], words.forms[word], words.forms[after]
    if form in english.NEGATIONS:
        return words.forms[word - 1] != "why"
    if (kind is MODAL and form in english.MODALS) or follower in ("na", "ta"):
        return True
    ends = set(words.arguments[word].values())
    is_degree = words.tags[word].startswith("RB") or words.kinds[after] is ADVERB
    if is_degree and after in members and words.parents[word] == after and ends <= members:
        return True  # "kind of", "no longer", "less likely"
    if kind not in (VERB, MODAL, ADJECTIVE, ADVERB):
        return False
    ends = {words.arguments[w].get("ARG1", w) if words.kinds[w] is LINK else w for w in ends}
    if kind is ADVERB:
        is_inside = words.forms[word - 1] in english.AUXILIARIES and words.is_free(word - 1)
        return is_inside or not ends.isdisjoint(members)
    if ends.isdisjoint(members) or not ends <= members | {doer}:
        return False
    is_verbal = (
        follower == "to" or words.tags[after] == "RP" or words.kinds[after] in (VERB, ADVERB, LINK)
    )
    return kind is MODAL or (is_verbal and (follower == "have" or follower not in english.FINITE))


def _inverted(words: Phrases, start: int, subject: Arc) -> list[int]:
    """The auxiliary before the subject, as in "Did Ann leave?" and "Had Ann left"."""
    if subject.dependent > start or words.forms[start - 1] == "to":
        return []
    last = words.leftmost(subject.dependent, -1) - 1
    first = last - (words.forms[last] == "n't")
    if words.forms[first] not in english.FINITE:
        return []
    is_operator = words.kinds[first] in (MODAL, LINK) or words.is_free(first)
    before = words.forms[first - 1]
    is_first = not before.isalpha() or before in _BEFORE_INVERSION
    return [*range(first, last + 1)] if is_operator and is_first else []


def _borrowed(words: Phrases, verb: int, own: list[int], subject: Arc | None) -> list[int]:
    """What a later conjunct shares with the first: the "was" of "was arrested and charged"."""
    first = verb
    for _ in range(_MAX_WORDS):
        earlier = words.earlier.get(first, first)
        is_alike = words.tags[earlier] == words.tags[verb]
        if earlier == first or not is_alike or words.kinds[earlier] is not words.kinds[verb]:
            break
        first = earlier
    has_own = any(words.forms[word] in english.AUXILIARIES for word in own[:-1])
    if first == verb or has_own or words.forms[own[0] - 1] == "not":
        return []
    if first not in words.predicates:
        return []
    if subject and subject.dependent > first:
        return []
    copula = None if words.kinds[first] is VERB else words.copula(first)
    shared = _walk_left(words, first, subject, copula)[0][:-1]
    while shared and words.forms[shared[-1]] not in _SHARED:
        shared.pop()
    is_denied = not english.NEGATIONS.isdisjoint(words.forms[word] for word in shared)
    if is_denied and not words.is_negated(verb):
        return []
    return shared[: len(shared) - (words.forms[own[0]] == "to")]


def _is_order(words: Phrases, first: int, verb: int) -> bool:
    """Whether a verb has its base form, and only conjunctions, negations and adverbs above it."""
    is_base = words.tags[verb] in ("VB", "VBP") or (
        words.tags[verb] in ("VERB", "") and not words.forms[verb].endswith(("ing", "ed"))
    )
    if is_base and "please" in (words.forms[first - 1], words.forms[first]):
        return True
    word, above = verb, words.parents[verb]
    while is_base and above is not None:
        is_conjunct = words.earlier.get(word) == above
        is_outer = words.arguments[above].get("ARG1", word) == word
        if not (is_conjunct or (words.kinds[above] in (LINK, ADVERB) and is_outer)):
            return False
        word, above = above, words.parents[above]
    return is_base and ((word in words.tops and words.kinds[first - 1] is not NOUN) or first == 0)


def _is_negated(words: Phrases, verb: int, members: set[int]) -> bool:
    """Denials cancel in pairs: "didn't refuse to pay"."""
    negated = words.is_negated(verb)
    if len(members) == 1:
        return negated
    others = [w for w in members if w != verb and words.kinds[w] in (VERB, ADJECTIVE)]
    if not negated and not others:  # in the graph, "not" may bear on a purpose or a cause
        denials = [word for word in members if words.forms[word] in ("not", "n't")]
        return any(words.forms[word + 1] not in english.UNDENYING for word in denials)
    for word in others:
        if (form := words.forms[word]) not in english.FAIL:
            is_counted = words.arguments[word].keys() == {"ARG1"}  # as for "did not seem to"
            negated ^= (words.is_negated(word) and not is_counted) != (form in english.DENYING)
    return negated
