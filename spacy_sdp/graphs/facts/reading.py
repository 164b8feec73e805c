"""From a DM graph to its facts."""

from collections.abc import Iterator
from operator import attrgetter

from spacy_sdp.graphs.facts import confidence, english
from spacy_sdp.graphs.facts.draft import Draft
from spacy_sdp.graphs.facts.expletives import extraposed_facts
from spacy_sdp.graphs.facts.fact import Fact
from spacy_sdp.graphs.facts.nominal import noun_facts
from spacy_sdp.graphs.facts.numbering import Numbered
from spacy_sdp.graphs.facts.phrases import BARE, FULL, Phrases
from spacy_sdp.graphs.facts.pieces import join_pieces
from spacy_sdp.graphs.facts.shapes import is_whole, minimal_facts, relational
from spacy_sdp.graphs.facts.speech import attribute, find_speech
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
    said, speakers = find_speech(words)
    drafts = [*clause_facts(words, size, said), *extraposed_facts(words), *noun_facts(words, size)]
    drafts = [relational(words, draft) for draft in drafts if is_whole(words, draft)]
    for draft in drafts if speakers else ():
        attribute(draft, speakers)
    return [short for each in drafts for short in minimal_facts(words, each)] if minimal else drafts


def _finish(words: Phrases, draft: Draft, score: float) -> Fact:
    mood, source, _ = draft.stance
    spans, heads = {}, {}
    for name, part in (
        ("subject", draft.subject),
        ("object", draft.object),
        ("predicate", draft.predicate),
        ("source", source),
    ):
        if part:
            spans[name], heads[name] = words.span(part.first, part.last), words.tokens[part.head]
    arguments = []
    for each in draft.arguments:
        arguments.append((each.role, words.span(*words.balanced(each.marker, each.part.last))))
    return Fact(
        spans.get("subject"),
        _join(words, draft.relation),
        spans.get("object"),
        spans.get("predicate"),
        tuple(arguments),
        draft.negated,
        mood,
        spans.get("source"),
        score,
        draft.kind,
        heads,
    )


def _join(words: Phrases, relation: list[int | str]) -> str:
    """The words, spaced as in the text."""
    text, previous = "", None
    for word in relation:
        if isinstance(word, str):
            text += f" {word}"
        elif isinstance(previous, str) and words.texts[word].istitle():
            text += f" {words.forms[word]}"  # "was born in", of "Born in Lima, she"
        elif words.forms[word] not in english.QUOTES:
            is_glued = previous == word - 1 and words.is_glued(word - 1)
            text += words.texts[word] if is_glued else f" {words.texts[word]}"
        previous = word
    return text.lstrip()
