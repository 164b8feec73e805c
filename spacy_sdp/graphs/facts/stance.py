"""Whether a clause is stated, or only possible, reported, asked and so on, and who says it."""

from spacy_sdp.core import Arc
from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.draft import Part, Stance
from spacy_sdp.graphs.facts.fact import Mood
from spacy_sdp.graphs.facts.phrases import Phrases, Size
from spacy_sdp.graphs.facts.words import (
    ADJECTIVE,
    ADVERB,
    LINK,
    MODAL,
    NOUN,
    PREPOSITION,
    VERB,
    coordinates,
)

_MAX_SENTENCE = 250


def find_stance(words: Phrases, verb: int, subject: int | None) -> Stance:
    """Climbs from the verb through all that takes it as an argument. The nearest mood holds."""
    mood: Mood = "stated"
    word: int | None = verb
    seen, is_main, shares_modals = {verb}, True, True
    while word is not None:
        above = None
        for arc in words.incoming[word]:
            if (head := arc.head) in seen:
                continue
            if coordinates(arc):
                above = head if above is None else above
                own = words.arguments[word].get("ARG1", subject)
                has_tense = words.tags[word] in ("VBD", "VBZ") and words.tags[head] == "VB"
                shares_modals = shares_modals and (own is None or own < head) and not has_tense
                continue
            if source := _according_to(words, arc):
                return Stance("reported" if mood == "stated" else mood, source)
            if not _takes_clause(words, arc):
                hedged = _adverb_mood(words.forms[head]) if shares_modals else None
                mood = hedged if hedged and mood == "stated" else mood
                continue
            found = _mood_under(words, arc) if shares_modals or not _is_modal(words, head) else None
            if found == "reported":
                is_denied = word == verb and words.forms[head] in english.DENYING
                is_denied = is_denied and not words.is_negated(head)
                return Stance(found if mood == "stated" else mood, _speaker(words, arc), is_denied)
            mood = found if found and mood == "stated" else mood
            is_main = is_main and not (words.kinds[head] is LINK and arc.label == "ARG2")
            above = head
        parent = words.parents[word]
        if above is None and parent is not None and words.kinds[parent] is NOUN:
            return Stance(mood)  # a relative clause is taken for granted
        seen.add(word)
        word = above
    if is_main and mood in ("stated", "possible", "ordered") and _ends_in_question(words, verb):
        return Stance("asked")
    return Stance(mood)


def _is_modal(words: Phrases, word: int) -> bool:
    return words.kinds[word] in (MODAL, ADVERB)


def _takes_clause(words: Phrases, arc: Arc) -> bool:
    """Whether the edge's head has the clause in its scope, unlike a plain modifier."""
    kind, frame = words.kinds[arc.head], words.frames[arc.head]
    if not arc.label.startswith("ARG"):
        return False
    if kind is NOUN:  # "the claim that", "a plan to"
        return words.forms[arc.head + 1] in ("that", "to")
    if kind in (VERB, MODAL, LINK):
        return True
    is_above = words.parents[arc.dependent] == arc.head
    return is_above and (kind in (ADJECTIVE, ADVERB) or "h" in frame.partition(":")[2])


def _mood_under(words: Phrases, arc: Arc) -> Mood | None:
    head, form, kind = arc.head, words.forms[arc.head], words.kinds[arc.head]
    if kind is MODAL:
        is_duty = form in english.OBLIGING_MODALS
        return "ordered" if is_duty else "possible" if form in english.POSSIBLE_MODALS else None
    if form in english.CONDITIONS and kind is not VERB:
        return "conditional"
    if kind in (LINK, PREPOSITION):
        is_purpose = arc.label == "ARG2" and form in ("to", "order")
        return "wanted" if is_purpose else "asked" if form == "whether" else None
    if kind is ADVERB or form in english.HEDGES:
        return _adverb_mood(form)
    if form in english.ASSERTING:
        has_own = (
            form not in english.FAIL
            and words.forms[head + 1] != "to"
            and not _is_gerund(words, head + 1)
        )
        is_unproven = has_own and form not in english.FACTIVE and words.is_negated(head)
        return "possible" if form == "able" or is_unproven else None
    if arc.label == "ARG1" and kind is VERB and len(words.arguments[head]) > 1:
        return None  # the clause is a subject
    if form not in english.HOPING and _is_finite(words, arc):
        return "asked" if form.startswith(("ask", "wonder")) else "reported"
    if form in english.WANTING:
        return "wanted"
    if form in english.ORDERING:
        return "ordered"
    return "reported" if form in english.SAYING else "possible"


def _adverb_mood(form: str) -> Mood | None:
    return "possible" if form in english.HEDGES else "reported" if form in english.HEARSAY else None


def _is_finite(words: Phrases, arc: Arc) -> bool:
    """Whether the clause has a tense of its own, as it hasn't after "to" or with only "-ing"."""
    word = arc.dependent
    if words.kinds[word] is MODAL:
        return True
    if words.kinds[word] in (ADJECTIVE, PREPOSITION) and words.copula(word) is None:
        return False  # "wants it ready"
    before = word - 1
    while words.forms[before] in ("be", "been", "have", "not") or words.kinds[before] is ADVERB:
        if (before := before - 1) < 0:
            return True
    is_to = "to" in (words.forms[before], words.forms[word + 1] * (words.kinds[word] is LINK))
    is_gerund = _is_gerund(words, word) and words.forms[before] not in english.COPULAS
    return not (is_to or is_gerund)


def _is_gerund(words: Phrases, word: int) -> bool:
    return word < len(words.tokens) and words.has_form(word, "VBG", "ing")


def _speaker(words: Phrases, arc: Arc) -> Part | None:
    head = arc.head
    doer = words.subject_edge(head) if words.kinds[head] is VERB else None
    speaker = doer.dependent if doer and doer.dependent != arc.dependent else None
    if words.kinds[head] is NOUN:  # "the mayor's claim that"
        speaker = next((a.head for a in words.incoming[head] if a.label == "poss"), None)
    elif speaker is None and (main := words.edge(head, "subord")):  # "said Ann, adding that"
        speaker = words.arguments[main.dependent].get("ARG1")
    if speaker is None or words.is_clause(speaker):
        return None
    return Part(*words.phrase(speaker, head, Size.BARE, whole=True), speaker)


def _according_to(words: Phrases, arc: Arc) -> Part | None:
    is_marker = "according" in (words.forms[arc.head - 1], words.forms[arc.head])
    speaker = words.arguments[arc.head].get("ARG2") if is_marker and arc.label == "ARG1" else None
    if speaker is None:
        return None
    return Part(*words.phrase(speaker, arc.head, Size.BARE, whole=True), speaker)


def _ends_in_question(words: Phrases, verb: int) -> bool:
    """A tag, as in "he left, didn't he?", leaves the clause stated."""
    for word in range(verb + 1, min(verb + _MAX_SENTENCE, len(words.tokens))):
        form = words.forms[word]
        if words.forms[word - 1] in (",", ":") and form in english.QUOTES:
            return False  # the mark belongs to a quotation
        if form[0] in "?!" or form in english.SENTENCE_ENDS or words.tokens[word].is_sent_start:
            before = words.forms[max(verb, word - 4) : word - 1]
            is_tag = words.forms[word - 1] in english.PRONOUNS and "," in before
            return "?" in form and not (is_tag and english.AUXILIARIES.intersection(before))
    return False
