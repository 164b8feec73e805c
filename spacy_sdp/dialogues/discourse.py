"""A dialogue tree seen from above: by EDU, by turn, and as questions with their answers."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from spacy.tokens import Span, Token

from spacy_sdp.core import SdpError
from spacy_sdp.core.schemes import require_scheme
from spacy_sdp.dialogues.edus import get_edus
from spacy_sdp.dialogues.records import DISCOURSE_LABELS, edu_starts
from spacy_sdp.dialogues.schemes import RELATIONS, known_relations, tree_scheme
from spacy_sdp.dialogues.turns import get_speaker, get_turns
from spacy_sdp.query.walking import Walkable

# The labels of links that reply to a turn, or leave it, and so don't go on with it.
_REPLIES = ("qst-ans", "req-proc", "prob-sol", "stm-rsp", "tp-chg")
# GUM's names for two of CDDT's links.
_SYNONYMS = {"qst-ans": "topic-question", "prob-sol": "topic-solutionhood"}
_QUESTION_ENDS = ("?", "？", "吗")


class SpanEdge(NamedTuple):
    """An edge between two EDUs or two turns."""

    head: Span
    dependent: Span
    label: str
    score: float


class QAPair(NamedTuple):
    """A question and its answer, with the label and the score of their link."""

    question: Span
    answer: Span
    question_speaker: str | None
    answer_speaker: str | None
    label: str
    score: float


class Discourse(Walkable):
    """The questions that a tree over turns can answer."""

    turn_roots: list[Token]
    named_scheme: str | None

    @property
    def scheme(self) -> str:
        """The name of the label scheme, or of the nearest known one."""
        labels = (edge.label for edge in self.edges)
        return self.named_scheme or tree_scheme(labels, self.span.doc.lang_).name

    def by_edu(self) -> list[SpanEdge]:
        """The edges between EDUs, with the EDUs as their ends."""
        return edges_between(self, find_edus(self))

    def by_turn(self) -> list[SpanEdge]:
        """The edges between turns, with the turns as their ends."""
        return edges_between(self, get_turns(self.span.doc))

    def qa_pairs(self, labels: str | Iterable[str] = "qst-ans") -> list[QAPair]:
        """Questions with their answers, or the ends of other links, such as `req-proc`."""
        labels = [labels] if isinstance(labels, str) else list(labels)
        require_known(labels, (edge.label for edge in self.edges))
        return find_pairs(self, labels)


def edges_between(tree: Discourse, units: Sequence[Span]) -> list[SpanEdge]:
    unit_of = {token: unit for unit in units for token in range(unit.start, unit.end)}
    found = (
        SpanEdge(unit_of[head.i], unit_of[dependent.i], label, score)
        for head, dependent, label, score in tree.edges
        if head.i in unit_of and dependent.i in unit_of
    )
    return [edge for edge in found if edge.head is not edge.dependent]


def find_edus(tree: Discourse) -> list[Span]:
    """The Doc's EDUs or, in a turn that has none, those that the tree implies, if it is whole."""
    doc = tree.span.doc
    edus = get_edus(doc)
    covered = {edu.start for edu in edus}
    relations = known_relations(require_scheme(tree.scheme))
    heads = {e.dependent.i: e.head.i for e in tree.edges if e.label not in relations}
    annotated = {*(edge.dependent.i for edge in tree.edges), *(root.i for root in tree.turn_roots)}
    for turn in get_turns(doc):
        words = [token.i for token in turn if not token.text.isspace()]
        if words and words[0] not in covered and not annotated.issuperset(words):
            edus.append(doc[words[0] : words[-1] + 1])
        elif words and words[0] not in covered:
            places = {token: place for place, token in enumerate(words)}
            starts = edu_starts([places.get(heads.get(word, -1), -1) for word in words])
            edus += (doc[words[a] : words[b - 1] + 1] for a, b in pairwise([*starts, len(words)]))
    return sorted(edus, key=lambda edu: edu.start)


def find_pairs(tree: Discourse, labels: Collection[str]) -> list[QAPair]:
    labels = {*labels, *(_SYNONYMS.get(label, label) for label in labels)}
    turns = [turn for turn in get_turns(tree.span.doc) if turn.text.strip()]
    links = list(map(_in_order, edges_between(tree, turns)))
    answers = _Answers(turns, links, labels)
    pairs = [
        _pair(link._replace(dependent=answers.starting_at(link.dependent)))
        for link in links
        if link.label in labels
    ]
    pairs += (_pair(_in_order(edge)) for edge in _within_turns(tree, turns, labels))
    # Two turns may have several links.
    surest = {
        (pair.answer.start, pair.question.start, pair.label): pair
        for pair in sorted(pairs, key=lambda pair: pair.score)
    }
    return [surest[key] for key in sorted(surest)]


def _in_order(edge: SpanEdge) -> SpanEdge:
    """In CDDT, the question is the head. In other schemes, it is the earlier end."""
    is_in_order = edge.label in DISCOURSE_LABELS or edge.head.start < edge.dependent.start
    return edge if is_in_order else edge._replace(head=edge.dependent, dependent=edge.head)


def require_known(labels: Iterable[str], own: Iterable[str]) -> None:
    """Refuse labels that are neither CDDT's, GUM's, nor among a tree's or a parser's `own`."""
    if unknown := sorted(set(labels).difference(RELATIONS, own)):
        raise SdpError(f"{unknown[0]!r} is no discourse label. Try qst-ans, req-proc or prob-sol.")


def _within_turns(
    tree: Discourse, turns: Sequence[Span], labels: Collection[str]
) -> Iterator[SpanEdge]:
    starts = {token: turn.start for turn in turns for token in range(turn.start, turn.end)}
    for edge in edges_between(tree, find_edus(tree)):
        if edge.label in labels and starts[edge.head.start] == starts[edge.dependent.start]:
            yield edge


class _Answers:
    """An answer takes in its speaker's next turns, while they hang from it and ask nothing."""

    def __init__(
        self, turns: Sequence[Span], links: Sequence[SpanEdge], labels: Collection[str]
    ) -> None:
        asking = {link.head.start for link in links if link.label in ("qst-ans", *labels)}
        self.following = {
            turn.start: later
            for turn, later in pairwise(turns)
            if get_speaker(turn) == get_speaker(later)
            and later.start not in asking
            and not later.text.rstrip().endswith(_QUESTION_ENDS)
        }
        self.heads = {
            link.dependent.start: link.head.start
            for link in links
            if link.label not in (*_REPLIES, *labels)
        }

    def starting_at(self, first: Span) -> Span:
        last = first
        while (turn := self.following.get(last.start)) is not None:
            if not first.start <= self.heads.get(turn.start, -1) <= last.start:
                break
            last = turn
        return first.doc[first.start : last.end]


def _pair(edge: SpanEdge) -> QAPair:
    question, answer, label, score = edge
    return QAPair(question, answer, get_speaker(question), get_speaker(answer), label, score)
