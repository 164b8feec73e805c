"""A fact, as users read it."""

from dataclasses import dataclass, field
from typing import Any, Literal

from spacy.tokens import Span, Token

Mood = Literal["stated", "possible", "reported", "conditional", "asked", "ordered", "wanted"]

PARTS = ("subject", "object", "source")
_DETAILS = ("start", "end", "head", "lemma", "type")
_DETAIL_COLUMNS = {part: [f"{part}_{each}" for each in _DETAILS] for part in (*PARTS, "predicate")}
COLUMNS = (
    *("subject", "relation", "object", "arguments", "negated", "mood", "source", "score"),
    *("time", "place", "recipient", "kind"),
    *(column for columns in _DETAIL_COLUMNS.values() for column in columns),
)


@dataclass(frozen=True)
class Fact:
    """One thing that a text says.

    relation: the text that joins subject and object. It may add a word, as "is" for an apposition.
    predicate: the words that the relation comes from, if it has any.
    arguments: further parts, each with its role: "recipient", "time", "place", "complement",
        "manner", "amount", or the preposition or conjunction that opens it.
    negated: whether the text denies it.
    mood: how the text puts it forward. Only what is "stated" is asserted by the writer.
    source: who says so, if someone else does.
    score: about the chance that the fact was read rightly, and not that it is true.
    kind: the construction, such as "verb" or "apposition".
    heads: the main word of the "subject", "object", "source" and "predicate".
    """

    subject: Span | None
    relation: str
    object: Span | None
    predicate: Span | None
    arguments: tuple[tuple[str, Span], ...]
    negated: bool
    mood: Mood
    source: Span | None
    score: float
    kind: str
    heads: dict[str, Token] = field(repr=False, compare=False)

    def as_strings(self) -> tuple[str, ...]:
        """Subject, relation, object and further arguments. What is absent is an empty string."""
        target = self.object
        further = (span for _, span in self.arguments if not (target and target[0] in span))
        return plain(self.subject), self.relation, plain(target), *map(plain, further)

    def to_dict(self) -> dict[str, Any]:
        """Plain values, with the same keys for every fact. Offsets count the Doc's characters."""
        found: dict[str, Any] = dict.fromkeys(COLUMNS)
        for name in ("relation", "negated", "mood", "score", "kind"):
            found[name] = getattr(self, name)
        found["arguments"] = [
            {"role": role, "text": plain(span), "start": span.start_char, "end": span.end_char}
            for role, span in self.arguments
        ]
        for role, span in reversed(self.arguments):
            if role in ("time", "place", "recipient"):
                found[role] = plain(span)
        for part, columns in _DETAIL_COLUMNS.items():
            if span := getattr(self, part):
                head = self.heads[part]
                details = span.start_char, span.end_char, head.text, head.lemma_, head.ent_type_
                for column, value in zip(columns, details, strict=True):
                    found[column] = None if value == "" else value
                if part in PARTS:
                    found[part] = plain(span)
        return found

    def __repr__(self) -> str:
        notes = ["negated"] * self.negated + [self.mood] * (self.mood != "stated")
        notes += [f"source={plain(self.source)!r}"] * (self.source is not None)
        return f"Fact({', '.join([' | '.join(self.as_strings()), *notes])}, score={self.score:.2f})"


def plain(span: Span | None) -> str:
    """The text on one line."""
    return "" if span is None else " ".join(span.text.split())
