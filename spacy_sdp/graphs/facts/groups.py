"""A predicate's subject, and the auxiliaries and other verbs that make one relation with it."""

from typing import NamedTuple

from spacy_sdp.core import Arc
from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.phrases import Phrases
from spacy_sdp.graphs.facts.words import ADJECTIVE, ADVERB, LINK, MODAL, NOUN, PREPOSITION, VERB

_MAX_WORDS = 15


class Group(NamedTuple):
    kind: str
    verb: int
    words: list[int]  # "did n't want to go"
    members: set[int]  # those of them that have edges
    subject: Arc | None
    is_negated: bool
    is_order: bool


def find_group(words: Phrases, verb: int) -> Group | None:
    """None if the predicate has no subject, and is no order."""
    kind = {ADJECTIVE: "adjective", PREPOSITION: "preposition"}.get(words.kinds[verb], "verb")
    if kind != "verb" and words.copula(verb) is None:
        return None
    subject = _subject(words, verb) if kind == "verb" else words.edge(verb, "ARG1")
    own, members = _walk_left(words, verb, subject)
    own = _borrowed(words, verb, own, subject) + own
    is_infinitive = len(own) > 1 and words.forms[own[0]] == "to"
    if is_infinitive and subject and subject.label != "ARG1" and len(own) == 2:
        return None  # "a book to read"
    own = own[is_infinitive:]
    forms = [words.forms[word] for word in own]
    if kind != "verb" and english.COPULAS.isdisjoint(forms):
        own.insert(0, words.copula(verb) or 0)
    is_base = words.tags[verb] in ("VB", "VBP") or (
        words.tags[verb] in ("VERB", "") and not forms[-1].endswith(("ing", "ed"))
    )
    is_order = subject is None and is_base and not is_infinitive and _is_main(words, own[0], verb)
    while is_order and own[1:] and words.kinds[own[0]] is ADVERB and words.forms[own[0]] != "never":
        own.pop(0)  # "Then bake"
    if subject is None and not is_order:
        if forms[-1] in english.PREPOSITIONS or not (subject := _main_subject(words, verb)):
            return None  # as for "following the attack"
        kind = "implied"
    elif kind == "verb" and subject and english.AUXILIARIES.isdisjoint(forms):
        is_participle = subject.label != "ARG1" or words.has_form(own[0], "VBG", "ing")
        kind = "infinitive" if is_infinitive else "participle" if is_participle else kind
    return Group(kind, verb, own, members, subject, _is_negated(words, verb, members), is_order)


def _subject(words: Phrases, verb: int) -> Arc | None:
    """The subject as it is written: in a passive, the argument before the verb."""
    doer = words.edge(verb, "ARG1")
    if doer and (doer.dependent < verb or "by" not in words.forms[verb : doer.dependent]):
        return doer
    before = [
        arc
        for arc in words.outgoing[verb]
        if arc.label in ("ARG2", "ARG3") and arc.dependent < verb
        and not words.is_clause(arc.dependent)
    ]  # fmt: skip
    return max(before, key=lambda arc: arc.dependent) if before else words.subject_edge(verb)


def _main_subject(words: Phrases, verb: int) -> Arc | None:
    """That of the main clause, for "after losing the vote" and "adding that"."""
    main = words.edge(verb, "subord")
    for arc in words.incoming[verb]:
        if arc.label == "ARG2" and words.forms[arc.head] in english.SHARING_SUBJECT:
            main = words.edge(arc.head, "ARG1")
    for _ in range(3):  # down through a negation and a modal
        if main is None or words.kinds[main.dependent] not in (MODAL, LINK, ADVERB):
            break
        main = words.edge(main.dependent, "ARG1")
    if main is None or words.kinds[main.dependent] is not VERB:
        return None
    subject = words.edge(main.dependent, "ARG1")
    if subject is None or words.is_clause(subject.dependent):
        return None
    return subject._replace(score=min(main.score, subject.score))


def _walk_left(words: Phrases, verb: int, subject: Arc | None) -> tuple[list[int], set[int]]:
    own, members, doer = [verb], {verb}, subject and subject.dependent
    copula = None if words.kinds[verb] is VERB else words.copula(verb)
    modifiers = set(words.below(verb)) if copula is not None else set()
    for word in range(verb - 1, max(-1, verb - _MAX_WORDS), -1):
        form = words.forms[word]
        if word == doer:
            break
        if form in english.QUOTES and words.is_free(word):
            continue
        if words.is_free(word):
            if form not in english.AUXILIARIES and form != "to":
                break
        elif _joins(words, word, own[-1], members, doer):
            members.add(word)
        elif not (word in modifiers and word > (copula or 0)):
            break
        own.append(word)
    return own[::-1], members


def _joins(words: Phrases, word: int, after: int, members: set[int], doer: int | None) -> bool:
    """Whether a word bears on the group, and has no other argument than the group's subject."""
    kind, ends = words.kinds[word], set(words.arguments[word].values())
    if words.forms[word] in english.NEGATIONS:
        return words.forms[word - 1] != "why"
    if kind is ADVERB:
        return not ends.isdisjoint(members)
    if kind not in (VERB, MODAL, ADJECTIVE) or ends.isdisjoint(members):
        return False
    is_finite = words.forms[after] in english.AUXILIARIES - {"be", "being", "been", "have"}
    is_verbal = words.forms[after] == "to" or words.kinds[after] in (VERB, ADVERB, LINK)
    return ends <= members | {doer} and (kind is MODAL or (is_verbal and not is_finite))


def _borrowed(words: Phrases, verb: int, own: list[int], subject: Arc | None) -> list[int]:
    """What a later conjunct shares with the first: the "was" of "was arrested and charged"."""
    first, n_steps = verb, 0
    while (earlier := words.earlier_conjunct(first)) is not None and n_steps < _MAX_WORDS:
        first, n_steps = earlier, n_steps + 1
    has_own = any(words.forms[word] in english.AUXILIARIES for word in own[:-1])
    if first == verb or has_own or first not in words.predicates:
        return []
    is_alike = words.tags[first] == words.tags[verb] and words.kinds[first] is words.kinds[verb]
    if not is_alike or (subject and subject.dependent > first):
        return []
    shared, _ = _walk_left(words, first, subject)
    while shared and words.forms[shared[-1]] not in english.AUXILIARIES | {"to", "not", "n't"}:
        shared.pop()
    shared = [word for word in shared if word != first]
    is_denied = not english.NEGATIONS.isdisjoint(words.forms[word] for word in shared)
    if is_denied and not words.is_negated(verb):
        return []
    return shared[: len(shared) - (words.forms[own[0]] == "to")]


def _is_main(words: Phrases, first: int, verb: int) -> bool:
    """Whether only conjunctions, negations and adverbs are above the verb."""
    word, above = verb, words.parents[verb]
    while above is not None:
        is_conjunct = words.earlier_conjunct(word) == above
        is_outer = words.arguments[above].get("ARG1", word) == word
        if not (is_conjunct or (words.kinds[above] in (LINK, ADVERB) and is_outer)):
            return False
        word, above = above, words.parents[above]
    return (word in words.tops and words.kinds[first - 1] is not NOUN) or first == 0


def _is_negated(words: Phrases, verb: int, members: set[int]) -> bool:
    """Denials cancel in pairs: "didn't refuse to pay"."""
    negated = words.is_negated(verb)
    for word in members:
        form = words.forms[word]
        if word != verb and words.kinds[word] in (VERB, ADJECTIVE) and form not in english.FAIL:
            is_counted = words.arguments[word].keys() == {"ARG1"}  # as for "did not seem to"
            negated ^= (words.is_negated(word) and not is_counted) != (form in english.DENYING)
    return negated
