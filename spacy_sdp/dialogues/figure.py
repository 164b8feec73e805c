"""What a drawing of a tree shows."""

from spacy.tokens import Span

from spacy_sdp.dialogues.discourse import (
    Discourse,
    find_edus,
    find_replies,
    spoken_turns,
    start_time,
)
from spacy_sdp.dialogues.schemes import NEW_THREAD
from spacy_sdp.dialogues.threads import group_threads
from spacy_sdp.dialogues.turns import get_dialogue_id, get_speaker, touched_turns
from spacy_sdp.drawing.figure import (
    Figure,
    Message,
    Row,
    compare,
    make_arrows,
    printable,
    shown_words,
)

_ROOT = "root", "the main word"


def make_figures(tree: Discourse, gold: Discourse | None = None) -> list[Figure]:
    """One figure, with a row for each turn."""
    if not shown_words(tree, gold):
        return []
    edus, rows = find_edus(tree), []
    starts = {edu.start for edu in edus}
    for number, turn in touched_turns(tree.span).items():
        words = [token for token in _inside(turn, tree.span) if not token.text.isspace()]
        if words or not turn.text.strip():
            caption = printable(f"{number} {get_speaker(turn) or ''}")
            cuts = [n for n, word in enumerate(words) if n == 0 or word.i in starts]
            rows.append(Row([printable(word.text) for word in words], caption, cuts))
    arrows = make_arrows(tree, rows, _ROOT, edus)
    title = get_dialogue_id(tree.span.doc) or ""
    if gold:
        arrows = compare(arrows, make_arrows(gold, rows, _ROOT, find_edus(gold)), is_partial=True)
        return [Figure(rows, arrows, is_comparison=True, title=title)]
    return [Figure(rows, arrows, threads=_threads(tree) if len(rows) > 1 else [], title=title)]


def _threads(tree: Discourse) -> list[list[Message]]:
    turns = spoken_turns(tree)
    replies = find_replies(tree, turns)
    heads = {later: (earlier, label) for earlier, later, label in replies if label != NEW_THREAD}
    unanswered, meanings = {turn.start for turn in tree.unanswered()}, tree.glossary

    def message(number: int) -> Message:
        turn, (head, label) = turns[number], heads.get(number, (None, ""))
        said = get_speaker(turn) or "", start_time(turn) or "", _inside(turn, tree.span).text
        return Message(
            number, *said, head, label, meanings.get(label, ""), turn.start in unanswered
        )

    return [list(map(message, thread)) for thread in group_threads(turns, replies)]


def _inside(turn: Span, span: Span) -> Span:
    return span.doc[max(turn.start, span.start) : min(turn.end, span.end)]
