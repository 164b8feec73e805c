"""What a word makes of the clause that it takes: "hopes to", "says that", "if"."""

from spacy_sdp.core import Arc
from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.fact import Mood
from spacy_sdp.graphs.facts.phrases import Phrases
from spacy_sdp.graphs.facts.words import (
    ADJECTIVE,
    ADVERB,
    ARGUMENTS,
    LINK,
    MODAL,
    NOUN,
    PREPOSITION,
    VERB,
)

_PAST = frozenset(("was", "were", "been"))
_AFTER_TO = english.QUOTES | {"be", "been", "have", "not"}  # what may part it from its verb


def prevents(words: Phrases, arc: Arc) -> bool:
    """As in "kept them from leaving" and "stopped them leaving", but not "kept them waiting"."""
    form, verb = words.forms[arc.head], arc.dependent
    if form not in english.PREVENTING:
        return False
    is_bare = (
        arc.label == "ARG3" and form.startswith(("stop", "prevent")) and _is_gerund(words, verb)
    )
    return is_bare or words.forms[verb - 1] == "from"


def mood_under(words: Phrases, arc: Arc) -> Mood | None:
    head, form, kind = arc.head, words.forms[arc.head], words.kinds[arc.head]
    if form == "please" or (form in english.DOUBTS and words.is_negative(head)):
        return None
    if kind is MODAL:
        if form == "'d" and _is_perfect(words, head):
            return None
        if form == "must" and words.forms[head + 1] == "have" and _is_perfect(words, head + 1):
            return "possible"
        if form == "must" and words.forms[arc.dependent] in english.STATES:
            return "possible"
        if form == "had" or (form == "would" and is_hindsight(words, head)):
            return None  # it happened
        is_supposed = words.forms[head - 1] in english.POSSIBLE_MODALS  # "might have to"
        is_duty = form in english.OBLIGING_MODALS and not is_supposed
        return "ordered" if is_duty else "possible" if form in english.POSSIBLE_MODALS else None
    if form in ("if", "though") and words.forms[head - 1] == "as":
        return "possible" if arc.label == "ARG2" else None
    if form in ("if", "whether") and arc.label == "ARG1" and _is_conceded(words, head):
        return None
    is_inverted = kind is LINK and form in ("had", "should", "were")
    is_long_as = form == "as" and words.forms[head - 1] == "long"
    if (form in english.CONDITIONS and kind is not VERB) or is_inverted or is_long_as:
        return "conditional"
    if kind in (LINK, PREPOSITION) or (form in english.PREPOSITIONS and form != "like"):
        if words.tags[arc.dependent] in ("VBP", "VBZ") and _looks_ahead(words, head):
            return "possible" if arc.label == "ARG2" else None  # it is yet to happen
        is_purpose = arc.label == "ARG2" and form in ("to", "order")
        return _purpose_mood(words, arc) if is_purpose else "asked" if form == "whether" else None
    if form in english.ENSURING or (form == "sure" and words.forms[head - 1] in english.MAKING):
        return "wanted"
    if kind is ADVERB or form in english.HEDGES:
        return _adverb_mood(form)
    if form in english.FACTIVE and (kind is ADJECTIVE or words.forms[head + 1] != "to"):
        return None
    if form in english.LINKING and arc.dependent == head + 1:
        return None  # "stayed closed"
    if prevents(words, arc):
        return None  # the negation says it all
    if form in english.ASSERTING or (form in english.ENABLING and not _is_finite(words, arc)):
        has_own = (
            form not in english.FAIL
            and words.forms[head + 1] != "to"
            and head + 1 != arc.dependent
            and not _is_gerund(words, head + 1)
        )
        is_unproven = has_own and form not in english.FACTIVE and words.is_negated(head)
        is_ability = form == "able" and _PAST.isdisjoint(words.forms[max(head - 2, 0) : head])
        return "possible" if is_ability or is_unproven else None
    if arc.label == "ARG1" and kind is VERB and len(words.arguments[head]) > 1:
        return None  # the clause is a subject
    if (form in english.DENYING or form == "yet") and words.forms[head + 1] == "to":
        return None  # the negation says it all
    if form in english.REQUIRING or form in english.DEMANDING:
        return "ordered"
    if form not in english.HOPING and _is_finite(words, arc):
        is_judged = kind is ADJECTIVE and arc.label == "ARG1"  # "it is odd that"
        if is_judged or form in english.IMPLYING or form in english.FACTIVE:
            return None
        if arc.label == "ARG1" and kind is VERB:  # "it seems that"
            return "possible"
        if any(words.forms[a.head] in ("how", "why") for a in words.incoming[arc.dependent]):
            return None  # "explains why it fell" takes it that it fell
        return "asked" if form.startswith(("ask", "wonder")) else "reported"
    if form in english.WANTING:
        return "wanted"
    if form in english.ORDERING:
        return "ordered"
    return "reported" if form in english.SAYING or form in english.DENYING else "possible"


def is_hindsight(words: Phrases, would: int) -> bool:
    """As in "would later win" and "would go on to win"."""
    after = words.forms[would + 1 : would + 3]
    return after[0] in ("later", "subsequently") or after == ["go", "on"]


def _is_conceded(words: Phrases, link: int) -> bool:
    """The main clause holds either way: "even if", "more than if", "whether it rains or not"."""
    form = words.forms[link]
    if form == "whether":
        return words.kinds[link] is LINK and len(words.arguments[link]) > 1
    return form == "if" and words.forms[link - 1] in ("even", "than")


def _looks_ahead(words: Phrases, link: int) -> bool:
    """Whether a clause in the present tense after this word is about the future."""
    if words.forms[link] not in ("when", "once", "after"):
        return words.forms[link] in ("before", "until")
    main = words.arguments[link].get("ARG1", link)
    return not english.FUTURE.isdisjoint(words.forms[max(main - 3, 0) : main + 1])


def _purpose_mood(words: Phrases, arc: Arc) -> Mood | None:
    """An infinitive may give a result: "rose to reach a record", "used a key to open it"."""
    forms, main = words.forms, words.arguments[arc.head].get("ARG1", -1)
    if forms[main] in english.CALLING and forms[main + 1] in ("on", "upon", "for"):
        return "ordered"
    is_result = forms[main] in english.CHANGING or forms[main] in english.USING
    is_result = is_result and words.tags[main] != "VB"  # not after "can" or "to"
    is_result = is_result or forms[arc.head - 2 : arc.head] == [",", "only"]
    is_outcome = forms[arc.dependent] in english.OUTCOMES and words.tags[main] in ("VBD", "VBN")
    return None if forms[arc.head] == "to" and (is_result or is_outcome) else "wanted"


def _is_perfect(words: Phrases, word: int) -> bool:
    """Whether "'d" is "had"."""
    word += 1
    while words.tags[word] == "RB":
        word += 1
    return words.forms[word] == "been" or words.tags[word] in ("VBN", "VBD")


def _adverb_mood(form: str) -> Mood | None:
    return "possible" if form in english.HEDGES else "reported" if form in english.HEARSAY else None


def _is_finite(words: Phrases, arc: Arc) -> bool:
    """Whether the clause has a tense of its own, as it hasn't after "to" or with only "-ing"."""
    word = arc.dependent
    if words.forms[word] in ("to", "order", "when", "because"):  # these only modify the clause
        inner = words.arguments[word].get("ARG1", word + 1)
        word = inner if words.kinds[word] is not PREPOSITION or words.is_clause(inner) else word
    if words.kinds[word] is MODAL or words.edge(word, "subord"):
        return True
    if words.kinds[word] in (ADJECTIVE, PREPOSITION) and words.copula(word) is None:
        return words.arguments[word].get("ARG1", word) > word  # not "wants it ready"
    before = word - 1
    while words.forms[before] in _AFTER_TO or words.kinds[before] is ADVERB:
        if (before := before - 1) < 0:
            return True
    is_operator = words.kinds[word] is LINK or words.forms[word] == "never"
    is_to = words.forms[before] == "to" or (is_operator and words.forms[word + 1] == "to")
    is_bare = words.tags[word] == "VB" and words.forms[before] in english.OBJECTS
    is_bare = is_bare or words.forms[arc.head] in english.LETTING
    is_gerund = _is_gerund(words, word) and english.COPULAS.isdisjoint(words.forms[before:word])
    return not (is_to or is_gerund or is_bare)


def _is_gerund(words: Phrases, word: int) -> bool:
    return words.has_form(word, "VBG", "ing")


def modifier_mood(words: Phrases, arc: Arc) -> Mood | None:
    is_condition = words.forms[arc.head] in ("if", "unless") and words.forms[arc.head - 1] != "as"
    is_condition = is_condition and words.forms[arc.head + 1] != "not"
    is_condition = is_condition and not _is_conceded(words, arc.head)
    return (
        "conditional"
        if is_condition and arc.label[0] == "A"
        else _adverb_mood(words.forms[arc.head])
    )


def takes_clause(words: Phrases, arc: Arc) -> bool:
    """Whether the edge's head has the clause in its scope, unlike a plain modifier."""
    if arc.label not in ARGUMENTS:
        return False
    kind = words.kinds[arc.head]
    if kind is NOUN:  # "the claim that", "a plan to"
        return arc.dependent > arc.head and words.forms[arc.head + 1] not in english.WH_WORDS
    if kind in (VERB, MODAL, LINK):
        return True
    if words.parents[arc.dependent] != arc.head:
        return False
    return kind is ADJECTIVE or kind is ADVERB or "h" in words.frames[arc.head].partition(":")[2]
