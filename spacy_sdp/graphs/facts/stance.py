"""Whether a clause is stated, or only possible, reported, asked and so on, and who says it."""

from bisect import bisect_left

from spacy_sdp.core import Arc
from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.draft import STATED, Part, Stance
from spacy_sdp.graphs.facts.fact import Mood
from spacy_sdp.graphs.facts.phrases import FULL, Phrases
from spacy_sdp.graphs.facts.words import (
    ADJECTIVE,
    ADVERB,
    ARGUMENTS,
    LINK,
    MAX_SENTENCE,
    MODAL,
    NOUN,
    PREPOSITION,
    VERB,
)

_MAX_DEPTH = 50
_HEDGING = english.HEDGES | english.HEARSAY | {"if", "unless"}
_GRANTING = frozenset(("although", "though", "despite", "since"))
_PAST = frozenset(("was", "were", "been"))


def find_stance(words: Phrases, verb: int, subject: int | None) -> Stance:
    """Climbs from the verb through all that takes it as an argument.

    The nearest mood holds, unless a condition is over it. What is taken for granted, as in a
    relative clause, has no mood from above, but may be part of what someone says.
    """
    if words.parents[verb] is None and not (words.incoming[verb] or words.questions):
        return STATED  # the commonest case
    mood: Mood = "stated"
    word: int | None = verb
    seen, is_main, shares_modals, is_granted, is_denied = {verb}, True, True, False, False
    source, may_cite = None, "according" in words.used
    while word is not None and len(seen) < _MAX_DEPTH:
        above, parent = None, words.parents[word]
        for arc in words.incoming[word] if words.kinds[word] is not NOUN else ():
            if (head := arc.head) in seen:
                continue
            if arc.label in words.coordinating:
                above = head if above is None else above
                own = words.arguments[word].get("ARG1", subject)
                has_tense = words.tags[word] in ("VBD", "VBZ") and words.tags[head] == "VB"
                shares_modals = shares_modals and (own is None or own < head) and not has_tense
                continue
            if may_cite and "according" in words.forms[max(head - 1, 0) : head + 1]:
                source = source or _according_to(words, arc)
                above = head if above is None and head == parent else above
                continue
            if not _takes_clause(words, arc):
                if words.forms[head] in _HEDGING and shares_modals and not is_granted:
                    mood = _stronger(mood, _modifier_mood(words, arc))
                continue
            found = _mood_under(words, arc) if shares_modals or not _is_modal(words, head) else None
            if found == "reported":
                if mood == "stated" and is_main and head > verb and _ends_in_question(words, verb):
                    mood = "asked"
                report = _report(words, arc, mood, word == verb or words.kinds[word] is MODAL)
                return Stance(report.mood, source or report.source, report.is_denied != is_denied)
            mood = mood if is_granted else _stronger(mood, found)
            is_denied = is_denied or (word == verb and _prevents(words, arc))
            is_subordinate = words.kinds[head] is LINK and arc.label == "ARG2"
            is_subordinate = is_subordinate and "ARG1" in words.arguments[head]
            is_main = is_main and not is_subordinate
            is_granted = is_granted or words.forms[head] in english.FACTIVE
            is_granted = is_granted or (is_subordinate and words.forms[head] in _GRANTING)
            is_adjunct = "ARG2" in words.arguments[head] and words.parents[head] == word
            if (above is None or above != parent) and not (is_adjunct and arc.label == "ARG1"):
                above = head
        if above is None and (above := parent) is not None:
            is_noun = words.kinds[above] is NOUN
            if is_noun and "," in words.forms[above : min(word, above + _MAX_DEPTH)]:
                is_granted = True
                break  # an aside is the writer's own
            is_granted = (
                is_granted
                or is_noun
                or words.forms[above] in ("after", "despite")
                or not (words.tags[verb] == "VBG" or words.forms[above] in english.NEGATIONS)
            )
        seen.add(word)
        word = None if above in seen else above
    if source:
        return Stance(_stronger(mood, "reported"), source, is_denied)
    is_open = is_main and not is_granted and mood in ("stated", "possible", "ordered", "wanted")
    if is_open and _ends_in_question(words, verb):
        return Stance("asked")
    return STATED if mood == "stated" and not is_denied else Stance(mood, None, is_denied)


def _stronger(nearer: Mood, further: Mood | None) -> Mood:
    return further if further and (nearer == "stated" or further == "conditional") else nearer


def _report(words: Phrases, arc: Arc, mood: Mood, is_direct: bool) -> Stance:
    form = words.forms[arc.head]
    is_negated = (words.is_negative if words.kinds[arc.head] is NOUN else words.is_negated)(
        arc.head
    )
    is_denied = form in english.OPINING if is_negated else form in english.DENYING
    if is_negated and not is_denied and form not in english.DENYING:  # "didn't say that"
        return Stance(_stronger(mood, "possible"))
    speaker = _speaker(words, arc)
    if speaker is None and words.kinds[arc.head] is NOUN:  # nothing else would mark it as a belief
        mood = "stated" if mood == "possible" else mood
    return Stance(_stronger(mood, "reported"), speaker, is_denied and is_direct)


def _prevents(words: Phrases, arc: Arc) -> bool:
    """As in "kept them from leaving" and "stopped them leaving", but not "kept them waiting"."""
    form, verb = words.forms[arc.head], arc.dependent
    if form not in english.PREVENTING:
        return False
    is_bare = (
        arc.label == "ARG3" and form.startswith(("stop", "prevent")) and _is_gerund(words, verb)
    )
    return is_bare or words.forms[verb - 1] == "from"


def _modifier_mood(words: Phrases, arc: Arc) -> Mood | None:
    is_condition = words.forms[arc.head] in ("if", "unless") and words.forms[arc.head - 1] != "as"
    is_condition = is_condition and words.forms[arc.head + 1] != "not"
    return (
        "conditional"
        if is_condition and arc.label[0] == "A"
        else _adverb_mood(words.forms[arc.head])
    )


def _is_modal(words: Phrases, word: int) -> bool:
    return words.kinds[word] in (MODAL, ADVERB)


def _takes_clause(words: Phrases, arc: Arc) -> bool:
    """Whether the edge's head has the clause in its scope, unlike a plain modifier."""
    kind, frame = words.kinds[arc.head], words.frames[arc.head]
    if arc.label not in ARGUMENTS:
        return False
    if kind is NOUN:  # "the claim that", "a plan to"
        return arc.dependent > arc.head
    if kind in (VERB, MODAL, LINK):
        return True
    is_above = words.parents[arc.dependent] == arc.head
    return is_above and (kind in (ADJECTIVE, ADVERB) or "h" in frame.partition(":")[2])


def _mood_under(words: Phrases, arc: Arc) -> Mood | None:
    head, form, kind = arc.head, words.forms[arc.head], words.kinds[arc.head]
    if kind is MODAL:
        if form == "'d" and _is_perfect(words, head):
            return None
        if form == "must" and words.forms[head + 1] == "have" and _is_perfect(words, head + 1):
            return "possible"
        if form == "must" and words.forms[arc.dependent] in english.STATES:
            return "possible"
        is_duty = form in english.OBLIGING_MODALS and words.forms[head - 1] != "would"
        return "ordered" if is_duty else "possible" if form in english.POSSIBLE_MODALS else None
    if form in ("if", "though") and words.forms[head - 1] == "as":
        return "possible" if arc.label == "ARG2" else None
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
    if form in english.FACTIVE and kind is VERB and words.forms[head + 1] != "to":
        return None
    if _prevents(words, arc):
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
    if form in english.DENYING and words.forms[head + 1] == "to":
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
        word = words.arguments[word].get("ARG1", word + 1)
    if words.kinds[word] is MODAL or words.edge(word, "subord"):
        return True
    if words.kinds[word] in (ADJECTIVE, PREPOSITION) and words.copula(word) is None:
        return words.arguments[word].get("ARG1", word) > word  # not "wants it ready"
    before = word - 1
    while words.forms[before] in ("be", "been", "have", "not") or words.kinds[before] is ADVERB:
        if (before := before - 1) < 0:
            return True
    is_to = "to" in (words.forms[before], words.forms[word + 1] * (words.kinds[word] is LINK))
    is_bare = words.tags[word] == "VB" and words.forms[before] in english.OBJECTS
    is_bare = is_bare or words.forms[arc.head] in english.LETTING
    is_gerund = _is_gerund(words, word) and english.COPULAS.isdisjoint(words.forms[before:word])
    return not (is_to or is_gerund or is_bare)


def _is_gerund(words: Phrases, word: int) -> bool:
    return words.has_form(word, "VBG", "ing")


def _speaker(words: Phrases, arc: Arc) -> Part | None:
    head = arc.head
    doer = words.subject_edge(head) if words.kinds[head] in (VERB, ADJECTIVE) else None
    speaker = doer.dependent if doer and doer.dependent != arc.dependent else None
    if words.tags[head] == "VBN" and words.forms[head + 1] == "to":  # "is said to"
        return None
    if words.kinds[head] is NOUN:  # "the mayor's claim that"
        speaker = next((a.head for a in words.incoming[head] if a.label == "poss"), None)
    elif speaker is None and (main := words.edge(head, "subord")):  # "said Ann, adding that"
        speaker = words.arguments[main.dependent].get("ARG1")
    if speaker is None or words.is_clause(speaker):
        return None
    return Part(*words.phrase(speaker, head, FULL, whole=True), speaker)


def _according_to(words: Phrases, arc: Arc) -> Part | None:
    speaker = words.arguments[arc.head].get("ARG2") if arc.label == "ARG1" else None
    if speaker is None:
        return None
    return Part(*words.phrase(speaker, arc.head, FULL, whole=True), speaker)


def _ends_in_question(words: Phrases, verb: int) -> bool:
    """A tag, as in "he left, didn't he?", leaves the clause stated."""
    next_mark = bisect_left(words.questions, verb)
    if next_mark == len(words.questions) or words.questions[next_mark] >= words.sentence(verb).stop:
        return False
    is_quoted = False
    for word in range(verb + 1, min(verb + MAX_SENTENCE, len(words.tokens))):
        form = words.forms[word]
        is_inverted = form in english.AUXILIARIES and words.forms[word + 1] in english.PRONOUNS
        if is_inverted and words.forms[word - 1] in (",", "so", "but"):
            return False  # the mark belongs to a later clause
        if form in ("“", "``", "”", "''", '"'):
            is_quoted = form in ("“", "``") or (form == '"' and not words.is_glued(word - 1))
        if form == ":":
            return False
        if form[0] in "?!" or form in english.SENTENCE_ENDS or words.tokens[word].is_sent_start:
            before = words.forms[max(verb, word - 4) : word - 1]
            is_tag = words.forms[word - 1] in english.PRONOUNS and "," in before
            is_tag = is_tag and not english.AUXILIARIES.isdisjoint(before)
            return "?" in form and not (is_tag or is_quoted or words.forms[word - 2] == ",")
    return False
