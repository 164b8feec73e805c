"""The tables that `spacy-sdp parse --extract` makes of dialogue trees."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

from spacy_sdp.dialogues import DialogueTree, get_tree
from spacy_sdp.dialogues.discourse import (
    SpanEdge,
    edges_between,
    find_edus,
    find_pairs,
    response_time,
    start_time,
)
from spacy_sdp.dialogues.schemes import NEW_THREAD
from spacy_sdp.dialogues.turns import get_dialogue_id

Row = tuple[Any, ...]


class Choice(NamedTuple):
    """Which links to write. No labels means the table's default."""

    labels: Collection[str]
    min_score: float


class Table(NamedTuple):
    rows: Callable[[DialogueTree, Choice], Iterator[Row]]
    header: str

    @property
    def columns(self) -> list[str]:
        return ["dialogue", *self.header.split()]


def make_rows(table: Table, docs: Iterable[Doc], choice: Choice, *, is_flat: bool) -> Iterator[Row]:
    """In a flat table, a list is one cell of text."""
    for number, doc in enumerate(docs, start=1):
        name = get_dialogue_id(doc) or str(number)
        for row in table.rows(get_tree(doc) or DialogueTree([], [], doc), choice):
            yield name, *(_joined(cell) if is_flat else cell for cell in row)


def _pairs(tree: DialogueTree, choice: Choice) -> Iterator[Row]:
    for pair in find_pairs(tree, choice.labels or ["qst-ans"]):
        question, answer, asker, answerer, label, score = pair
        if score >= choice.min_score:
            yield (
                *(asker, question.text, answerer, answer.text, label, score),
                *(pair.question_turn, pair.answer_turn, start_time(question), start_time(answer)),
                _seconds(question, answer),
            )


def _turns(tree: DialogueTree, _: Choice) -> Iterator[Row]:
    threads, unanswered = _thread_numbers(tree), {turn.start for turn in tree.unanswered()}
    links = {link.dependent.start: link for link in tree.by_turn()}
    for number, turn in enumerate(tree.span.doc._.turns):
        link = links.get(turn.start)
        yield (
            *(number, turn._.speaker, turn.text, turn._.time, turn._.message_id, turn._.reply_to),
            threads.get(turn.start),
            *((link.head._.turn_number, link.label, link.score) if link else [None] * 3),
            link and _wait(link),
            turn.start in unanswered,
        )


def _edus(tree: DialogueTree, _: Choice) -> Iterator[Row]:
    edus = find_edus(tree)
    numbers = {edu.start: number for number, edu in enumerate(edus)}
    edges = {edge.dependent.start: edge for edge in edges_between(tree, edus)}
    for number, edu in enumerate(edus):
        edge = edges.get(edu.start)
        yield (
            *(edu._.turn_number, number, edu._.speaker, edu.text, edu._.signal),
            *((numbers[edge.head.start], edge.label, edge.score) if edge else [None] * 3),
        )


def _links(tree: DialogueTree, choice: Choice) -> Iterator[Row]:
    for link in tree.by_turn():
        if link.score >= choice.min_score and (not choice.labels or link.label in choice.labels):
            ends = (cell for end in link[:2] for cell in _said(end))
            yield *ends, link.label, link.score, _wait(link)


def _threads(tree: DialogueTree, _: Choice) -> Iterator[Row]:
    unanswered = {turn.start for turn in tree.unanswered()}
    for number, turns in enumerate(tree.threads()):
        first, speakers = turns[0], [turn._.speaker for turn in turns]
        response = next((turn for turn in turns if turn._.speaker != speakers[0]), None)
        lines = (
            turn.text if speaker is None else f"{speaker}: {turn.text}"
            for speaker, turn in zip(speakers, turns, strict=True)
        )
        yield (
            *(number, len(turns), [turn._.turn_number for turn in turns]),
            list(dict.fromkeys(filter(None, speakers))),
            *(first._.time, turns[-1]._.time, response and _seconds(first, response)),
            sum(turn.start in unanswered for turn in turns),
            "\n".join(lines),
        )


def _unanswered(tree: DialogueTree, _: Choice) -> Iterator[Row]:
    threads = _thread_numbers(tree)
    for turn in tree.unanswered():
        yield *_said(turn), turn._.time, turn._.message_id, threads[turn.start]


def _said(turn: Span) -> Row:
    return turn._.turn_number, turn._.speaker, turn.text


def _thread_numbers(tree: DialogueTree) -> dict[int, int]:
    return {turn.start: number for number, turns in enumerate(tree.threads()) for turn in turns}


def _wait(link: SpanEdge) -> float | None:
    """The start of a thread responds to nothing."""
    ends = sorted([link.head, link.dependent], key=lambda turn: turn.start)
    return None if link.label == NEW_THREAD else _seconds(*ends)


def _seconds(earlier: Span, later: Span) -> float | None:
    time = response_time(earlier, later)
    return None if time is None else time.total_seconds()


def _joined(cell: Any) -> Any:
    return "; ".join(map(str, cell)) if isinstance(cell, list) else cell


TABLES = {
    "pairs": Table(
        _pairs,
        "question_speaker question answer_speaker answer label score question_turn answer_turn "
        "question_time answer_time response_seconds",
    ),
    "turns": Table(
        _turns,
        "turn speaker text time message_id reply_to thread head_turn label score response_seconds "
        "unanswered",
    ),
    "edus": Table(_edus, "turn edu speaker text signal head_edu label score"),
    "links": Table(
        _links,
        "head_turn head_speaker head dependent_turn dependent_speaker dependent label score "
        "response_seconds",
    ),
    "threads": Table(
        _threads,
        "thread n_turns turns speakers start_time end_time response_seconds n_unanswered text",
    ),
    "unanswered": Table(_unanswered, "turn speaker question time message_id thread"),
}
