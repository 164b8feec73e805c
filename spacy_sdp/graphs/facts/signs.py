"""Signs that a fact was misread, or says little alone. The score has a weight for each."""

from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.draft import Draft, Part
from spacy_sdp.graphs.facts.phrases import Phrases
from spacy_sdp.graphs.facts.unasserted import follows_a_denial

# By its tag, the word after a fact's last. It may have been left out by mistake.
_FOLLOWERS = {
    **dict.fromkeys(english.CONTENT | {"DT", "PRP$", "POS", "HYPH", "$"}, "before a noun"),
    **dict.fromkeys(("IN", "TO", "RP"), "before a preposition"),
    **dict.fromkeys(("VB", "VBG", "VBN", "RB", "PRP", "WP", "WRB", "WDT"), "before another word"),
    ".": "before a stop",
    ":": "before a dash",
}
# By its tag, the word before the subject.
_LEADERS = {
    **dict.fromkeys(("", ".", "``", "CC"), "main clause"),
    **dict.fromkeys(("WRB", "WP"), "after a wh-word"),
    "VB": "after an infinitive",
}
_OPENERS = {"that": "after that", "as": "after as"}  # the same, by its form
_UNFINISHED = frozenset(("VBZ", "VBP", "VB", "IN", "TO", "CC", "MD"))  # tags of a last word
_DASHES = frozenset((":", "UH", "NFP"))  # tags of dashes, colons, fillers and dots
_STARTS_CLAUSE = english.SUBORDINATORS - {"where"}
_UNTENSED = frozenset(("VB", "VBG", "VBN"))  # tags
_CONDITIONS = frozenset(("if", "unless", "whether"))
_REPORTS = frozenset(("said", "says", "say", "told", "added"))
_NEAR = 5  # words from a verb to its object
_REACH = 40  # words either way


def noun_signs(words: Phrases, draft: Draft, subject: Part, target: Part) -> list[str]:
    """Those of a fact inside a noun phrase."""
    signs, kind = [], draft.kind
    if not words.is_name(subject.head):
        signs.append("class of things" if kind == "example" else "no name")
        if kind == "apposition" and not words.determiners(subject.head):
            signs.append("bare noun")
    elif words.is_name(target.head) and kind != "location":
        signs.append("owns a name" if kind == "possessive" else "two names")
    if kind == "apposition" and words.is_plural(subject.head) != words.is_plural(target.head):
        signs.append("numbers differ")
    elif kind == "possessive" and words.tags[subject.head] == "NNS":
        signs.append("plural owner")  # "the managers' index"
    if kind == "possessive" and words.forms[target.head] in english.ROLES:
        signs.append("owns a role")
    elif kind == "possessive" and words.tags[target.head] == "NN":
        signs.append("owns one thing")
    return signs


def slot_signs(words: Phrases, draft: Draft, predicate: Part, last: int, signs: list[str]) -> None:
    """Adds those that a slot is missing, cut short or too long. last: the fact's last word."""
    tags, verb, subject, target = words.tags, predicate.head, draft.subject, draft.object
    if not subject:
        signs.append("no subject")
    elif subject.first > verb:
        signs.append("inverted")
    else:
        _subject_signs(words, draft, subject, signs)
    if not target:
        signs.append("no object" if draft.arguments else "nothing after")
        if words.frames[verb].endswith("-i-i") and tags[verb] != "VBN":
            signs.append("lost object")
    elif target.last > target.head + 1 and _has_clause(words, target):
        signs.append("clause in the object")
    if target and target.first > verb + _NEAR:
        signs.append("far object")
    if tags[last] in _UNFINISHED:
        signs.append("unfinished")
    if not _DASHES.isdisjoint(tags[verb:last]):
        signs.append("break inside")
    if (sign := _FOLLOWERS.get(tags[last + 1])) and words.forms[last + 1] not in _STARTS_CLAUSE:
        is_last = tags[last + 1] == ":" and last + 2 == words.sentence(last).stop
        signs.append("broken off" if is_last and words.forms[last + 1] != ":" else sign)
    if draft.noun is not None:
        _relative_signs(words, draft, draft.noun, verb, signs)
    elif draft.kind == "participle":
        signs.append("governed")  # "had her picture taken"
    takes_clause = "-h" in words.frames[verb] or words.forms[verb] in english.SPEAKING
    if takes_clause and not (target and words.is_clause(target.head)):
        has_clause = any(words.is_clause(each.part.head) for each in draft.arguments)
        signs += [] if has_clause else ["lost clause"]


def _subject_signs(words: Phrases, draft: Draft, subject: Part, signs: list[str]) -> None:
    tags, first = words.tags, subject.first
    sign = _OPENERS.get(words.forms[first - 1]) or _LEADERS.get(tags[first - 1])
    if sign:
        signs.append(sign)
    may_deny = words.may_deny or words.may_be_negative
    if may_deny and sign != "main clause" and follows_a_denial(words, first):
        signs.append("after a denial")
    if tags[subject.head] == "NNS" and not draft.is_conjunct:
        start = draft.relation[0]
        if isinstance(start, int) and (tags[start] == "VBZ" or words.forms[start] == "was"):
            signs.append("no agreement")


def _relative_signs(words: Phrases, draft: Draft, noun: int, verb: int, signs: list[str]) -> None:
    subject, target = draft.subject, draft.object
    is_restrictive = "," not in words.forms[noun:verb]
    signs.append("restrictive" if is_restrictive else "relative")
    is_any = subject and words.forms[subject.first] in ("any", "all", "only", "even")
    if is_any or words.forms[noun] in english.INDEFINITES:
        signs.append("vague")  # "anyone who smokes"
    own = subject if subject and subject.head == noun else target
    is_bare = own and own.first == own.last == noun and words.tags[noun] in ("NN", "NNS")
    if is_restrictive and is_bare and words.tags[verb] != "VBD":
        signs.append("generic")  # "goods made in Peru"


def _has_clause(words: Phrases, part: Part) -> bool:
    """Whether a noun phrase has one inside it."""
    is_noun = not words.is_clause(part.head)
    return is_noun and not english.TENSED.isdisjoint(words.tags[part.head : part.last + 1])


def mood_signs(words: Phrases, draft: Draft, verb: int, signs: list[str]) -> None:
    """Adds those that the mood is wrong, or that the source was lost."""
    mood, source = draft.stance.mood, draft.stance.source
    start, forms = draft.relation[0], words.forms
    if isinstance(start, str):
        signs.append("added verb")
    elif words.tags[start] == "VBD":
        signs.append("past")
    elif words.tags[start] in _UNTENSED and draft.subject:
        signs.append("no tense")
        if mood in ("stated", "reported") and words.tags[start] != "VBG":
            signs.append("no tense or mood")
    if draft.negated and "not" in draft.relation:
        signs.append("added denial")
    if mood == "stated":
        if "if" in words.used and not _CONDITIONS.isdisjoint(_around(words, verb, _REACH, 0)):
            signs.append("after a condition")
    elif mood == "possible":
        has_modal = any(isinstance(w, int) and words.tags[w] == "MD" for w in draft.relation)
        signs.append("modal" if has_modal else "guessed mood")
    elif mood == "asked":
        if _is_declarative(words, draft):
            signs.append("asked in a statement's order")
    elif mood == "reported" and not source:
        sentence = words.sentence(verb)
        if english.QUOTES.isdisjoint((forms[sentence[0]], forms[sentence[-1]])):
            signs.append("no source")
    if words.questions and mood != "asked" and "?" in _around(words, verb, 0, _REACH):
        signs.append("in a question")
    is_unsourced = not (
        source or _REPORTS.isdisjoint(words.used) or forms[verb] in english.SPEAKING
    )
    if is_unsourced and not _REPORTS.isdisjoint(_around(words, verb, _REACH, _REACH)):
        signs.append("outside a report")


def _is_declarative(words: Phrases, draft: Draft) -> bool:
    subject, start = draft.subject, draft.relation[0]
    if not subject or isinstance(start, str) or start < subject.last:
        return False
    opener, first = words.forms[subject.first - 1], words.forms[subject.first]
    return opener not in _CONDITIONS and first not in english.WH_WORDS


def _around(words: Phrases, word: int, before: int, after: int) -> list[str]:
    sentence = words.sentence(word)
    return words.forms[max(sentence.start, word - before) : min(sentence.stop, word + after)]


def extent(words: Phrases, draft: Draft, predicate: Part) -> tuple[int, bool]:
    """A fact's last word, and whether it leaves out any between its verb and that one."""
    end = draft.relation[-1]
    last = end if isinstance(end, int) and end > predicate.last else predicate.last
    target = draft.object
    if target and target.first == last + 1 and not draft.arguments:  # the commonest case
        return target.last, False
    runs = [(each.marker, each.part.last) for each in draft.arguments]
    for part in draft.subject, target:
        if part and part.last > predicate.last:
            runs.append((part.first, part.last))
    has_gap = False
    for start, stop in sorted(runs):
        if start > last + 1:
            has_gap = has_gap or any(map(str.isalpha, words.forms[last + 1 : start]))
        last = stop if stop > last else last
    return last, has_gap
