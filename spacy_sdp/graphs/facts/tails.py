"""Gives a fact the words that go on from its slots, where the parser hung them on nothing."""

from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.draft import Argument, Draft, Part
from spacy_sdp.graphs.facts.phrases import Phrases
from spacy_sdp.graphs.facts.words import GUESSED, VERB

_MAX_WORDS = 25
_OPENING = frozenset(("IN", "TO", "VBG", "VBN"))  # tags
_CLAUSAL = english.TENSED | {"MD"}  # tags
_ENDING = english.CONTENT | {"PRP", "RB", "VB", "VBG", "VBN", "RP"}  # tags
_NOMINAL = english.CONTENT | {"DT", "PRP$", "POS", "HYPH"}  # tags
_RUNNING_ON = english.CONTENT | {"DT", "PRP", "PRP$", "WDT", "WP"}  # tags
_CHOOSING = frozenset(("either", "instead", "rather"))
_LESSER = english.SUBORDINATORS - {"and", "but", "so"} | english.ALWAYS_TIMING | {"as"}
_BREAKS = english.PAUSES | {"but", "-"}
_STOPS = english.PAUSES | english.SUBORDINATORS - {"and", "or"} | {"", "according", "who", "which"}


def complete(words: Phrases, draft: Draft) -> None:
    subject, verb, part = draft.subject, draft.predicate, draft.object
    if not verb:
        return
    if subject and words.forms[subject.last + 1] in ("of", "(") and subject.last < verb.head:
        _complete_subject(words, draft, subject)
    if subject and words.tags[subject.first - 1] in _NOMINAL and draft.noun is None:
        _complete_start(words, draft, subject)
    if subject and words.forms[subject.last] in english.WEEKDAYS:
        _move_day(words, draft, subject)
    if draft.arguments and not (part and part.last >= draft.arguments[-1].part.last):
        part = draft.arguments[-1].part
    part = part if part and part.last > verb.last else verb
    word = part.last + 1
    if words.tags[word] in _RUNNING_ON or words.forms[word] == "that":
        _run_on(words, draft, part, verb)
        return
    if words.tags[word] not in _OPENING and words.forms[word] not in _CHOOSING:
        if words.tags[word + 1] == "NNP" and _is_short_title(words, part.last):
            _lengthen(draft, part, words.name_end(word + 1))
        return
    if word in draft.relation or not _is_unclaimed(words, word, verb.head):
        return
    if (last := _run_end(words, word)) is None or _is_taken(
        words, range(word, last + 1), verb.head
    ):
        return
    form = words.forms[word]
    is_phrase = form in english.PREPOSITIONS and form not in ("of", "than", "to")
    if form == "than":
        is_phrase = {"JJR", "RBR"}.isdisjoint(words.tags[part.first : word])
    is_phrase = is_phrase and not (form == "as" and "such" in words.forms[part.first : word])
    is_phrase = is_phrase and not part.first <= words.arguments[word].get("ARG1", -1) <= part.last
    if part is not verb and (words.is_clause(part.head) or not is_phrase):
        _lengthen(draft, part, last)
    elif form in english.PREPOSITIONS:
        rest = Part(word + 1, last, words.arguments[word].get("ARG2", last), GUESSED)
        if part is verb and not draft.object and words.tags[word + 1] not in ("VB", "VBG"):
            draft.relation, draft.object = [*draft.relation, word], rest
        else:
            draft.arguments = [*draft.arguments, Argument(form, word, rest)]
    elif words.tags[word] == "VBG":
        draft.arguments = [*draft.arguments, Argument("complement", word, Part(word, last, word))]


def _is_short_title(words: Phrases, word: int) -> bool:
    """As in "Capt. Lee", whose stop the tokenizer takes for a word."""
    return words.forms[word + 1] == "." and words.forms[word] + "." in english.TITLES


def _move_day(words: Phrases, draft: Draft, subject: Part) -> None:
    """In "Acme on Friday | said", the day is the verb's."""
    on, day = subject.last - 1, subject.last
    is_after_name = words.forms[on] == "on" and subject.head < on and words.is_name(on - 1)
    if is_after_name and words.is_name(subject.head) and draft.relation[0] == day + 1:
        draft.subject = Part(subject.first, on - 1, subject.head, subject.score)
        draft.arguments = [Argument("time", on, Part(day, day, day)), *draft.arguments]


def _lengthen(draft: Draft, part: Part, last: int) -> None:
    longer = Part(part.first, last, part.head, part.score)
    draft.object = longer if part is draft.object else draft.object
    draft.arguments = [
        Argument(each.role, each.marker, longer) if each.part is part else each
        for each in draft.arguments
    ]


def _run_on(words: Phrases, draft: Draft, part: Part, verb: Part) -> None:
    """As in "no evidence | the cull works". What follows a lesser clause may be the main one."""
    start = part.last + 1
    if part is verb or draft.noun is not None or draft.kind == "implied":
        return
    if words.tags[part.last] == "PRP" or not words.forms[part.last][-1].isalnum():
        return
    opener = words.forms[draft.subject.first - 1] if draft.subject else ""
    if opener in _LESSER or start in draft.relation or words.is_time(start):
        return
    last = _before_break(words, start, words.sentence(verb.head))
    if last is not None and not _is_taken(words, range(start, last + 1), verb.head):
        _lengthen(draft, part, last)


def _before_break(words: Phrases, start: int, sentence: range) -> int | None:
    """The last word before a pause, unless that is far off, or leaves a phrase unfinished."""
    last = None
    for word in range(start, sentence.stop):
        if words.forms[word] in _BREAKS and not words.is_hyphen(word):
            break
        if word >= start + _MAX_WORDS:
            return None
        last = word if words.forms[word][-1].isalnum() else last
    return None if last is None or words.tags[last] in ("WDT", "WP", "IN", "DT") else last


def _complete_start(words: Phrases, draft: Draft, subject: Part) -> None:
    """As in "One Labour | MP said", where nothing but a noun phrase stands before the subject."""
    if words.tags[subject.first] not in english.CONTENT or draft.is_conjunct:
        return
    first, start = subject.first, words.sentence(subject.first).start
    while first > max(start, subject.first - _MAX_WORDS) and words.tags[first - 1] in _NOMINAL:
        first -= 1
    is_opening = first == start or words.forms[first - 1] in english.QUOTES
    if is_opening and not any(map(words.is_time, range(first, subject.first))):
        draft.subject = Part(first, subject.last, subject.head, subject.score)


def _complete_subject(words: Phrases, draft: Draft, subject: Part) -> None:
    """As in "long periods (months) of drought | are rare"."""
    start = next(word for word in draft.relation if isinstance(word, int))
    between = words.forms[subject.last + 1 : min(start, subject.last + _MAX_WORDS)]
    if between and between[0] == "(":
        between = between[between.index(")") + 1 :] if ")" in between else []
    is_plain = between[:1] == ["of"] and _STOPS.isdisjoint(between)
    if is_plain and start - subject.last < _MAX_WORDS and words.tags[start - 1] in english.CONTENT:
        is_one_clause = _CLAUSAL.isdisjoint(words.tags[subject.last : start])
        if is_one_clause and draft.noun is None:
            draft.subject = Part(subject.first, start - 1, subject.head, subject.score)


def _is_unclaimed(words: Phrases, word: int, verb: int) -> bool:
    """Whether a word modifies nothing, or only something between the verb and itself."""
    if words.forms[word] in _STOPS or (
        words.forms[word] in ("that", "for") and words.is_free(word)
    ):
        return False
    if (words.forms[word], words.forms[word + 1]) in english.SET_PHRASES:
        return False
    if words.kinds[word] is VERB:
        return word not in words.mains
    return verb < words.arguments[word].get("ARG1", word) <= word


def _run_end(words: Phrases, start: int) -> int | None:
    """The last word before a pause. None if a clause starts on the way, unless after "than"."""
    last = None
    for word in range(start + 1, min(start + _MAX_WORDS, words.sentence(start).stop + 1)):
        if words.forms[word] in _STOPS or word == words.sentence(start).stop:
            return word - 1 if last == word - 2 and words.tags[word - 1] == "IN" else last
        if words.tags[word] == "CC" and words.tags[word + 1] in ("VB", *_CLAUSAL):
            return last
        if words.tags[word] in _CLAUSAL and words.forms[start] != "than":
            return None
        last = word if words.tags[word] in _ENDING or words.tags[word] in _CLAUSAL else last
    return None


def _is_taken(words: Phrases, run: range, verb: int) -> bool:
    """Whether an earlier verb has an argument or a conjunct among these words."""
    return any(
        arc.head < verb and words.kinds[arc.head] is VERB
        for word in run
        for arc in words.incoming[word]
    )
