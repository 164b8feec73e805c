"""Joins the loose pieces of a graph to the words before them.

Where the parser wavers between two heads it may give neither edge. The piece then hangs from
nothing, and the phrase that it belongs to would be cut short.
"""

from spacy_sdp.core import Arc
from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.phrases import Phrases
from spacy_sdp.graphs.facts.words import ADJECTIVE, GUESSED, LINK, NOUN, OTHER, PREPOSITION, VERB

_REACH = 20  # words back to a verb


def join_pieces(words: Phrases) -> set[int]:
    """From left to right, so that no piece comes to hang from itself. Returns their roots."""
    parents = words.parents
    loose = set(words.roots).difference(words.tops)
    bare = set(range(len(words.texts))).difference(parents)
    loose.update([word for word in bare if words.tags[word] in english.CONTENT])
    for first, root in sorted([(min(words.below(root)), root) for root in loose]):
        before = first - 1
        while words.forms[before] in english.JOINING and before not in parents:
            before -= 1
        is_word = before in parents and words.forms[before][-1].isalnum()
        is_near = is_word and before >= words.sentence(first).start
        if is_near and (arc := _link(words, root, before, words.forms[before + 1 : first])):
            words.attach(root, arc)
    for root in [*words.tops, *loose]:
        if arc := _fronted(words, root):
            words.add(arc)
    for word in words.find({"and", "or"}):
        if (verb := word + 1) not in words.predicates or verb in words.earlier:
            continue
        # With no edge from the verb before it, it hangs from their subject.
        is_stray = parents[verb] == words.arguments[verb].get("ARG1", -1)
        arc = _conjoin(words, verb, verb - 2) if is_stray else None
        if arc and arc.head not in words.below(verb):
            words.attach(verb, arc)
    return loose


def _fronted(words: Phrases, marker: int) -> Arc | None:
    """A phrase before a clause's subject modifies that clause: "on sunny days | the sky is"."""
    own = words.arguments[marker]
    if words.kinds[marker] not in (PREPOSITION, LINK) or "ARG1" in own or "ARG2" not in own:
        return None
    if words.forms[marker] in ("and", "but", "or", "so", "yet", "nor", "to"):
        return None
    last = max(under := words.below(marker))
    is_overlong = words.kinds[marker] is PREPOSITION and not words.predicates.isdisjoint(under[1:])
    if is_overlong or min(under) < marker - 1:
        return None
    for word in range(last + 1, min(last + _REACH, words.sentence(marker).stop)):
        if word in words.predicates and words.noun_above(word) is None:
            subject = words.arguments[word].get("ARG1", words.arguments[word].get("ARG2", word))
            is_next = last < subject < word and words.leftmost(subject, last) <= last + 2
            return Arc(marker, word, "ARG1", GUESSED) if is_next else None
    return None


def _link(words: Phrases, root: int, before: int, between: list[str]) -> Arc | None:
    kind, own = words.kinds[root], words.arguments[root]
    is_after_noun = words.kinds[before] in (NOUN, OTHER)
    if kind in (PREPOSITION, LINK) and "ARG1" not in own:
        is_nominal = is_after_noun and words.forms[before] not in english.PRONOUNS
        verbs = (w for w in _back_from(words, before) if w in words.predicates)
        host = before if is_nominal and kind is PREPOSITION else next(verbs, None)
        return None if host is None else Arc(root, host, "ARG1", GUESSED)
    is_clause = kind not in (NOUN, OTHER, ADJECTIVE) or root in words.predicates
    if not english.CONJUNCTIONS.isdisjoint(between):
        if is_clause:
            return _conjoin(words, root, before)
        return Arc(root, before, "piece", GUESSED) if is_after_noun else None
    if words.kinds[before] in (VERB, PREPOSITION, LINK) and "ARG2" not in words.arguments[before]:
        return Arc(before, root, "ARG2", GUESSED)
    has_subject = own.get("ARG1", root) < root
    return (
        None if is_clause and has_subject and not between else Arc(root, before, "piece", GUESSED)
    )


def _conjoin(words: Phrases, verb: int, before: int) -> Arc | None:
    """A verb after "and" joins the last one with the same form and subject."""
    subject = words.arguments[verb].get("ARG1")
    for word in _back_from(words, before):
        is_alike = word in words.predicates and words.tags[word] == words.tags[verb]
        if is_alike and subject in (None, words.arguments[word].get("ARG1")):
            return Arc(
                word, verb, "_or_c" if "or" in words.forms[before:verb] else "_and_c", GUESSED
            )
    return None


def _back_from(words: Phrases, word: int) -> range:
    return range(word, max(word - _REACH, words.sentence(word).start - 1), -1)
