"""`spacy-sdp evaluate`."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice, tee
from pathlib import Path
from typing import Annotated, Any

import typer

from spacy_sdp.cli import score_tables
from spacy_sdp.cli.dialogue_job import without_links
from spacy_sdp.cli.gold import holds_dialogues
from spacy_sdp.cli.options import argument, option
from spacy_sdp.core import FormatError, SdpError, warn
from spacy_sdp.core.schemes import find_scheme
from spacy_sdp.dialogues import Dialogue, DialogueScores, doc_to_dialogue, score_dialogues
from spacy_sdp.dialogues import formats as dialogue_formats
from spacy_sdp.dialogues.adapting import adapt
from spacy_sdp.dialogues.parser.component import find_dialogue_parsers
from spacy_sdp.dialogues.schemes import corpus_scheme
from spacy_sdp.files import input_name
from spacy_sdp.graphs import GraphScores, Sentence, score_graphs
from spacy_sdp.graphs import formats as graph_formats
from spacy_sdp.graphs.facts import benchmark_files
from spacy_sdp.graphs.facts.benchmarks import score_benchie, score_carb
from spacy_sdp.jobs.documents import make_doc
from spacy_sdp.pipelines import load

_SAMPLE_SIZE = 200  # dialogues, which tell the scheme of a file of parses


def evaluate(
    gold: Annotated[str, argument("GOLD", "The right annotation, in any format.")],
    system: Annotated[
        str,
        argument("SYSTEM", "Parses to score, - for standard input, or a pipeline for dialogues."),
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print fractions as JSON.")] = False,
    tops: Annotated[bool, typer.Option(help="Count each top as one more edge.")] = True,
    punct: Annotated[bool, typer.Option(help="Count edges that touch punctuation.")] = True,
    per_label: Annotated[bool, typer.Option("--per-label", help="Add each label's score.")] = False,
    graph_key: Annotated[
        str | None, option("KEY", "The graph to score, where a .spacy file has several.")
    ] = None,
) -> None:
    """Score graphs, dialogue trees or facts against gold. Words may be split differently."""
    if gold == system == "-":
        raise SdpError("only one of GOLD and SYSTEM can be standard input")
    if benchmark := benchmark_files.detect(gold):
        if per_label or graph_key or not (tops and punct):
            raise SdpError("only --json goes with facts")
        return _evaluate_facts(benchmark, gold, system, as_json)
    scores: GraphScores | DialogueScores
    if graph_key is None and holds_dialogues(gold):
        if not (tops and punct):
            raise SdpError("--no-tops and --no-punct are for semantic graphs, not dialogues")
        scores = _score_dialogues(gold, system)
    elif _is_pipeline(system):
        raise SdpError(
            f"{input_name(gold)} was read as graphs, so SYSTEM must be a file of parses, "
            f"and '{system}' is not one; `spacy-sdp parse` writes them"
        )
    else:
        scores = score_graphs(
            _require_edges(graph_formats.read(gold, graph_key=graph_key), gold),
            graph_formats.read(system, graph_key=graph_key),
            tops=tops,
            punctuation=punct,
        )
        if not scores.labelled.system:
            warn(f"{input_name(system)}: no edges to score")
    if as_json:
        more = {"replies": True} if isinstance(scores, DialogueScores) else {}
        print(json.dumps(scores.to_dict(per_label=per_label, **more), ensure_ascii=False))
    else:
        labels = score_tables.by_label(scores.per_label) if per_label else []
        print(*score_tables.summary(scores), *labels, sep="\n")


def _score_dialogues(gold: str, system: str) -> DialogueScores:
    right = dialogue_formats.read(gold)
    if _is_pipeline(system):
        nlp = load(system)
        parsers = find_dialogue_parsers(nlp)
        if not parsers:
            raise SdpError(f"the gold has dialogues, and '{system}' has no dialogue_parser")
        right, given = tee(right)
        found: Iterator[Dialogue] = map(
            doc_to_dialogue, nlp.pipe(make_doc(nlp, without_links(d)) for d in given)
        )
        scheme = find_scheme(parsers[-1].scheme)
    else:
        sample = list(islice(found := dialogue_formats.read(system), _SAMPLE_SIZE))
        labels = {arc.label for each in sample for arc in each.arcs}
        found, scheme = chain(sample, found), corpus_scheme(labels) if labels else None
    scores = score_dialogues(adapt(right, scheme, input_name(gold)), found)
    if not any(c.gold for c in (scores.inner, scores.inter, scores.edus, scores.replies.links)):
        raise FormatError(
            "the gold has no arcs or EDUs or links to score against", input_name(gold)
        )
    return scores


def _is_pipeline(name: str) -> bool:
    """A file comes first, and a missing one is told from a pipeline's name by its suffix."""
    if Path(name).exists():
        return Path(name, "config.cfg").is_file()
    return name.isidentifier()


def _evaluate_facts(benchmark: str, gold: str, system: str, as_json: bool) -> None:
    is_carb = benchmark == "carb"
    right: Any = (benchmark_files.read_carb if is_carb else benchmark_files.read_benchie)(gold)
    found = benchmark_files.read_extractions(system, right)
    scores = (score_carb if is_carb else score_benchie)(right, found)
    if as_json:
        print(json.dumps({"benchmark": benchmark, **scores._asdict(), "f": scores.f}))
    else:
        print(*score_tables.fact_summary(scores, "CaRB" if is_carb else "BenchIE"), sep="\n")


def _require_edges(sentences: Iterable[Sentence], path: str) -> Iterator[Sentence]:
    has_edges = False
    for sentence in sentences:
        has_edges |= bool(sentence.arcs or sentence.tops)
        yield sentence
    if not has_edges:
        cause = "the gold has no edges or tops to score against (CoNLL-U must have them in DEPS)"
        raise FormatError(cause, input_name(path))
