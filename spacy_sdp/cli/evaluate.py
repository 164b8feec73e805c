"""`spacy-sdp evaluate`."""

import json
import warnings
from collections.abc import Iterable, Iterator
from typing import Annotated

import typer

from spacy_sdp import formats
from spacy_sdp.annotations import Sentence
from spacy_sdp.errors import FormatError, SdpError, SdpWarning
from spacy_sdp.formats.streams import input_name
from spacy_sdp.scoring import GraphScores, score_graphs


def evaluate(
    gold: Annotated[str, typer.Argument(metavar="GOLD", help="The right graphs, in any format.")],
    system: Annotated[
        str, typer.Argument(metavar="SYSTEM", help="The graphs to score; - is standard input.")
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print fractions as JSON.")] = False,
    tops: Annotated[bool, typer.Option(help="Count each top as one more edge.")] = True,
    punct: Annotated[bool, typer.Option(help="Count edges that touch punctuation.")] = True,
    per_label: Annotated[bool, typer.Option("--per-label", help="Add each label's score.")] = False,
    graph_key: Annotated[
        str | None,
        typer.Option(metavar="KEY", help="The graph to score, where a .spacy file has several."),
    ] = None,
) -> None:
    """Score semantic graphs against gold ones. Words and sentences may be split differently."""
    if gold == system == "-":
        raise SdpError("only one of GOLD and SYSTEM can be standard input")
    scores = score_graphs(
        _require_edges(formats.read(gold, graph_key=graph_key), gold),
        formats.read(system, graph_key=graph_key),
        tops=tops,
        punctuation=punct,
    )
    if not scores.labelled.system:
        warnings.warn(f"{input_name(system)}: no edges to score", SdpWarning, stacklevel=1)
    if as_json:
        print(json.dumps(scores.to_dict(per_label=per_label), ensure_ascii=False))
    else:
        print(*_summary(scores), *(_label_table(scores) if per_label else []), sep="\n")


def _require_edges(sentences: Iterable[Sentence], path: str) -> Iterator[Sentence]:
    has_edges = False
    for sentence in sentences:
        has_edges |= bool(sentence.arcs or sentence.tops)
        yield sentence
    if not has_edges:
        cause = "the gold has no edges or tops to score against (CoNLL-U must have them in DEPS)"
        raise FormatError(cause, input_name(path))


def _summary(scores: GraphScores) -> Iterator[str]:
    counts = scores.labelled
    yield (
        f"Sentences: {scores.n_sentences:,}. "
        f"Edges: {counts.gold:,} gold, {counts.system:,} system, {counts.correct:,} correct.\n"
    )
    yield _row("", 10, "P", "R", "F", "Exact")
    yield _row("Labelled", 10, scores.lp, scores.lr, scores.lf, scores.lm)
    yield _row("Unlabelled", 10, scores.up, scores.ur, scores.uf, scores.um)


def _label_table(scores: GraphScores) -> Iterator[str]:
    width = max([10, *map(len, scores.per_label)])
    yield "\n" + _row("Label", width, "P", "R", "F", "Gold", "System")
    for label, c in sorted(scores.per_label.items(), key=lambda item: (-item[1].gold, item[0])):
        yield _row(label, width, c.precision, c.recall, c.f, c.gold, c.system)


def _row(name: str, width: int, *cells: str | int | float) -> str:
    """A line of a table, with fractions as percentages."""
    shown = (f"{100 * cell:.2f}" if isinstance(cell, float) else cell for cell in cells)
    return name.ljust(width) + "".join(f"{cell:>8}" for cell in shown)
