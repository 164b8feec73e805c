"""What a drawing of facts shows: a sentence for each, with its parts marked."""

from collections.abc import Iterable, Iterator

from spacy.tokens import Span

from spacy_sdp.drawing.figure import printable
from spacy_sdp.drawing.marks import Marked, Piece
from spacy_sdp.graphs.facts.fact import Fact, plain


def sentence_of(fact: Fact) -> Span:
    head = next(iter(fact.heads.values()))
    return head.sent if head.doc.has_annotation("SENT_START") else head.doc[:]


def mark_facts(facts: Iterable[Fact]) -> Iterator[Marked]:
    for fact in facts:
        notes = [*["negated"] * fact.negated, fact.mood, f"{fact.score:.2f}"]
        notes += [f"says {plain(fact.source)}"] if fact.source else []
        caption = f"{' | '.join(filter(None, fact.as_strings()))} ({', '.join(notes)})"
        yield Marked(printable(caption), list(_pieces(fact)))


def _pieces(fact: Fact) -> Iterator[Piece]:
    """Where parts overlap, the later in this list has the words."""
    parts = [("source", fact.source), *fact.arguments, ("object", fact.object)]
    parts += [("subject", fact.subject), ("relation", fact.predicate)]
    roles = {token.i: role for role, span in parts for token in span or ()}
    sentence = sentence_of(fact)
    first, end = min(sentence.start, *roles), max(sentence.end - 1, *roles) + 1
    for i in range(start := first, end):
        if i + 1 == end or roles.get(i + 1) != roles.get(start):
            span = sentence.doc[start : i + 1]
            is_spaced = span[-1].whitespace_ or span[-1].is_space
            yield Piece(printable(span.text), roles.get(start), bool(is_spaced or span[0].is_space))
            start = i + 1
