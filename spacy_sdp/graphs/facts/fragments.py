"""Tells facts from fragments, which say nothing or something that the text doesn't."""

from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.draft import Draft, Part
from spacy_sdp.graphs.facts.phrases import Phrases
from spacy_sdp.graphs.facts.unasserted import is_unasserted
from spacy_sdp.graphs.facts.words import VERB

_UNFINISHED = english.ARTICLES | {"than"}
_LINKING = frozenset(("regarding", "concerning", "including", "excluding", "compared", "following"))
_LINKING |= {"depending", "relating"}
_NO_OBJECT = frozenset(("because", "although", "given", "assuming"))  # what their clause can't be
_UNTENSED = frozenset(("participle", "infinitive", "implied"))  # kinds
_CLAUSAL = frozenset(("infinitive", "adjective", "preposition"))  # kinds that may follow "to"
_OPEN = frozenset(("whatever", "whichever", "whoever"))
_UNNAMED = frozenset(("one", "ones", "someone", "somebody", "anyone", "anybody", "anything"))


def is_whole(words: Phrases, draft: Draft) -> bool:
    """Not "I | think", nor "he | wants | what" unless that is a question of its own."""
    subject, target, verb, forms = draft.subject, draft.object, draft.predicate, words.forms
    is_inside = subject and verb and subject.first <= verb.head <= subject.last
    if is_inside or (verb and _is_no_verb(words, verb.head)):
        return False
    if verb and subject and draft.kind not in ("apposition", "location"):
        if _says_nothing(words, draft, subject, verb.head) or _is_misread(
            words, draft, subject, verb.head
        ):
            return False
        if draft.kind in _CLAUSAL and _is_ungoverned(words, draft, subject):
            return False
        if draft.noun is not None and _only_restricts(words, draft, draft.noun):
            return False
        if is_unasserted(words, draft, subject):
            return False
    if not subject and verb and forms[verb.head] in ("thank", "hope"):
        return False
    for part in subject, target:
        if part and forms[part.first] in english.WH_WORDS and _is_unknown(words, draft, part):
            return False
    for each in draft.arguments:
        if forms[each.part.first] in english.WH_WORDS and _is_unknown(words, draft, each.part):
            return False
    if target:
        is_cut = words.texts[target.last] in _UNFINISHED or forms[target.last][-1] == "-"
        is_cut = is_cut or (forms[target.first] in _NO_OBJECT and bool(draft.arguments))
        # As in "the reason, he said, is cost", where what is said stands on both sides.
        is_tensed = forms[target.first] in english.FINITE or words.tags[target.first] == "VBZ"
        is_half = is_tensed and words.is_clause(target.head)
        return not is_cut and not (is_half and subject and forms[target.last] != "?")
    if not draft.arguments and verb and _is_bare(words, draft, verb):
        return False
    is_active = verb and (not subject or words.tags[verb.head] != "VBN")
    if verb and is_active and forms[verb.head] in english.INCOMPLETE:
        return draft.relation[-1] != verb.head
    return bool(subject or draft.arguments)


def _is_no_verb(words: Phrases, word: int) -> bool:
    """A mark, a word that is broken off, or the first half of one: "kn-", "re-supplied"."""
    form = words.forms[word]
    if form in english.QUOTES or form[-1] == "-":
        return True
    return words.forms[word + 1] == "-" and words.is_hyphen(word + 1)


def _says_nothing(words: Phrases, draft: Draft, subject: Part, verb: int) -> bool:
    """Whether a clause only hedges, links, compares or describes, or is part of what is denied."""
    forms, target, doer = words.forms, draft.object, words.forms[subject.head]
    if forms[verb] in english.HEDGING and doer in ("i", "we", "you"):  # "as I understand it"
        is_empty = not target or (target.first == target.last and forms[target.head] == "it")
        if is_empty and forms[subject.first - 1] in ("as", "if", ","):
            return True
        if verb == subject.last + 1 and draft.stance.mood != "asked" and _is_filler(words, verb):
            return doer == "i" or not target or words.is_clause(target.head)
    if forms[verb] == "like" and not target and forms[verb - 1] in english.COPULAS:
        return True
    if doer == "it" and forms[verb] == "like":  # "it's like | the shop | is shut"
        return not english.TENSED.isdisjoint(words.tags[verb : words.sentence(verb).stop])
    if doer == "it" and forms[verb : verb + 2] == ["comes", "to"]:
        return forms[subject.first - 1] == "when"
    if not (target or draft.arguments) and draft.noun is None:  # "knows where | I | am going"
        opener = subject.first - 1 - (forms[subject.first - 1] in english.FINITE)
        if forms[opener] in ("what", "how", "where"):
            return True
    is_unnamed = doer in _UNNAMED and subject.first == subject.last
    if is_unnamed and (draft.kind == "participle" or draft.noun == subject.head):
        return True  # "somebody reading it"
    if target and target.last < verb and "how" in forms[max(target.first - 2, 0) : target.first]:
        return words.tags[target.first] != "DT"  # "how many | games | he will play"
    if draft.kind not in ("participle", "infinitive"):
        return False
    return forms[verb] in _LINKING or any(
        arc.head < verb and arc.label in ("ARG2", "ARG3") and words.kinds[arc.head] is VERB
        and words.is_negated(arc.head)
        for arc in words.incoming[verb]
    )  # fmt: skip


def _is_filler(words: Phrases, verb: int) -> bool:
    """ "I mean" and "you know", but not "I mean it"."""
    is_meant = words.forms[verb + 1] in ("that", "about", "it") and words.forms[verb + 2] != "'s"
    pair = words.forms[verb - 1 : verb + 1]
    is_set_off = pair == ["you", "see"] and words.forms[verb + 1] == ","
    return is_set_off or (pair in (["i", "mean"], ["you", "know"]) and not is_meant)


def _is_ungoverned(words: Phrases, draft: Draft, subject: Part) -> bool:
    """An infinitive that no verb governs: "a way to win", "rare for it to rain"."""
    start = draft.relation[0]
    if not isinstance(start, int) or words.forms[start - 1] != "to" or start < subject.last:
        return False
    if draft.stance.mood not in ("stated", "reported"):
        return False
    if draft.noun == subject.head or words.forms[subject.first - 1] == "for":
        return True
    governors = (arc.head for arc in words.incoming[draft.anchor] if arc.label != "ARG1")
    return draft.kind == "infinitive" and all(words.kinds[word] is not VERB for word in governors)


def _is_bare(words: Phrases, draft: Draft, verb: Part) -> bool:
    """Whether a verb with nothing after it says too little: "the workers involved", "wrote:"."""
    has_tense = any(isinstance(w, int) and words.tags[w] in english.TENSED for w in draft.relation)
    is_cut = words.forms[verb.last + 1] == ":" and words.forms[verb.head] in english.SPEAKING
    return is_cut or (draft.kind in _UNTENSED and not has_tense)


def _is_misread(words: Phrases, draft: Draft, subject: Part, verb: int) -> bool:
    forms, tags, target, doer = words.forms, words.tags, draft.object, subject.head
    if forms[doer] in _OPEN or tags[doer] == "PRP$" or (target and forms[target.head] in _OPEN):
        return True
    if forms[verb - 1] == "to" and forms[verb - 2] in english.WH_WORDS:  # "knows how to swim"
        return True
    if draft.kind == "participle":
        return _only_modifies(words, doer, verb)
    if draft.kind == "implied":
        return _is_dangling(words, doer, verb)
    if tags[doer] in english.TENSED and subject.first < doer and draft.kind != "adjective":
        return tags[subject.first] in ("PRP", "NN", "NNS", "NNP")  # a whole clause, with no "that"
    if isinstance(start := draft.relation[0], int) and tags[start] == "JJ" and start < verb:
        return not draft.negated  # "seemed | afraid to act", but "became | unable to act"
    if target and target.first <= doer <= target.last:
        return True
    if target and target.last < verb and target.head in draft.relation:
        return True
    if tags[verb] == "VBZ":
        if forms[verb - 1 : verb + 2] == ["that", "is", ","]:
            return True
        is_plural = forms[doer] in ("i", "you", "we", "they")
        if is_plural or (tags[doer] == "NNS" and forms[verb - 1] == "that" and doer == verb - 2):
            return True
    if forms[verb] in english.DO:  # "as they did the others", "the same effect it does here"
        return forms[subject.first - 1] in ("as", "than")
    if forms[verb - 1] == "which" and tags[verb - 2 - (forms[verb - 2] == ",")] in ("JJ", "RB"):
        return draft.noun != doer  # "it is heavy, which slows it"
    return forms[verb] in english.OPINING and bool(
        target and forms[target.last] in english.SUBJECTS
    )


def _only_modifies(words: Phrases, noun: int, verb: int) -> bool:
    """As in "of surviving buildings", "low-paying jobs" and "the quarter ended in May"."""
    forms = words.forms
    if noun > verb:
        return forms[verb - 1] in english.PREPOSITIONS or forms[verb - 1] == "-"
    return forms[noun] == "time" or (forms[noun] in english.TIMES and noun + 1 == verb)


def _is_dangling(words: Phrases, doer: int, verb: int) -> bool:
    """Whether the main clause's subject is not its own: "taking into account", "it is hard"."""
    form = words.forms[doer]
    if form in english.OBJECTS or (form == "it" and words.tags[verb] == "VBG"):
        return True
    return words.forms[verb + 1 : verb + 3] == ["into", "account"]


def _only_restricts(words: Phrases, draft: Draft, noun: int) -> bool:
    """As in "the only pilot who flew", "all I get" and "the way he speaks"."""
    subject, target, forms = draft.subject, draft.object, words.forms
    if (
        forms[noun] == "way"
        and subject
        and subject.first - noun in (1, 2)
        and forms[noun - 2] != "on"
    ):
        return True
    if subject and forms[subject.first - 2 : subject.first] == ["of", "which"]:
        return words.tags[draft.anchor] != "VBN" and forms[draft.anchor] in english.COPULAS
    part = target if target and target.head == noun else subject
    if not part or part.head != noun or forms[part.last + 1] == "," or forms[noun + 1] == "of":
        return False
    if part.first == part.last and (
        forms[noun] in ("that", "those") or _is_general(words, draft, noun)
    ):
        return True
    return any(_singles_out(words, word) for word in range(part.first, noun + 1))


def _is_general(words: Phrases, draft: Draft, noun: int) -> bool:
    """Of "areas that flood" and "areas prone to drought", nothing holds of areas at large."""
    start = draft.relation[0]
    is_past = isinstance(start, int) and words.tags[start] == "VBD"
    is_event = is_past or words.tags[draft.anchor] == "VBN"
    return words.tags[noun] in ("NN", "NNS") and not is_event


def _singles_out(words: Phrases, word: int) -> bool:
    """As "only" and "best" do, but not "first-time" or "at least"."""
    is_superlative = words.tags[word] in ("JJS", "RBS") and words.forms[word - 1] != "at"
    is_restricting = is_superlative or words.forms[word] in english.RESTRICTING
    return is_restricting and words.forms[word + 1] != "-"


def _is_unknown(words: Phrases, draft: Draft, part: Part) -> bool:
    """Whether a phrase with a wh-word only stands for something, unlike "what he wants"."""
    form = words.forms[part.first]
    is_asked = draft.stance.mood == "asked" and part.first - words.sentence(part.first).start < 3
    is_bare = part.first == part.last or (form == "who" and part.head == part.first)
    if form != "whose" and part.last < draft.anchor:  # "how much | they paid"
        is_bare = is_bare or words.predicates.isdisjoint(range(part.first, part.last + 1))
    return is_bare and not is_asked and not words.texts[part.first].isupper()
