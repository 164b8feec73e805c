"""Tells facts from fragments, reshapes some, and cuts them into short triples."""

from collections.abc import Iterator
from dataclasses import replace

from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.draft import Draft, Part
from spacy_sdp.graphs.facts.phrases import Phrases
from spacy_sdp.graphs.facts.words import PREPOSITION, VERB

_UNFINISHED = english.ARTICLES | {"than"}
_LINKING = frozenset(("regarding", "concerning", "including", "excluding", "compared"))
_UNNAMED = frozenset(("one", "ones", "someone", "somebody", "anyone", "anybody", "anything"))


def is_whole(words: Phrases, draft: Draft) -> bool:
    """Not "I | think", nor "he | wants | what" unless that is a question of its own."""
    subject, target, verb, forms = draft.subject, draft.object, draft.predicate, words.forms
    is_inside = subject and verb and subject.first <= verb.head <= subject.last
    if is_inside or (verb and forms[verb.head] in english.QUOTES):
        return False
    if verb and subject and _says_nothing(words, draft, subject, verb.head):
        return False
    for part in subject, target:
        if part and forms[part.first] in english.WH_WORDS and _is_unknown(words, draft, part):
            return False
    for each in draft.arguments:
        if forms[each.part.first] in english.WH_WORDS and _is_unknown(words, draft, each.part):
            return False
    if target:
        is_cut = words.texts[target.last] in _UNFINISHED
        # As in "the reason, he said, is cost", where what is said stands on both sides.
        is_tensed = forms[target.first] in english.FINITE or words.tags[target.first] == "VBZ"
        is_half = is_tensed and words.is_clause(target.head)
        return not is_cut and not (is_half and subject and forms[target.last] != "?")
    is_active = verb and (not subject or words.tags[verb.head] != "VBN")
    if verb and is_active and forms[verb.head] in english.INCOMPLETE:
        return draft.relation[-1] != verb.head
    return bool(subject or draft.arguments)


def _says_nothing(words: Phrases, draft: Draft, subject: Part, verb: int) -> bool:
    """Whether a clause only hedges, links, compares or describes, or is part of what is denied."""
    forms, target, doer = words.forms, draft.object, words.forms[subject.head]
    if forms[verb] in english.HEDGING and doer in ("i", "we", "you"):  # "as I understand it"
        is_empty = not target or (target.first == target.last and forms[target.head] == "it")
        if is_empty and forms[subject.first - 1] in ("as", "if", ","):
            return True
    if doer == "it" and forms[verb] == "like":  # "it's like | the shop | is shut"
        return not english.TENSED.isdisjoint(words.tags[verb : words.sentence(verb).stop])
    if doer == "it" and forms[verb : verb + 2] == ["comes", "to"]:
        return forms[subject.first - 1] == "when"
    if (
        not (target or draft.arguments) and words.noun_above(verb) is None
    ):  # "knows where | I | am going"
        opener = subject.first - 1 - (forms[subject.first - 1] in english.FINITE)
        if forms[opener] in ("what", "how", "where"):
            return True
    is_unnamed = doer in _UNNAMED and subject.first == subject.last
    if is_unnamed and (draft.kind == "participle" or words.noun_above(verb) == subject.head):
        return True  # "somebody reading it"
    if forms[subject.first - 1] == "than" and words.tags[subject.first] == "PRP":
        return True
    if target and target.last < verb and "how" in forms[max(target.first - 2, 0) : target.first]:
        return True  # "how many | games | he will play"
    if draft.kind not in ("participle", "infinitive"):
        return False
    return forms[verb] in _LINKING or any(
        arc.head < verb and arc.label in ("ARG2", "ARG3") and words.kinds[arc.head] is VERB
        and words.is_negated(arc.head)
        for arc in words.incoming[verb]
    )  # fmt: skip


def _is_unknown(words: Phrases, draft: Draft, part: Part) -> bool:
    """Whether a phrase with a wh-word only stands for something, unlike "what he wants"."""
    form = words.forms[part.first]
    is_asked = draft.stance.mood == "asked" and part.first - words.sentence(part.first).start < 3
    is_bare = part.first == part.last or (form == "who" and part.head == part.first)
    if form != "whose" and part.last < draft.anchor:  # "how much | they paid"
        is_bare = is_bare or words.predicates.isdisjoint(range(part.first, part.last + 1))
    return is_bare and not is_asked and not words.texts[part.first].isupper()


def relational(words: Phrases, draft: Draft) -> Draft:
    """ "Lima | is | the capital of Peru" becomes "Lima | is the capital of | Peru"."""
    target = draft.object
    if not (target and words.forms[target.head + 1] == "of"):
        return draft
    last = next((word for word in draft.relation[::-1] if word != "not"), "")
    is_copula = last == "is" or (isinstance(last, int) and words.forms[last] in english.COPULAS)
    found = split_modifier(words, target) if is_copula else None
    if not found or not words.is_name(found[1].head) or words.is_name(target.head):
        return draft
    relation = [*draft.relation, *range(target.first, found[1].first)]
    noun = Part(target.head, target.head, target.head)
    return replace(draft, relation=relation, object=found[1], predicate=noun)


def minimal_facts(words: Phrases, draft: Draft) -> Iterator[Draft]:
    """The bare triple, and one more for each further phrase, with the object in its relation."""
    target = draft.object
    if draft.subject is None or (
        target and words.is_clause(target.head) and draft.kind != "adjective"
    ):
        return
    if words.forms[draft.subject.head] == "there":
        return
    if target:
        yield replace(draft, arguments=[])
    is_direct = target and not (
        isinstance(last := draft.relation[-1], int) and words.kinds[last] is PREPOSITION
    )
    base = (
        [*draft.relation, *range(target.first, target.last + 1)]
        if target and is_direct
        else [word for word in draft.relation if not (target and word == draft.relation[-1])]
    )
    for each in draft.arguments:
        role, marker, part = each.role, each.marker, each.part
        is_object = target and part.first <= target.head <= part.last
        if role != "manner" and not is_object and not words.is_clause(part.head):
            added = ["to"] if role == "recipient" and marker == part.first else []
            relation = [*base, *added, *range(marker, part.first)]
            yield replace(draft, kind="further", relation=relation, object=part, arguments=[])


def split_modifier(words: Phrases, part: Part) -> tuple[int, Part] | None:
    """The preposition that follows a phrase's noun, and the rest of the phrase."""
    marker = part.head + 1
    if marker >= part.last or words.forms[marker] not in english.PREPOSITIONS:
        return None
    inner = words.edge(part.head, "ARG1") if words.is_free(marker) else words.edge(marker, "ARG2")
    if not inner or not marker < inner.dependent <= part.last:
        return None
    return marker, Part(marker + 1, part.last, inner.dependent, min(part.score, inner.score))
