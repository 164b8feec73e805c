"""From a DM graph to its facts."""

from collections.abc import Iterator
from operator import attrgetter

from spacy.tokens import Span, Token

from spacy_sdp.graphs.facts import confidence, english
from spacy_sdp.graphs.facts.draft import Draft
from spacy_sdp.graphs.facts.expletives import extraposed_facts, inverted_facts
from spacy_sdp.graphs.facts.fact import Fact
from spacy_sdp.graphs.facts.fragments import is_whole
from spacy_sdp.graphs.facts.nominal import noun_facts
from spacy_sdp.graphs.facts.numbering import Numbered
from spacy_sdp.graphs.facts.phrases import BARE, FULL, Phrases
from spacy_sdp.graphs.facts.pieces import join_pieces
from spacy_sdp.graphs.facts.referents import name_subject
from spacy_sdp.graphs.facts.shapes import minimal_facts, relational
from spacy_sdp.graphs.facts.speech import attribute, find_speech
from spacy_sdp.graphs.facts.tails import complete
from spacy_sdp.graphs.facts.verbal import clause_facts


def find_facts(graph: Numbered, *, minimal: bool) -> list[Fact]:
    return [fact for fact, _ in with_features(graph, minimal=minimal)]


def with_features(graph: Numbered, *, minimal: bool) -> Iterator[tuple[Fact, dict[str, float]]]:
    """Each fact in the order of the text, and what its score is made from."""
    if not graph.arcs:
        return
    words = Phrases(graph)
    doubts, seen = confidence.Doubts(words, join_pieces(words)), set()
    weights = confidence.read_weights()["minimal" if minimal else "full"]
    for draft in sorted(_drafts(words, minimal), key=attrgetter("anchor")):
        subject, target = draft.subject, draft.object
        ends = subject and (subject.first, subject.last), target and (target.first, target.last)
        if (key := (ends, *draft.relation)) not in seen:
            seen.add(key)
            features = doubts.features(draft)
            yield _finish(words, draft, confidence.chance(features, weights)), features


def _drafts(words: Phrases, minimal: bool) -> list[Draft]:
    size = BARE if minimal else FULL
    speech = find_speech(words)
    drafts = clause_facts(words, size, speech.said)
    for draft in () if minimal else drafts:
        complete(words, draft)
    drafts += [*extraposed_facts(words), *inverted_facts(words, size), *noun_facts(words, size)]
    drafts = [relational(words, draft) for draft in drafts if is_whole(words, draft)]
    for draft in drafts if speech.speakers or speech.reporters else ():
        attribute(words, draft, speech)
    for draft in drafts:
        if draft.noun is not None or draft.kind == "location":
            name_subject(words, draft)
    return [short for each in drafts for short in minimal_facts(words, each)] if minimal else drafts


def _finish(words: Phrases, draft: Draft, score: float) -> Fact:
    heads: dict[str, Token] = {}
    fact = object.__new__(Fact)  # a frozen class's own __init__ takes three times as long
    fields, tokens, doc = vars(fact), words.tokens, words.doc
    for name, part in (
        ("subject", draft.subject),
        ("object", draft.object),
        ("predicate", draft.predicate),
        ("source", draft.stance.source),
    ):
        if part is None:
            fields[name] = None
        else:
            fields[name] = Span(doc, tokens[part.first].i, tokens[part.last].i + 1)
            heads[name] = tokens[part.head]
    arguments = []
    for each in draft.arguments:
        first, last = words.balanced(each.marker, each.part.last)
        arguments.append((each.role, words.span(first, last)))
    fields["relation"], fields["arguments"] = _join(words, draft.relation), tuple(arguments)
    fields["negated"], fields["mood"] = draft.negated, draft.stance.mood
    fields["score"], fields["kind"], fields["heads"] = score, draft.kind, heads
    return fact


def _join(words: Phrases, relation: list[int | str]) -> str:
    """The words, spaced as in the text."""
    if len(relation) == 1 and isinstance(only := relation[0], int):
        return words.texts[only]
    text, previous = "", None
    for word in relation:
        if isinstance(word, str):
            text += f" {word}"
        elif isinstance(previous, str) and words.texts[word].istitle():
            text += f" {words.forms[word]}"  # "was born in", of "Born in Lima, she"
        elif words.forms[word] in english.QUOTES:
            continue
        else:
            is_glued = previous == word - 1 and words.is_glued(word - 1)
            text += words.texts[word] if is_glued else f" {words.texts[word]}"
        previous = word
    return text.lstrip()
