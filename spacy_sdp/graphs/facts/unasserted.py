"""Clauses that the words before them keep from being asserted, with no mood to show it."""

from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.draft import Draft, Part
from spacy_sdp.graphs.facts.phrases import Phrases

_DOUBTING = frozenset(("unlikely", "doubt", "doubts", "doubtful", "doubted"))
_LACKING = frozenset(("no", "little"))
_DENYING = frozenset(("no", "not", "n't", "nothing", "nobody", "never"))
_OPENERS = _DOUBTING | {"than", "like", "as", "before", "until", "because", "that"}
_REACH = 8  # words back to a denial


def is_unasserted(words: Phrases, draft: Draft, subject: Part) -> bool:
    before = subject.first - 1
    opener = words.forms[before]
    if (
        opener not in _OPENERS and words.forms[before - 1] not in _LACKING
    ) or before > draft.anchor:
        return False
    if opener == "than":  # "later than | we | expected"
        return words.tags[subject.first] == "PRP" or not draft.object
    if opener == "because":
        return words.forms[before - 1] == "not"
    if opener in ("as", "like"):
        return _is_remark(words, draft, before)
    if opener in ("before", "until"):  # "a week before | it | knows"
        return words.tags[draft.anchor] in ("VBZ", "VBP")
    return draft.noun != subject.head and _is_doubted(words, before - (opener == "that"))


def _is_remark(words: Phrases, draft: Draft, opener: int) -> bool:
    """As in "as she said", "like I told you" and "looks like it fell"."""
    verb = words.forms[draft.anchor]
    if words.forms[opener] == "like":
        return words.tags[opener] == "IN" and draft.kind != "participle" and draft.noun is None
    is_said = verb in english.SPEAKING or verb in english.HEDGING or verb in english.OPINING
    return is_said and not (draft.object and draft.object.first == draft.anchor + 1)


def _is_doubted(words: Phrases, word: int) -> bool:
    """Whether the clause after a word is, as after "unlikely" or "no evidence"."""
    forms = words.forms
    is_denied = forms[word - 1] in _LACKING and forms[word - 2] not in english.ARTICLES
    is_denied = is_denied or (forms[word - 2] == "no" and words.tags[word - 1] == "JJ")
    if not is_denied:
        return forms[word] in _DOUBTING and forms[word - 1] not in _DENYING
    return words.tags[word] in ("NN", "NNS") and forms[word] not in english.DOUBTS


def follows_a_denial(words: Phrases, first: int) -> bool:
    """Whether a clause that starts at this word may be part of what is denied before it."""
    for word in range(first - 1, max(first - _REACH, 0) - 1, -1):
        if (form := words.forms[word]) in _DENYING:
            return True
        if form in english.PAUSES or form in english.SUBORDINATORS:
            break
    return False
