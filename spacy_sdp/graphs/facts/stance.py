"""Whether a clause is stated, or only possible, reported, asked and so on, and who says it."""

from bisect import bisect_left

from spacy_sdp.core import Arc
from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.draft import STATED, Part, Stance
from spacy_sdp.graphs.facts.fact import Mood
from spacy_sdp.graphs.facts.governors import modifier_mood, mood_under, prevents, takes_clause
from spacy_sdp.graphs.facts.phrases import FULL, Phrases
from spacy_sdp.graphs.facts.words import (
    ADJECTIVE,
    ADVERB,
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


def find_stance(words: Phrases, verb: int, subject: int | None) -> Stance:
    """Climbs from the verb through all that takes it as an argument.

    The nearest mood holds, unless a condition is over it. What is taken for granted, as in a
    relative clause, has no mood from above, but may be part of what someone says.
    """
    if words.parents[verb] is None and not words.questions and _is_unqualified(words, verb):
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
            if not takes_clause(words, arc):
                if words.forms[head] in _HEDGING and shares_modals and not is_granted:
                    mood = _stronger(mood, modifier_mood(words, arc))
                continue
            found = mood_under(words, arc) if shares_modals or not _is_modal(words, head) else None
            if found == "reported":
                if mood == "stated" and is_main and head > verb and _ends_in_question(words, verb):
                    mood = "asked"
                report = _report(words, arc, mood, word == verb or words.kinds[word] is MODAL)
                return Stance(report.mood, source or report.source, report.is_denied != is_denied)
            mood = mood if is_granted else _stronger(mood, found)
            is_denied = is_denied or (word == verb and prevents(words, arc))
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


def _is_unqualified(words: Phrases, verb: int) -> bool:
    """Whether nothing bears on a main verb but times, places and the like."""
    for arc in words.incoming[verb]:
        is_phrase = words.kinds[arc.head] is PREPOSITION and words.forms[arc.head] not in _HEDGING
        if not (arc.label == "loc" or (arc.label == "ARG1" and is_phrase)):
            return False
    return "according" not in words.used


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


def _is_modal(words: Phrases, word: int) -> bool:
    return words.kinds[word] in (MODAL, ADVERB)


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
