"""Reshapes facts: a relational noun joins the relation, and a fact is cut into short triples."""

from collections.abc import Iterator
from dataclasses import replace

from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.draft import Draft, Part
from spacy_sdp.graphs.facts.phrases import Phrases
from spacy_sdp.graphs.facts.words import PREPOSITION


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
    if any(found[1].head < child <= target.last for child, _ in words.children[target.head]):
        return draft  # "the capital of Peru with a port"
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
