"""Makes relative clauses whose noun is the object, which a small parser takes for passives.

"The club sold a car" and "The car was old" give "The car that the club sold was old".
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from spacy_sdp.core import Arc
from spacy_sdp.graphs import Sentence, Word
from spacy_sdp.training.english.constructions import phrase, reorder

_MAX_PHRASE_WORDS = 4
_MAX_HOST_WORDS = 25
_OPENERS = (("that", "WDT"), ("that", "WDT"), ("which", "WDT"), None, None)
_NOUNS = ("NN", "NNS")
_WH = ("WDT", "WP", "WP$")


class Clause(NamedTuple):
    sentence: Sentence  # its subject, its verb and perhaps a prepositional phrase
    verb: int


def object_relatives(sentences: Sequence[Sentence], rng: Random) -> Iterator[Sentence]:
    """The sentences need tags, lemmas and trees in the scheme of spaCy's English pipelines."""
    clauses: dict[str | None, list[Clause]] = defaultdict(list)
    for sentence in sentences:
        for lemma, clause in _clauses(sentence):
            clauses[lemma].append(clause)
    for host in sentences:
        for noun in _subjects(host) if len(host.words) <= _MAX_HOST_WORDS else []:
            if own := clauses.get(host.words[noun].lemma):
                yield _insert(host, noun, rng.choice(own), rng.choice(_OPENERS))


def _clauses(sentence: Sentence) -> Iterator[tuple[str | None, Clause]]:
    """Each plain transitive clause without its object, and that object's lemma."""
    words = sentence.words
    for verb in (i for i, word in enumerate(words) if word.tag == "VBD" and word.lemma != "be"):
        roles = {arc.label: arc.dependent for arc in sentence.arcs if arc.head == verb}
        subject, thing = roles.get("ARG1"), roles.get("ARG2")
        if subject is None or thing is None or "ARG3" in roles or words[thing].tag not in _NOUNS:
            continue
        before, after = phrase(sentence, subject), phrase(sentence, thing)
        is_plain = (words[subject].dep, words[thing].dep) == ("nsubj", "dobj")
        if not is_plain or (before.stop, after.start) != (verb, verb + 1):
            continue
        has_more = any((w.head, w.dep) == (verb, "prep") for w in words[after.stop :][:1])
        more = phrase(sentence, after.stop) if has_more else range(0)
        kept = [*before, verb, *more]
        is_short = max(len(before), len(more)) <= _MAX_PHRASE_WORDS
        if is_short and all(words[i].form.isalnum() and words[i].tag not in _WH for i in kept):
            clause = reorder(sentence, kept)
            if (first := clause.words[0]).tag not in ("NNP", "NNPS") and first.form != "I":
                first.form = first.form.lower()
            yield words[thing].lemma, Clause(clause, len(before))


def _subjects(sentence: Sentence) -> Iterator[int]:
    """The nouns that have an article, and end a subject."""
    for noun, word in enumerate(sentence.words):
        if word.dep in ("nsubj", "nsubjpass") and word.tag in _NOUNS:
            own = phrase(sentence, noun)
            yield from [noun] * (own[-1] == noun and sentence.words[own[0]].tag == "DT")


def _insert(host: Sentence, noun: int, clause: Clause, opener: tuple[str, str] | None) -> Sentence:
    added = [Word(opener[0], lemma=opener[0], tag=opener[1], pos="PRON")] if opener else []
    start = len(host.words) + len(added)
    words = [*host.words, *added, *(replace(w, space_after=True) for w in clause.sentence.words)]
    arcs = [Arc(start + a.head, start + a.dependent, a.label) for a in clause.sentence.arcs]
    joined = Sentence(words, [*host.arcs, *arcs, Arc(start + clause.verb, noun, "ARG2")], host.tops)
    own = range(len(host.words))
    return reorder(joined, [*own[: noun + 1], *range(len(own), len(words)), *own[noun + 1 :]])
