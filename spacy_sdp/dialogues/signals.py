"""Signals on a Doc: for each EDU, a distribution over the discourse relations that it suggests."""

from bisect import bisect_right
from collections.abc import Sequence

from spacy.tokens import Doc, Span

from spacy_sdp.core import Indices, storage
from spacy_sdp.dialogues.turns import write_turns

_LAYER = "signal"

Scores = dict[str, float]
TurnSignals = list[tuple[int, Scores]]  # each EDU's first word within the turn, and its scores


def write_signals(doc: Doc, turns: Sequence[Indices], signals: Sequence[TurnSignals]) -> None:
    values = {
        turn: {"signals": tuple(each)}
        for turn, (words, each) in enumerate(zip(turns, signals, strict=True))
        if each and len(words)
    }
    write_turns(doc, turns, _LAYER, values)


def read_signals(doc: Doc) -> list[Scores]:
    """The scores of each token's EDU, which are empty if it has none. In a merged token, they
    are the first word's."""
    signals: list[Scores] = [{}] * len(doc)
    offsets = doc.to_array("IDX").tolist()
    for record in storage.read_layers(doc).get(_LAYER, []):
        first, end = record.present.start, record.present.stop
        for start, scores in reversed(record.values["signals"]):
            if (start := max(start, first)) < end:
                left = bisect_right(offsets, record.offset(start)) - 1
                right = bisect_right(offsets, record.end_offset(end - 1) - 1)
                signals[left:right], end = [scores] * (right - left), start
    return signals


def signal_names(doc: Doc) -> tuple[str, ...]:
    """The signals that the Doc's first EDU has scores for."""
    records = storage.read_layers(doc).get(_LAYER)
    return tuple(sorted(records[0].values["signals"][0][1])) if records else ()


def get_signal_scores(span: Span) -> Scores | None:
    """The scores of the EDU that holds the Span, if one does."""
    found = [
        _scores_at(record, word)
        for record in storage.read_records(span.doc, _LAYER, span.start_char, span.end_char)
        for word in record.present
        if span.start_char <= record.offset(word) < span.end_char
    ]
    return dict(found[0]) if found and all(each == found[0] for each in found) else None


def get_signal(span: Span) -> str | None:
    scores = get_signal_scores(span)
    return max(scores, key=scores.__getitem__) if scores else None


def _scores_at(record: storage.Record, word: int) -> Scores:
    edus = record.values["signals"]
    return edus[bisect_right(edus, word, key=lambda edu: edu[0]) - 1][1]
