"""Scores as tables, with fractions as percentages."""

from collections.abc import Iterator, Mapping

from spacy_sdp.core.counts import Counts
from spacy_sdp.dialogues import DialogueScores
from spacy_sdp.graphs import GraphScores
from spacy_sdp.graphs.facts.benchmarks import FactScores


def summary(scores: GraphScores | DialogueScores) -> Iterator[str]:
    return _graph_summary(scores) if isinstance(scores, GraphScores) else _dialogue_summary(scores)


def by_label(per_label: Mapping[str, Counts]) -> Iterator[str]:
    width = max([10, *map(len, per_label)])
    yield "\n" + _row("Label", width, "P", "R", "F", "Gold", "System")
    for label, c in sorted(per_label.items(), key=lambda item: (-item[1].gold, item[0])):
        yield _row(label, width, c.precision, c.recall, c.f, c.gold, c.system)


def fact_summary(scores: FactScores, benchmark: str) -> Iterator[str]:
    cut = "" if scores.threshold is None else f" The best cut-off is {scores.threshold:g}."
    yield f"Sentences: {scores.n_sentences:,}.{cut}\n"
    yield _row("", 10, "P", "R", "F")
    yield _row(benchmark, 10, scores.precision, scores.recall, scores.f)


def _graph_summary(scores: GraphScores) -> Iterator[str]:
    counts = scores.labelled
    yield (
        f"Sentences: {scores.n_sentences:,}. "
        f"Edges: {counts.gold:,} gold, {counts.system:,} system, {counts.correct:,} correct.\n"
    )
    yield _row("", 10, "P", "R", "F", "Exact")
    yield _row("Labelled", 10, scores.lp, scores.lr, scores.lf, scores.lm)
    yield _row("Unlabelled", 10, scores.up, scores.ur, scores.uf, scores.um)
    if scores.has_frames:
        yield "\n" + _row("", 21, "P", "R", "F", "Gold")
        for name, c in {
            "Complete predications": scores.predications,
            "Semantic frames": scores.semantic_frames,
            "Words' frames": scores.frames,
        }.items():
            yield _row(name, 21, c.precision, c.recall, c.f, c.gold)


def _dialogue_summary(scores: DialogueScores) -> Iterator[str]:
    yield f"Dialogues: {scores.n_dialogues:,}."
    if scores.words.gold:
        yield "\n" + _row("", 14, "UAS", "LAS", "Gold")
        for name, arcs in {"Inner": scores.inner, "Inter": scores.inter}.items():
            yield _row(name, 14, arcs.uas, arcs.las, arcs.gold)
        yield from _counted({"EDU boundaries": scores.edus, "Words": scores.words})
    if scores.replies.links.gold:
        yield from _counted(
            {
                "Links between turns": scores.replies.links,
                "  previous-turn rule": scores.previous_turn.links,
                "Question-answer pairs": scores.replies.pairs,
                "  question-mark rule": scores.question_mark.pairs,
            }
        )


def _counted(rows: Mapping[str, Counts]) -> Iterator[str]:
    width = max(map(len, rows))
    yield "\n" + _row("", width, "P", "R", "F", "Gold")
    for name, c in rows.items():
        yield _row(name, width, *((c.precision, c.recall, c.f) if c.gold else [None] * 3), c.gold)


def _row(name: str, width: int, *cells: str | int | float | None) -> str:
    shown = (f"{100 * cell:.2f}" if isinstance(cell, float) else cell for cell in cells)
    return name.ljust(width) + "".join(f"{'-' if cell is None else cell:>8}" for cell in shown)
