"""Who says which words, by the quotation marks and by where a verb of saying stands.

The graph gives only the first clause of what is said, and in a long sentence often not that.
"""

from typing import NamedTuple

from spacy_sdp.core import Arc
from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.draft import Draft, Part, Stance
from spacy_sdp.graphs.facts.phrases import FULL, Phrases
from spacy_sdp.graphs.facts.quotations import MARKS, MIN_WORDS, find_marks, find_quotations
from spacy_sdp.graphs.facts.subjects import main_subject
from spacy_sdp.graphs.facts.words import MAX_SENTENCE, VERB

_TRAILING = MARKS | {",", ".", ";", ":"}
_STARTS_SUBJECT = english.CONTENT | {"DT", "PRP", "PRP$", "EX"}  # tags
_OPENING = english.SUBORDINATORS - {"and", "but", "so", "yet"} | {"after", "before", "as"}
_LATER = english.ALWAYS_TIMING | {"as", "following", "during"}


class Speech(NamedTuple):
    said: dict[int, range]  # by the verb of saying
    speakers: dict[int, Part | None]  # by each word that is someone else's
    reporters: dict[int, Part]  # by each word of indirect speech, whose asides are the writer's


def find_speech(words: Phrases) -> Speech:
    speech = Speech({}, {}, {})
    marks = find_marks(words)
    verbs: dict[range, list[int]] = {sentence: [] for sentence in marks}
    for word in sorted(words.predicates):
        clause = words.arguments[word].get("ARG2", word)
        is_after = clause < word and words.kinds[word] is VERB and words.is_clause(clause)
        is_after = is_after or (words.forms[word - 1] in MARKS and _follows_quotation(words, word))
        if is_after or words.forms[word] in english.SPEAKING:
            verbs.setdefault(words.sentence(word), []).append(word)
    for sentence, speaking in verbs.items():
        if len(sentence) <= MAX_SENTENCE:
            quotations = find_quotations(words, marks.get(sentence, []), sentence)
            _read_sentence(words, speaking, quotations, sentence, speech)
    for word in words.find({"according"}):
        speaker, said = _according(words, word) or (None, ())
        speech.speakers.update({each: speaker for each in said if not speech.speakers.get(each)})
    return speech


def _follows_quotation(words: Phrases, verb: int) -> bool:
    """Any verb is one of saying in '"It is a waste," fumes Ann'."""
    is_inverted = words.arguments[verb].get("ARG1", verb) > verb and words.forms[verb - 2] == ","
    return is_inverted and words.tags[verb] in english.TENSED


def _read_sentence(
    words: Phrases, verbs: list[int], quotations: list[range], sentence: range, speech: Speech
) -> None:
    """The first verb of saying outside the marks names the speaker of all that is inside them."""
    speaker = None
    for verb in verbs:
        doer = None if any(verb in each for each in quotations) else _doer(words, verb)
        if not doer or words.is_clause(doer.dependent):
            continue
        own = Part(*words.phrase(doer.dependent, verb, FULL, whole=True), doer.dependent)
        said = _said_before(words, verb, own, sentence) or _said_after(words, verb, quotations)
        if said := said or _said_after_colon(words, verb, sentence):
            speech.said[verb], speaker = said, own
            speech.speakers.update(dict.fromkeys(said, own))
            if rest := _after_insertion(words, verb, own, sentence):
                speech.reporters.update(dict.fromkeys(rest, own))
            break
        if words.forms[verb] in english.SPEAKING and not words.is_negated(verb):
            _read_report(words, verb, own, sentence, speech)
    for each in quotations:
        if speaker or (_stands_alone(words, each, sentence) and each[1] not in speech.speakers):
            speech.speakers.update(dict.fromkeys(each, speaker))


def _doer(words: Phrases, verb: int) -> Arc | None:
    is_participle = words.tags[verb] == "VBG"  # "left, saying that"
    return words.subject_edge(verb) or (main_subject(words, verb) if is_participle else None)


def _read_report(words: Phrases, verb: int, speaker: Part, sentence: range, speech: Speech) -> None:
    """What follows "she said that", or stands around ", she said,"."""
    if rest := _after_insertion(words, verb, speaker, sentence):
        before = range(sentence.start, min(verb, speaker.first))
        is_opening = words.tags[before.start] in ("IN", "RB", "CC")  # "In May, she said, it fell"
        if is_opening and words.predicates.isdisjoint(before):
            speech.said[verb] = rest
        speech.reporters.update(dict.fromkeys([*before, *rest], speaker))
        return
    later = [w for w in words.arguments[verb].values() if w > verb]
    if (
        words.tags[verb] == "VBN"
        or speaker.head > verb
        or words.forms[verb + 1] in english.WH_WORDS
    ):
        return
    if any(map(words.is_clause, later)) or words.forms[verb + 1] == "that":
        said = _report_from(words, verb + 1, verb, speaker, sentence)
        if not english.TENSED.isdisjoint(words.tags[said.start : said.stop]):
            speech.reporters.update(dict.fromkeys(said, speaker))
            if not later:
                speech.said[verb] = said


def _after_insertion(words: Phrases, verb: int, speaker: Part, sentence: range) -> range | None:
    """The rest of a clause that ", she said," interrupts."""
    first, last = min(verb, speaker.first), max(verb, speaker.last)
    is_inserted = words.forms[first - 1] == words.forms[last + 1] == "," and first > sentence.start
    is_inserted = is_inserted and words.tags[verb] in english.TENSED
    if not is_inserted or words.tags[last + 2] in ("VBG", "WP", "WDT", "CC"):
        return None
    is_near = speaker.last + 1 == verb or verb + 1 == speaker.first
    return _report_from(words, last + 2, verb, speaker, sentence) if is_near else None


def _report_from(words: Phrases, start: int, verb: int, speaker: Part, sentence: range) -> range:
    """Up to where the writer may take over: a new main clause, or more about the speaker."""
    forms, tags = words.forms, words.tags
    is_lesser = words.noun_above(verb) is not None or forms[speaker.first - 1] in _OPENING
    pronoun = forms[start] if tags[start] == "PRP" else None  # "said they left, and they"
    for word in range(start + 1, sentence.stop):
        if not words.arguments[word] and forms[word] not in english.BREAKS:
            continue
        subject = words.arguments[word].get("ARG1")
        is_new = forms[word] == "," and forms[word + 1] in english.SUBORDINATORS
        is_new = is_new and tags[word + 2] in _STARTS_SUBJECT
        is_new = is_new and not (forms[word + 1] == "and" and forms[word + 2] == pronoun)
        is_about = subject == speaker.head or (subject == verb and forms[word] in _LATER)
        if (
            is_new
            or is_about
            or (is_lesser and forms[word] == ",")
            or forms[word] in (";", "--", "—", "–")
        ):
            return _trimmed(words, start, word - (tags[word - 1] == "CC"))
    return _trimmed(words, start, sentence.stop)


def _according(words: Phrases, word: int) -> tuple[Part, range] | None:
    """At either end of a sentence, "according to Ann" bears on all the rest."""
    arc, sentence = words.edge(word + 1, "ARG2") or words.edge(word, "ARG2"), words.sentence(word)
    if not arc or arc.dependent <= word + 1 or len(sentence) > MAX_SENTENCE:
        return None
    speaker = Part(*words.phrase(arc.dependent, word + 1, FULL, True), arc.dependent)
    if word == sentence.start:
        return speaker, range(speaker.last + 1, sentence.stop)
    is_last = english.TENSED.isdisjoint(words.tags[word : sentence.stop])
    is_last = is_last and words.forms[word - 1] == ","
    return (speaker, range(sentence.start, word)) if is_last else None


def attribute(words: Phrases, draft: Draft, speech: Speech) -> None:
    """A clause among someone else's words is reported, and has them for its source."""
    if not draft.predicate:
        return
    verb = draft.predicate.head
    if own := draft.stance.source:  # the "I" of "'I think that it works,' said Ann" is Ann
        if words.forms[own.head] in ("i", "we") and (speaker := speech.speakers.get(own.head)):
            draft.stance = draft.stance._replace(source=speaker)
        return
    doer = draft.subject.head if draft.subject else verb
    if verb in speech.speakers and doer in speech.speakers:
        source = speech.speakers[verb]
    elif verb in speech.reporters and doer in speech.reporters and _is_main(draft):
        source = speech.reporters[verb]
    else:
        return
    mood, _, is_denied = draft.stance
    draft.stance = Stance("reported" if mood == "stated" else mood, source, is_denied)


def _is_main(draft: Draft) -> bool:
    is_clause = draft.kind in ("verb", "adjective", "preposition", "implied")
    return is_clause and draft.noun is None


def _stands_alone(words: Phrases, quotation: range, sentence: range) -> bool:
    return len(sentence) - len(quotation) <= 3 or words.forms[quotation.start - 2] in (",", ":")


def _said_before(words: Phrases, verb: int, speaker: Part, sentence: range) -> range | None:
    """All of the sentence up to "he said" or "said Ann"."""
    end = min(verb, speaker.first)
    is_set_off = words.forms[end - 1] == "," or words.forms[end - 1] in MARKS
    later = (w for label, w in words.arguments[verb].items() if w > verb and label != "ARG1")
    takes_later = any(words.is_clause(w) or words.forms[verb] not in english.TELLING for w in later)
    is_next = abs(verb - speaker.head) < 12 and words.tags[verb] not in ("VBG", "VBN")
    if not is_set_off or takes_later or not is_next:
        return None
    said = _trimmed(words, sentence.start, end)
    is_quoted = words.forms[end - 1] in MARKS or words.forms[end - 2] in MARKS
    is_argument = any(w in said and words.is_clause(w) for w in words.arguments[verb].values())
    is_last = max(verb, speaker.last) + 2 >= sentence.stop and words.forms[verb + 1] != ":"
    is_last = is_last or _is_tag(words, verb, said, sentence)
    return said if is_quoted or is_argument or is_last else None


def _is_tag(words: Phrases, verb: int, said: range, sentence: range) -> bool:
    """Whether "police said on Friday" has no clause to report but the one before it."""
    if words.forms[verb] not in english.SPEAKING or words.predicates.isdisjoint(said):
        return False
    rest = words.forms[verb + 1 : sentence.stop]
    stop = verb + 1 + rest.index(",") if "," in rest else sentence.stop
    is_over = stop == sentence.stop or words.tags[stop + 1] in ("CC", "VBG")
    is_over = is_over and ":" not in rest and words.predicates.isdisjoint(range(verb + 1, stop))
    return is_over and words.forms[said.start] not in _OPENING


def _said_after(words: Phrases, verb: int, quotations: list[range]) -> range | None:
    """The quotation after "he said:"."""
    quotation = next((each for each in quotations if each.start > verb), None)
    if quotation is None:
        return None
    is_set_off = words.forms[quotation.start - 2] in (",", ":") or quotation.start - 2 == verb
    arguments = words.arguments[verb].values()
    is_first = not any(verb < w < quotation.start and words.is_clause(w) for w in arguments)
    is_whole = quotation.stop + 2 >= words.sentence(verb).stop or quotation.start - 2 != verb
    is_said = is_set_off and is_first and is_whole
    return _trimmed(words, quotation.start, quotation.stop) if is_said else None


def _said_after_colon(words: Phrases, verb: int, sentence: range) -> range | None:
    """All that follows "told the press:", with marks or none, even if a sentence starts there."""
    after = words.forms[verb : sentence.stop]
    if ":" not in after:
        return None
    colon = verb + after.index(":")
    start = colon + 1 + (words.forms[colon + 1] in english.QUOTES)
    if start >= len(words.tokens) or not words.predicates.isdisjoint(range(verb + 1, colon)):
        return None
    stop = words.sentence(start).stop
    stop -= words.forms[stop - 1] in english.QUOTES
    return _trimmed(words, start, stop) if MIN_WORDS <= stop - start <= MAX_SENTENCE else None


def _trimmed(words: Phrases, start: int, stop: int) -> range:
    start += words.forms[start] in MARKS
    while stop > start and words.forms[stop - 1] in _TRAILING:
        stop -= 1
    first, last = words.balanced(start, stop - 1) if stop > start else (start, start - 1)
    return range(first, last + 1)
