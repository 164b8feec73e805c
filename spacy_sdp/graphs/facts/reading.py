"""From a DM graph to its facts."""

from collections.abc import Iterator

from spacy.tokens import Token

from spacy_sdp.graphs.facts import confidence, english
from spacy_sdp.graphs.facts.draft import Draft
from spacy_sdp.graphs.facts.fact import Fact
from spacy_sdp.graphs.facts.nominal import noun_facts
from spacy_sdp.graphs.facts.phrases import Phrases, Size
from spacy_sdp.graphs.facts.shapes import existence, minimal_facts, relational
from spacy_sdp.graphs.facts.verbal import clause_facts
from spacy_sdp.query.walking import Walkable


def find_facts(graph: Walkable, frames: dict[Token, str], *, minimal: bool) -> list[Fact]:
    return [fact for fact, _ in with_features(graph, frames, minimal=minimal)]


def with_features(
    graph: Walkable, frames: dict[Token, str], *, minimal: bool
) -> Iterator[tuple[Fact, dict[str, float]]]:
    """Each fact in the order of the text, and what its score is made from."""
    if not graph.edges:
        return
    words, size = Phrases(graph, frames), Size.BARE if minimal else Size.FULL
    drafts = [*clause_facts(words, size), *noun_facts(words, size)]
    drafts = [relational(words, existence(words, draft), minimal) for draft in drafts]
    if minimal:
        drafts = [short for draft in drafts for short in minimal_facts(words, draft)]
    doubts, seen = confidence.Doubts(words), set()
    for draft in sorted(drafts, key=_place):
        key = (
            draft.subject and draft.subject[:2],
            *draft.relation,
            draft.object and draft.object[:2],
        )
        if key not in seen and (draft.subject or draft.object or draft.arguments):
            seen.add(key)
            features = doubts.features(draft)
            yield _finish(words, draft, confidence.score(features, minimal)), features


def _place(draft: Draft) -> int:
    anchor = draft.predicate or draft.object or draft.subject
    return anchor.head if anchor else 0


def _finish(words: Phrases, draft: Draft, score: float) -> Fact:
    parts = {
        "subject": draft.subject,
        "object": draft.object,
        "predicate": draft.predicate,
        "source": draft.stance.source,
    }
    subject, target, predicate, source = (p and words.span(p.first, p.last) for p in parts.values())
    return Fact(
        subject,
        _join(words, draft.relation),
        target,
        predicate,
        tuple(
            (role, words.span(*words.balanced(marker, part.last)))
            for role, marker, part in draft.arguments
        ),
        draft.negated,
        draft.stance.mood,
        source,
        score,
        draft.kind,
        {name: words.tokens[part.head] for name, part in parts.items() if part},
    )


def _join(words: Phrases, relation: list[int | str]) -> str:
    """The words, spaced as in the text."""
    text, previous = "", None
    for word in relation:
        if isinstance(word, str):
            text += f" {word}"
        elif words.forms[word] not in english.QUOTES:
            is_next = previous == word - 1 and words.tokens[word - 1].i + 1 == words.tokens[word].i
            text += (
                "" if is_next and not words.tokens[word - 1].whitespace_ else " "
            ) + words.texts[word]
        previous = word
    return text.lstrip()
