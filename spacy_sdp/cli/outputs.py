"""What `spacy-sdp parse` can write besides corpora: drawings, and tables of what it extracts."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from spacy_sdp.cli.dialogue_tables import TABLES, Choice, make_rows
from spacy_sdp.core import SdpError
from spacy_sdp.dialogues import get_tree
from spacy_sdp.dialogues.discourse import require_known
from spacy_sdp.dialogues.parser.component import DialogueParser
from spacy_sdp.drawing import media
from spacy_sdp.files import atomic_output, records, suffix
from spacy_sdp.graphs import get_graph
from spacy_sdp.graphs.facts.fact import COLUMNS, Fact, plain
from spacy_sdp.graphs.facts.figure import sentence_of
from spacy_sdp.graphs.facts.triples import require_dm
from spacy_sdp.graphs.parser.component import SemanticParser
from spacy_sdp.jobs.documents import Origin, get_origin
from spacy_sdp.rendering import render_parts

_DRAWING_SUFFIXES = {".html": "html", ".htm": "html", ".svg": "svg"}
_TRIPLE_COLUMNS = ("doc", "subject", "predicate", "object", "negated", "score", "sentence")
_FACT_COLUMNS = ("file", "doc", *COLUMNS[:12], "sentence", *COLUMNS[12:])


class Extract(StrEnum):
    facts = "facts"
    triples = "triples"
    pairs = "pairs"
    turns = "turns"
    edus = "edus"
    links = "links"
    threads = "threads"
    unanswered = "unanswered"


FROM_GRAPHS = (Extract.facts, Extract.triples)
_OF_LINKS = (Extract.pairs, Extract.links)


@dataclass(frozen=True)
class Report:
    """A drawing, or with `extract` a table."""

    path: str
    format: str
    extract: Extract | None
    labels: Sequence[str] = ()
    scheme: str | None = None
    min_score: float = 0.0
    minimal: bool = False

    def check(self, nlp: Language, graph_key: str | None) -> None:
        """Refuse, before a corpus is parsed, what couldn't be extracted from it."""
        key = graph_key if self.extract in FROM_GRAPHS else None
        for _, pipe in nlp.pipeline:
            if isinstance(pipe, DialogueParser):
                require_known(self.labels, pipe.labels)
            elif isinstance(pipe, SemanticParser) and pipe.graph_key == key:
                require_dm(
                    pipe.graph_key,
                    pipe.labels,
                    self.scheme or pipe.scheme,
                    str(self.extract).title(),
                )

    def write(self, docs: Iterable[Doc], graph_key: str | None) -> None:
        """Of the graph under `graph_key` or, if that is None, of the dialogue tree."""
        if self.extract is Extract.facts:
            self._write_facts(docs, graph_key)
        elif self.extract is Extract.triples:
            rows = _triples(docs, graph_key, self.scheme, self.min_score)
            records.write(rows, _TRIPLE_COLUMNS, self.path, self.format)
        elif self.extract:
            table, choice = TABLES[self.extract], Choice(self.labels, self.min_score)
            rows = make_rows(table, docs, choice, is_flat=self.format != "jsonl")
            records.write(rows, table.columns, self.path, self.format)
        else:
            found = (get_graph(doc, graph_key) if graph_key else get_tree(doc) for doc in docs)
            with atomic_output(self.path) as output:
                output.writelines(render_parts(filter(None, found), format=self.format))

    def _write_facts(self, docs: Iterable[Doc], graph_key: str | None) -> None:
        found = (
            (get_origin(doc) or Origin(None, number), fact)
            for number, doc in enumerate(docs, start=1)
            if (graph := get_graph(doc, graph_key))
            for fact in graph.facts(minimal=self.minimal, scheme=self.scheme)
            if fact.score >= self.min_score
        )
        if self.format in media.FORMATS:
            with atomic_output(self.path) as output:
                facts = (fact for _, fact in found)
                output.writelines(render_parts(facts, format=self.format, style="facts"))
        else:
            rows = (_fact_row(*each, is_flat=self.format != "jsonl") for each in found)
            records.write(rows, _FACT_COLUMNS, self.path, self.format)


def choose_report(
    path: str,
    format: str | None,
    extract: Extract | None,
    labels: Sequence[str] | None,
    scheme: str | None,
    min_score: float | None = None,
    minimal: bool = False,
) -> Report | None:
    """What the options ask for, or None if that is a corpus or a list."""
    if labels and extract not in _OF_LINKS:
        raise SdpError("--label goes with --extract pairs or --extract links")
    if scheme and extract not in FROM_GRAPHS:
        raise SdpError("--scheme goes with --extract triples or --extract facts")
    if minimal and extract is not Extract.facts:
        raise SdpError("--minimal goes with --extract facts")
    if min_score is not None and not extract:
        raise SdpError("--min-score goes with --extract; for edges, use --threshold")
    if min_score is not None and extract not in (*FROM_GRAPHS, *_OF_LINKS):
        raise SdpError(f"--min-score goes with facts, triples, pairs or links, not {extract}")
    if extract:
        drawing = format or _DRAWING_SUFFIXES.get(suffix(path))
        is_drawing = extract is Extract.facts and drawing in ("html", "arcs")
        format = str(drawing) if is_drawing else records.output_format(path, format)
        return Report(path, format, extract, labels or (), scheme, min_score or 0, minimal)
    if (format or suffix(path).removeprefix(".")) in records.FORMATS:
        raise SdpError(
            "say what goes into the table: --extract facts, --extract triples or --extract pairs; "
            "a chat also has turns, edus, links, threads and unanswered"
        )
    is_screen = path == "-" and sys.stdout.isatty()
    format = format or ("arcs" if is_screen else _DRAWING_SUFFIXES.get(suffix(path)))
    return Report(path, format, None) if format in media.FORMATS else None


def _fact_row(origin: Origin, fact: Fact, *, is_flat: bool) -> list[Any]:
    row = fact.to_dict()
    row["file"], row["doc"] = origin.file, origin.id or origin.number
    row["sentence"] = plain(sentence_of(fact))
    if is_flat:
        row["arguments"] = "; ".join(f"{each['role']}: {each['text']}" for each in row["arguments"])
    return [row[name] for name in _FACT_COLUMNS]


def _triples(
    docs: Iterable[Doc], graph_key: str | None, scheme: str | None, min_score: float
) -> Iterator[tuple[Any, ...]]:
    for number, doc in enumerate(docs, start=1):
        graph, origin = get_graph(doc, graph_key), get_origin(doc)
        name = origin.id if origin and origin.id else number
        for subject, predicate, target, negated, score in (
            graph.triples(scheme=scheme) if graph else []
        ):
            sentence = predicate.sent if doc.has_annotation("SENT_START") else doc[:]
            if score >= min_score:
                yield (
                    name,
                    *map(_text, (subject, predicate, target)),
                    negated,
                    score,
                    _text(sentence),
                )


def _text(span: Span | None) -> str | None:
    return None if span is None else plain(span)
