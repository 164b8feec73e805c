"""Rewrites parsed sentences into constructions that text has too few of, keeping their DM graphs.

DM gives no edge to a relative pronoun or to the "to" of a recipient, so those words can go.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from random import Random

from spacy_sdp.core import Arc
from spacy_sdp.graphs import Sentence, Word

_RELATIVIZERS = {"that", "which", "whom", "who"}
_PRONOUNS = {"me", "you", "him", "her", "us", "them"}
_SPEECH_VERBS = {"ask", "tell", "reply", "answer", "want", "think", "know", "believe", "complain"}
_MAX_RECIPIENT_WORDS = 5
_N_RECIPIENTS = 3  # copies of a sentence whose recipient is a pronoun


def rewrite(sentences: Sequence[Sentence], rng: Random) -> Iterator[Sentence]:
    """The sentences need tags and trees in the scheme of spaCy's English pipelines."""
    people = [person for sentence in sentences for person in _people(sentence)]
    for sentence in sentences:
        yield from _contact_relatives(sentence)
        yield from _shifted_datives(sentence)
        for _ in range(_N_RECIPIENTS if people else 0):
            yield from _named_recipients(sentence, rng.choice(people))


def reorder(sentence: Sentence, order: Sequence[int]) -> Sentence:
    """These words with the edges among them, and without their tree."""
    places = {old: new for new, old in enumerate(order)}
    words = [replace(sentence.words[old], head=None, dep=None) for old in order]
    for word, old, following in zip(words, order, order[1:], strict=False):
        if following != old + 1:
            word.space_after = any(map(str.isalnum, sentence.words[following].form))
    arcs = [
        Arc(places[arc.head], places[arc.dependent], arc.label)
        for arc in sentence.arcs
        if arc.head in places and arc.dependent in places
    ]
    return Sentence(words, arcs, [places[top] for top in sentence.tops if top in places])


def _contact_relatives(sentence: Sentence) -> Iterator[Sentence]:
    """ "a song that we like" becomes "a song we like"."""
    words, linked = sentence.words, linked_words(sentence)
    for verb in (i for i, word in enumerate(words) if word.dep == "relcl"):
        first = phrase(sentence, verb)[0]
        follows_noun = first > 0 and (words[first - 1].tag or "").startswith("NN")
        is_subject = (words[first].dep or "").startswith("nsubj")
        if words[first].form in _RELATIVIZERS and follows_noun and not is_subject:
            others = [i for i in range(len(words)) if i != first]
            yield from [] if first in linked else [reorder(sentence, others)]


def _shifted_datives(sentence: Sentence) -> Iterator[Sentence]:
    """ "sold a car to the club" becomes "sold the club a car"."""
    words, linked = sentence.words, linked_words(sentence)
    for verb, thing, recipient in _transfers(sentence):
        given, taker = phrase(sentence, thing), phrase(sentence, recipient)
        to = given.stop
        is_plain = given.start == verb + 1 and taker.start == to + 1 and to not in linked
        is_short = len(taker) <= _MAX_RECIPIENT_WORDS and words[thing].tag != "PRP"
        if is_plain and is_short and words[to].form == "to" and words[recipient].dep == "pobj":
            order = [*range(given.start), *taker, *given, *range(taker.stop, len(words))]
            yield reorder(sentence, order)


def _named_recipients(sentence: Sentence, person: tuple[Word, Word]) -> Iterator[Sentence]:
    """ "told him a story" becomes "told the driver a story"."""
    for verb, thing, at in _transfers(sentence):
        if at == verb + 1 and sentence.words[at].form in _PRONOUNS and thing > at:
            # Of a word that is there twice, the second has the edges.
            copy = reorder(sentence, [*range(at + 1), *range(at, len(sentence.words))])
            copy.words[at : at + 2] = person
            copy.arcs.append(Arc(at, at + 1, "BV"))
            yield copy


def _transfers(sentence: Sentence) -> Iterator[tuple[int, int, int]]:
    """Each verb with its direct object and its recipient."""
    things = {arc.head: arc.dependent for arc in sentence.arcs if arc.label == "ARG2"}
    for verb, recipient, label, _ in sentence.arcs:
        if label == "ARG3" and verb in things and sentence.words[things[verb]].dep == "dobj":
            yield verb, things[verb], recipient


def _people(sentence: Sentence) -> Iterator[tuple[Word, Word]]:
    """An article and a noun that speak or think, and so can be given something."""
    words = sentence.words
    for article, noun in pairwise(words):
        speaks = noun.dep == "nsubj" and words[noun.head or 0].lemma in _SPEECH_VERBS
        if speaks and article.form == "the" and noun.tag in ("NN", "NNS"):
            plain = {"head": None, "dep": None, "space_after": True}
            yield replace(article, **plain), replace(noun, **plain)  # type: ignore[arg-type]


def linked_words(sentence: Sentence) -> set[int]:
    return {end for arc in sentence.arcs for end in arc[:2]}.union(sentence.tops)


def phrase(sentence: Sentence, head: int) -> range:
    """From the first to the last word under a head in the tree."""
    below = [head]
    for parent in below:
        below += (i for i, word in enumerate(sentence.words) if word.head == parent != i)
    return range(min(below), max(below) + 1)
