"""Puts a name in the place of the description that the sentence gives it."""

from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.draft import Draft, Part
from spacy_sdp.graphs.facts.phrases import BARE, Phrases

_UNINFORMATIVE = english.PRONOUNS | english.INDEFINITES | {"there"}


def name_subject(words: Phrases, draft: Draft) -> None:
    """In "Acme, a firm that sells ink" and "Acme is a firm in Lima", the facts are about Acme."""
    subject = draft.subject
    if not subject or draft.noun not in (None, subject.head):
        return
    if words.forms[subject.first] in ("a", "an") or not words.is_name(subject.head):
        draft.subject = _described(words, subject) or subject


def _described(words: Phrases, description: Part) -> Part | None:
    noun = description.head
    if (arc := words.edge(noun, "appos")) and arc.dependent < noun:
        is_named = words.is_name(arc.dependent) and arc.dependent not in words.earlier
        return words.part(arc.dependent, description.first, BARE, arc.score) if is_named else None
    if words.forms[description.first] not in ("a", "an"):
        return None
    copula = description.first - 1
    own = words.arguments[copula]
    if words.forms[copula] not in ("is", "was") or own.get("ARG2") != noun:
        return None
    arc = words.edge(copula, "ARG1")
    if not arc or arc.dependent > copula or words.forms[arc.dependent] in _UNINFORMATIVE:
        return None
    return (
        None
        if words.is_negative(arc.dependent)
        else words.part(arc.dependent, copula, BARE, arc.score)
    )
