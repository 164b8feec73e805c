"""What a clause's own words, and the one before it, add to the stance that it has from above."""

from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.draft import Stance
from spacy_sdp.graphs.facts.fact import Mood
from spacy_sdp.graphs.facts.governors import is_hindsight
from spacy_sdp.graphs.facts.groups import Group
from spacy_sdp.graphs.facts.phrases import Phrases
from spacy_sdp.graphs.facts.stance import find_stance
from spacy_sdp.graphs.facts.words import ADJECTIVE, VERB

OPENERS = frozenset(("whether", "if", "when", "whenever", "once", "time"))
_MOODS: dict[str, Mood] = {"should": "ordered", "wan": "wanted", "wanna": "wanted"}
_MOODS |= dict.fromkeys(english.POSSIBLE_MODALS - {"'d"}, "possible")  # which may be "had"
_MODAL = frozenset(_MOODS)


def clause_stance(words: Phrases, group: Group) -> Stance:
    stance = find_stance(words, group.verb, group.subject.dependent if group.subject else None)
    if "yet" in group.forms and "to" in group.forms and stance.mood in ("possible", "ordered"):
        return stance._replace(mood="reported" if stance.source else "stated")  # "has yet to"
    if words.questions and stance.mood != "asked" and _is_inverted_question(words, group):
        return stance._replace(mood="asked")
    is_plain = stance.mood == "stated" or (stance.mood == "reported" and stance.source)
    if is_plain and not _MODAL.isdisjoint(group.forms) and (mood := _own_mood(words, group)):
        return stance._replace(mood=mood)
    if stance.mood == "stated":
        if group.subject and _is_claimed(words, group.subject.dependent):
            return stance._replace(mood="reported")
        if group.kind == "infinitive" and group.subject:
            return stance._replace(mood=_mood_of_object(words, group.subject.dependent))
        if "_or_c" in words.coordinating and _is_alternative(words, group):
            return stance._replace(mood="possible")
    if group.is_order and stance.mood in ("stated", "wanted"):
        return stance._replace(mood="ordered")
    return stance


def _own_mood(words: Phrases, group: Group) -> Mood | None:
    """That of a modal in the relation, to which the parser gave no edge."""
    for word, form in zip(group.words, group.forms, strict=True):
        if form in _MODAL and not (form == "would" and is_hindsight(words, word)):
            return _MOODS[form]
    return None


def _is_inverted_question(words: Phrases, group: Group) -> bool:
    """As in "and will they win?", wherever the clause hangs."""
    first, subject = group.words[0], group.subject
    if not (subject and first < subject.dependent < group.verb):
        return False
    is_condition = words.forms[first] in ("had", "should", "were")
    return not is_condition and "?" in words.forms[group.verb : words.sentence(first).stop]


def _is_alternative(words: Phrases, group: Group) -> bool:
    """Of "it rose or fell", the text asserts neither."""
    if group.is_order or group.is_negated:
        return False
    arcs = [*words.outgoing[group.verb], *words.incoming[group.verb]]
    return any(arc.label == "_or_c" for arc in arcs)


def _mood_of_object(words: Phrases, doer: int) -> Mood:
    """As in "ordered them to leave", where the parser may give "leave" no edge from "ordered"."""
    verbs = {words.forms[arc.head] for arc in words.incoming[doer] if arc.label == "ARG2"}
    if verbs & english.ORDERING:
        return "ordered"
    return "wanted" if verbs & english.WANTING else "stated"


def follows_denial(words: Phrases, group: Group) -> bool:
    """As in "not that anybody cares" and "Nor is it closing"."""
    if not group.subject:
        return False
    forms, doer = words.forms, group.subject.dependent
    if forms[doer - 2 : doer] == ["not", "that"]:
        return forms[doer - 3] not in english.COPULAS
    start = words.leftmost(doer, -1) if "nor" in words.used else doer
    return forms[start - 2] == "nor" and forms[start - 1] in english.FINITE and not group.is_negated


def _is_claimed(words: Phrases, subject: int) -> bool:
    """As in "the claim that it fell", where the parser often gives the noun no edge."""
    if "that" not in words.used or english.CLAIMS.isdisjoint(words.used):
        return False
    that = words.leftmost(subject, -1) - 1
    noun = that - 1 - (words.forms[that - 1] in english.COPULAS)  # "the theory is that"
    return words.forms[that] == "that" and words.forms[noun] in english.CLAIMS


def opened(words: Phrases, group: Group, stance: Stance, opener: int) -> Stance:
    """The stance after one of `OPENERS`. An "if" has no edges if it opens a question."""
    if words.forms[opener] not in ("whether", "if"):
        is_rule = stance.mood in ("stated", "reported") and _is_recurring(words, group, opener)
        return stance._replace(mood="conditional") if is_rule else stance
    if words.forms[opener - 1] == "as":
        return stance._replace(mood="possible") if stance.mood == "stated" else stance
    is_governed = words.kinds[opener - 1] in (VERB, ADJECTIVE) or words.tags[opener - 1] == "PRP"
    if words.forms[opener] == "if" and not is_governed and stance.mood == "stated":
        return stance._replace(mood="conditional")
    is_asked = stance.mood == "stated" or (stance.mood != "conditional" and words.is_free(opener))
    return stance._replace(mood="asked") if is_asked else stance


def _is_recurring(words: Phrases, group: Group, opener: int) -> bool:
    """Whether it says on what occasions: "when it rains", "every time it rained"."""
    form, before = words.forms[opener], words.forms[opener - 1]
    if form == "time":
        return before in ("every", "each", "any")
    is_present = words.tags[group.words[0]] in ("VBP", "VBZ")
    is_dated = before == "," or words.is_time(opener - 1) or before == "time"  # "in May, when"
    return form == "whenever" or (is_present and not is_dated)
