"""A verb's subject: the one that is written, or the one that the main clause lends it."""

from spacy_sdp.core import Arc
from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.phrases import Phrases
from spacy_sdp.graphs.facts.words import ADVERB, LINK, MODAL, VERB

_DEGREES = frozenset(("enough", "too"))


def written_subject(words: Phrases, verb: int) -> Arc | None:
    """In a passive, it is the argument before the verb."""
    doer = words.edge(verb, "ARG1")
    if doer and (doer.dependent < verb or "by" not in words.forms[verb : doer.dependent]):
        return doer
    is_passive = words.tags[verb] == "VBN"
    before = [
        arc
        for arc in words.outgoing[verb]
        if arc.label in ("ARG2", "ARG3") and arc.dependent < verb
    ]  # fmt: skip
    gerunds = ("VBG",) if is_passive else ()
    before = [
        a for a in before if not words.is_clause(a.dependent) or words.tags[a.dependent] in gerunds
    ]
    if before:
        return max(before, key=lambda arc: arc.dependent)
    return None if doer and is_passive else words.subject_edge(verb)


def main_subject(words: Phrases, verb: int) -> Arc | None:
    """That of the main clause, for "after losing the vote", "adding that" and "came to help"."""
    earlier = words.earlier.get(verb, verb)
    if words.tags[earlier] == words.tags[verb] and words.tags[verb] in ("VBG", "VB"):
        verb = earlier
    link, is_purpose = _link_to_main(words, verb)
    for _ in range(3):  # down through a negation and a modal
        if link is None or words.kinds[link.dependent] not in (MODAL, LINK, ADVERB):
            break
        link = words.edge(link.dependent, "ARG1")
    if link is None or (main := link.dependent) not in words.predicates:
        return None
    if is_purpose and words.forms[main] in english.CALLING:  # "called on | them | to leave"
        is_asked = words.forms[main + 1] in ("on", "upon", "for")
        if is_asked and (asked := words.edge(main, "ARG2") or words.edge(main + 1, "ARG2")):
            return Arc(verb, asked.dependent, "ARG1", min(link.score, asked.score))
    if is_purpose and not _DEGREES.isdisjoint(words.forms[max(main, verb - 4) : verb]):
        return None  # "well enough to win" says neither that they won nor that they want to
    subject = None if words.frames[main].startswith("v_there") else written_subject(words, main)
    if subject is None or words.is_clause(subject.dependent):
        return None
    is_doing = words.tags[verb] == "VBG" and (verb in words.mains or words.forms[verb - 1] == "by")
    if is_doing and subject.label != "ARG1" and words.kinds[main] is VERB and verb > main:
        return None  # "was made using wax"
    is_deed = words.kinds[main] is VERB and words.forms[main] not in english.COPULAS
    if is_purpose and not (is_deed and subject.label == "ARG1"):
        return None  # only a doer has a purpose
    return Arc(verb, subject.dependent, "ARG1", min(link.score, subject.score))


def _link_to_main(words: Phrases, verb: int) -> tuple[Arc | None, bool]:
    """An edge to the main clause, and whether the verb gives a purpose."""
    for arc in words.incoming[verb]:
        form = words.forms[arc.head]
        if arc.label == "ARG3" and form in english.USING and words.forms[verb - 1] == "to":
            return arc._replace(dependent=arc.head), True  # "used a key to open it"
        if arc.label == "ARG2" and (form in english.SHARING_SUBJECT or form in ("to", "order")):
            return words.edge(arc.head, "ARG1"), form in ("to", "order")
    return words.edge(verb, "subord"), False
