"""`spacy-sdp check`."""

from collections.abc import Iterator
from textwrap import wrap
from typing import Annotated

import typer

from spacy_sdp.cli import inputs
from spacy_sdp.cli.options import Encoding, argument, option
from spacy_sdp.core import SdpError
from spacy_sdp.drawing.figure import printable
from spacy_sdp.files import atomic_output, reviewed
from spacy_sdp.review import checking
from spacy_sdp.review.faults import Kind

_SHOWN = 10  # findings of each kind


def check(
    gold: Annotated[str, argument("GOLD", "Graphs or dialogues: a file, a folder, or -.")],
    base: Annotated[
        str | None, option("PIPELINE", "Judge by this pipeline's labels, rules and tokenizer.")
    ] = None,
    show_all: Annotated[
        bool, typer.Option("--all", help=f"List every finding, not {_SHOWN} of each kind.")
    ] = False,
    graph_key: Annotated[
        str | None, option("KEY", "The graph to check, where a .spacy file has several.")
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Count what gold data holds, and list what looks wrong, with its file and line."""
    report = checking.check(inputs.find_paths(gold, "-", encoding), base, graph_key)
    with atomic_output("-") as output:
        output.writelines(f"{line}\n" for line in _describe(report, None if show_all else _SHOWN))
    if headings := " and ".join(f'"{kind.value}"' for kind in report.errors):
        raise SdpError(f"before training, correct what is listed under {headings}")
    if not report.counts and report.findings.get(Kind.UNFINISHED):
        raise SdpError(f"nothing is marked as reviewed; {reviewed.ADVICE}")
    if not report.labels:
        raise SdpError("found no edges to train on (CoNLL-U must have a graph's in DEPS)")


def _describe(report: checking.Report, limit: int | None) -> Iterator[str]:
    if report.counts:
        yield "Gold: " + ", ".join(f"{name} {n:,}" for name, n in report.counts.items())
    if report.labels:
        # A no-break space keeps each label with its count.
        labels = ", ".join(
            f"{printable(label)}\xa0{n:,}" for label, n in report.labels.most_common()
        )
        lines = wrap(f"Labels: {labels}", 100, subsequent_indent="  ", break_on_hyphens=False)
        yield from (line.replace("\xa0", " ") for line in lines)
        if not report.knows_formalism:
            yield "These aren't the labels of --base or of a known scheme, so few rules apply."
    for kind in Kind:
        if found := report.findings.get(kind):
            whose = f", by {printable(report.tokenizer)}" if kind is Kind.SPLIT else ""
            yield f"\n{kind.value}{whose}: {len(found):,}"
            yield from (f"  {printable(finding)}" for finding in found[:limit])
            if limit and len(found) > limit:
                yield f"  and {len(found) - limit:,} more, which --all lists"
    if report.labels and not report.findings:
        yield "\nFound nothing wrong."
