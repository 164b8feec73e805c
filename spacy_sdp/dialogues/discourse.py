"""A dialogue tree seen from above: by EDU, by turn, by thread, and as questions and answers."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from datetime import timedelta
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from spacy.tokens import Span, Token

from spacy_sdp.core import SdpError, storage
from spacy_sdp.core.schemes import require_scheme
from spacy_sdp.dialogues.edus import get_edus
from spacy_sdp.dialogues.questions import Reading, read_turn
from spacy_sdp.dialogues.records import DISCOURSE_LABELS, edu_starts
from spacy_sdp.dialogues.schemes import NEW_THREAD, RELATIONS, known_relations, tree_scheme
from spacy_sdp.dialogues.threads import Exchanges, Reply, group_threads
from spacy_sdp.dialogues.timing import elapsed
from spacy_sdp.dialogues.turns import get_detail, get_speaker, get_turn_number, touched_turns
from spacy_sdp.query.walking import Walkable

# The labels of links that reply to a turn, or leave it, and so don't go on with it.
_REPLIES = ("qst-ans", "req-proc", "prob-sol", "stm-rsp", NEW_THREAD)
# GUM's names for two of CDDT's links.
_SYNONYMS = {"qst-ans": "topic-question", "prob-sol": "topic-solutionhood"}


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

    @property
    def question_turn(self) -> int | None:
        """The number of the question's turn, from 0."""
        return get_turn_number(self.question)

    @property
    def answer_turn(self) -> int | None:
        """The number of the answer's first turn."""
        return get_turn_number(self.answer)

    @property
    def response_time(self) -> timedelta | None:
        """From the question to the answer's first turn, if their times tell."""
        return response_time(self.question, self.answer)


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
        return edges_between(self, spoken_turns(self).values())

    def qa_pairs(self, labels: str | Iterable[str] = "qst-ans") -> list[QAPair]:
        """Questions with their answers, or the ends of other links, such as `req-proc`."""
        labels = [labels] if isinstance(labels, str) else list(labels)
        require_known(labels, (edge.label for edge in self.edges))
        return find_pairs(self, labels)

    def threads(self) -> list[list[Span]]:
        """The turns of each thread. A link with the label `tp-chg` starts a new one."""
        turns = spoken_turns(self)
        return [
            [turns[n] for n in each] for each in group_threads(turns, find_replies(self, turns))
        ]

    def unanswered(self) -> list[Span]:
        """The turns with a question that no other speaker answers."""
        turns, read = spoken_turns(self), _reader(self)
        speakers = {number: get_speaker(turn) for number, turn in turns.items()}
        readings = {number: read(turn) for number, turn in turns.items()}
        numbers = Exchanges(speakers, find_replies(self, turns), readings).unanswered()
        # A question may be rhetorical: its own turn answers it, and asks nothing after that.
        inner = map(_in_order, _within_turns(self, _with_synonyms(["qst-ans"])))
        answers = {get_turn_number(edge.dependent): edge.dependent.start for edge in inner}
        return [
            turns[n]
            for n in numbers
            if n not in answers or read(self.span.doc[answers[n] : turns[n].end]).asks
        ]


def spoken_turns(tree: Discourse) -> dict[int, Span]:
    """The tree's turns that have words, by their numbers."""
    return {n: turn for n, turn in touched_turns(tree.span).items() if turn.text.strip()}


def find_replies(tree: Discourse, turns: dict[int, Span]) -> list[Reply]:
    """The links between turns, whichever end is the head."""
    numbers = {turn.start: number for number, turn in turns.items()}
    ends = (
        (numbers[head.start], numbers[dependent.start], label)
        for head, dependent, label, _ in edges_between(tree, turns.values())
    )
    return [Reply(min(a, b), max(a, b), label) for a, b, label in ends]


def start_time(text: Span) -> str | None:
    """The time of the turn in which a Span starts."""
    return get_detail("time", text[:1])


def response_time(earlier: Span, later: Span) -> timedelta | None:
    return elapsed(start_time(earlier), start_time(later))


def edges_between(tree: Discourse, units: Iterable[Span]) -> list[SpanEdge]:
    unit_of = {token: unit for unit in units for token in range(unit.start, unit.end)}
    found = (
        SpanEdge(unit_of[head.i], unit_of[dependent.i], label, score)
        for head, dependent, label, score in tree.edges
        if head.i in unit_of and dependent.i in unit_of
    )
    return [edge for edge in found if edge.head is not edge.dependent]


def find_edus(tree: Discourse) -> list[Span]:
    """The EDUs of the tree's turns or, in a turn that has none, those that the tree implies."""
    doc, turns = tree.span.doc, list(spoken_turns(tree).values())
    edus = _stored_edus(doc[turns[0].start : turns[-1].end]) if turns else []
    covered = {edu.start for edu in edus}
    relations = known_relations(require_scheme(tree.scheme))
    heads = {e.dependent.i: e.head.i for e in tree.edges if e.label not in relations}
    annotated = {*(edge.dependent.i for edge in tree.edges), *(root.i for root in tree.turn_roots)}
    for turn in turns:
        words = [token.i for token in turn if not token.text.isspace()]
        if words[0] not in covered and not annotated.issuperset(words):
            edus.append(doc[words[0] : words[-1] + 1])
        elif words[0] not in covered:
            places = {token: place for place, token in enumerate(words)}
            starts = edu_starts([places.get(heads.get(word, -1), -1) for word in words])
            edus += (doc[words[a] : words[b - 1] + 1] for a, b in pairwise([*starts, len(words)]))
    return sorted(edus, key=lambda edu: edu.start)


def _stored_edus(turns: Span) -> list[Span]:
    doc, start = turns.doc, turns.start
    if 2 * len(turns) > len(doc):  # cutting the Span out would cost more than it saves
        return [edu for edu in get_edus(doc) if start <= edu.start < turns.end]
    return [doc[start + edu.start : start + edu.end] for edu in get_edus(storage.prune(turns))]


def _reader(tree: Discourse) -> Callable[[Span], Reading]:
    incoming = {edge.dependent.i: edge for edge in tree.edges}
    return partial(read_turn, incoming=incoming, edu_starts={edu.start for edu in find_edus(tree)})


def _with_synonyms(labels: Collection[str]) -> set[str]:
    return {*labels, *(_SYNONYMS.get(label, label) for label in labels)}


def find_pairs(tree: Discourse, labels: Collection[str]) -> list[QAPair]:
    labels, turns = _with_synonyms(labels), list(spoken_turns(tree).values())
    links = list(map(_in_order, edges_between(tree, turns)))
    answers = _Answers(turns, links, labels, _reader(tree))
    pairs = [
        _pair(link._replace(dependent=answers.starting_at(link.dependent)))
        for link in links
        if link.label in labels
    ]
    pairs += (_pair(_in_order(edge)) for edge in _within_turns(tree, labels))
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


def _within_turns(tree: Discourse, labels: Collection[str]) -> Iterator[SpanEdge]:
    ends = ((e.head, e.dependent) for e in tree.edges if e.label in labels)
    is_any = any(get_turn_number(head) == get_turn_number(dependent) for head, dependent in ends)
    for edge in tree.by_edu() if is_any else []:
        if edge.label in labels and get_turn_number(edge.head) == get_turn_number(edge.dependent):
            yield edge


class _Answers:
    """An answer takes in its speaker's next turns, while they hang from it and ask nothing.

    It ends at any other turn, so its Span has nothing of another thread.
    """

    def __init__(
        self,
        turns: Sequence[Span],
        links: Sequence[SpanEdge],
        labels: Collection[str],
        read: Callable[[Span], Reading],
    ) -> None:
        asking = {link.head.start for link in links if link.label in ("qst-ans", *labels)}
        self.read = read
        self.following = {
            turn.start: later
            for turn, later in pairwise(turns)
            if get_speaker(turn) == get_speaker(later) and later.start not in asking
        }
        self.heads = {
            link.dependent.start: link.head.start
            for link in links
            if link.label not in (*_REPLIES, *labels)
        }

    def starting_at(self, first: Span) -> Span:
        last = first
        while (turn := self.following.get(last.start)) is not None:
            hangs_from_it = first.start <= self.heads.get(turn.start, -1) <= last.start
            if not hangs_from_it or self.read(turn).asks:
                break
            last = turn
        return first.doc[first.start : last.end]


def _pair(edge: SpanEdge) -> QAPair:
    question, answer, label, score = edge
    return QAPair(question, answer, get_speaker(question), get_speaker(answer), label, score)
