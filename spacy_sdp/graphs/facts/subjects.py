"""A verb's subject: the one that is written, or the one that the main clause lends it."""

from spacy_sdp.core import Arc
from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.phrases import Phrases
from spacy_sdp.graphs.facts.words import GUESSED, NOUN, PREPOSITION, VERB

_DEGREES = frozenset(("enough", "too"))
_MAX_CHAIN = 4  # verbs that pass a subject on
_REACH = 30  # words back to a main verb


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


def nearest_subject(words: Phrases, verb: int, start: int) -> Arc | None:
    """For a tensed clause to which the parser gave none: the pronoun before it, or the noun
    before its "who" or "which"."""
    before = start - 1
    if words.forms[before] in ("who", "which"):
        before -= 1 + (words.forms[before - 1] == ",")
        above = words.parents.get(before)
        is_inner = above is not None and words.kinds[above] is PREPOSITION
        is_inner = is_inner and (words.forms[start - 1] == "which" or not words.is_plural(before))
        if is_inner and not words.is_name(before):
            return None
    elif words.forms[before] == "it" and start == verb:
        target = words.arguments[verb].get("ARG2", verb)
        is_deed = words.kinds[target] is NOUN and words.forms[verb] not in english.INCOMPLETE
        return Arc(verb, before, "ARG1", GUESSED) if is_deed else None
    elif words.forms[before] not in english.SUBJECTS:
        return None
    is_noun = words.kinds[before] is NOUN and before in words.parents
    return Arc(verb, before, "ARG1", GUESSED) if is_noun else None


def controller(words: Phrases, verb: int) -> Arc | None:
    """The object in "urged | Ann | to leave" and "accused | Ann | of lying"."""
    for arc in words.incoming[verb]:
        form = words.forms[arc.head]
        if arc.label == "ARG3" and (form in english.ORDERING or form in english.ACCUSING):
            doer = words.edge(arc.head, "ARG2")
            if doer and doer.dependent < verb and not words.is_clause(doer.dependent):
                return Arc(verb, doer.dependent, "ARG1", min(arc.score, doer.score))
    return None


def main_subject(words: Phrases, verb: int, depth: int = 0) -> Arc | None:
    """That of the main clause, for "after losing the vote", "adding that" and "came to help"."""
    for _ in range(_MAX_CHAIN):
        earlier = words.under_operators(words.earlier.get(verb, verb))
        if words.tags[earlier] == words.tags[verb] and words.tags[verb] in ("VBG", "VB"):
            verb = earlier
    link, is_purpose = _link_to_main(words, verb)
    if link is None or (main := words.under_operators(link.dependent)) not in words.predicates:
        return None
    if words.forms[link.head] == "for":  # "thanked | her | for coming"
        if words.forms[main] not in english.JUDGING:
            return None
        judged = written_subject(words, main)  # "she | was fined | $5 | for parking"
        judged = judged if judged and judged.label != "ARG1" else words.edge(main, "ARG2")
        is_noun = judged and not words.is_clause(judged.dependent)
        return judged._replace(head=verb, label="ARG1") if judged and is_noun else None
    if is_purpose and words.forms[main] in english.CALLING:  # "called on | them | to leave"
        is_asked = words.forms[main + 1] in ("on", "upon", "for")
        if is_asked and (asked := words.edge(main, "ARG2") or words.edge(main + 1, "ARG2")):
            return Arc(verb, asked.dependent, "ARG1", min(link.score, asked.score))
    if is_purpose and (engaged := _engaged(words, main, verb)):
        return engaged._replace(head=verb, label="ARG1", score=min(link.score, engaged.score))
    if is_purpose and not _DEGREES.isdisjoint(words.forms[max(main, verb - 4) : verb]):
        return None  # "well enough to win" says neither that they won nor that they want to
    subject = None if words.frames[main].startswith("v_there") else written_subject(words, main)
    if subject is None and words.tags[main] == "VBG" and depth < _MAX_CHAIN:
        subject = main_subject(words, main, depth + 1)
    if subject is None or words.is_clause(subject.dependent):
        return None
    if words.forms[verb - 1] == "," and verb > main and _is_lesser(words, main, subject):
        return None  # it is as likely to belong to the clause above
    is_doing = words.tags[verb] == "VBG" and (verb in words.mains or words.forms[verb - 1] == "by")
    if is_doing and subject.label != "ARG1" and words.kinds[main] is VERB and verb > main:
        return None  # "was made using wax"
    is_deed = words.kinds[main] is VERB and words.forms[main] not in english.COPULAS
    if is_purpose and not (is_deed and subject.label == "ARG1"):
        return None  # only a doer has a purpose
    return Arc(verb, subject.dependent, "ARG1", min(link.score, subject.score))


def _engaged(words: Phrases, main: int, verb: int) -> Arc | None:
    """The person in "hired | Ann | to run it" and "paid | her | $5 to leave"."""
    if words.forms[main] not in english.ENGAGING:
        return None
    for arc in words.edge(main, "ARG3"), words.edge(main, "ARG2"):
        if arc and (words.is_name(arc.dependent) or words.forms[arc.dependent] in english.OBJECTS):
            return arc if arc.dependent < verb else None
    return None


def _is_lesser(words: Phrases, verb: int, subject: Arc) -> bool:
    is_relative = words.noun_above(verb) is not None
    return is_relative or words.forms[subject.dependent] in english.OBJECTS


def _link_to_main(words: Phrases, verb: int) -> tuple[Arc | None, bool]:
    """An edge to the main clause, and whether the verb gives a purpose."""
    for arc in words.incoming[verb]:
        form = words.forms[arc.head]
        if arc.label == "ARG3" and form in english.USING and words.forms[verb - 1] == "to":
            return arc._replace(dependent=arc.head), True  # "used a key to open it"
        if arc.label == "ARG2" and (form in english.SHARING_SUBJECT or form in ("to", "order")):
            return words.edge(arc.head, "ARG1"), form in ("to", "order")
        if arc.label == "ARG2" and form == "in" and _opens_sentence(words, arc.head):
            return words.edge(arc.head, "ARG1"), False
        if arc.label == "ARG2" and form == "for" and words.tags[verb] == "VBG":
            return words.edge(arc.head, "ARG1"), False
    return words.edge(verb, "subord") or _guessed_link(words, verb), False


def _opens_sentence(words: Phrases, marker: int) -> bool:
    """As in "In ending the war, they", but not "In keeping with custom, they"."""
    is_set = (words.forms[marker], words.forms[marker + 1]) in english.SET_PHRASES
    return marker == words.sentence(marker).start and not is_set


def _guessed_link(words: Phrases, verb: int) -> Arc | None:
    """An -ing form after a comma goes with the last tensed verb, unless it is one of a list."""
    if words.forms[verb - 1] != "," or words.tags[verb] != "VBG" or not words.arguments[verb]:
        return None
    for word in range(verb - 2, max(verb - _REACH, words.sentence(verb).start - 1), -1):
        if words.tags[word] in english.TENSED:
            return Arc(verb, word, "subord", GUESSED)
        if words.tags[word] in ("VBG", "MD"):
            break
    return None
