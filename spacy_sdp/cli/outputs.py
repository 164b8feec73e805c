"""What `spacy-sdp parse` can write besides corpora: drawings, triples and question-answer pairs."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from spacy_sdp.core import SdpError
from spacy_sdp.dialogues import get_tree
from spacy_sdp.dialogues.discourse import find_pairs, require_known
from spacy_sdp.dialogues.parser.component import DialogueParser
from spacy_sdp.dialogues.turns import get_dialogue_id
from spacy_sdp.drawing import media
from spacy_sdp.files import atomic_output, records, suffix
from spacy_sdp.graphs import get_graph
from spacy_sdp.graphs.facts.triples import require_dm
from spacy_sdp.graphs.parser.component import SemanticParser
from spacy_sdp.rendering import render_parts

_DRAWING_SUFFIXES = {".html": "html", ".htm": "html", ".svg": "svg"}
_TRIPLE_COLUMNS = ("doc", "subject", "predicate", "object", "negated", "score", "sentence")
_PAIR_COLUMNS = (
    *("dialogue", "question_speaker", "question", "answer_speaker", "answer", "label", "score"),
)


class Extract(StrEnum):
    triples = "triples"
    pairs = "pairs"


@dataclass(frozen=True)
class Report:
    """A drawing, or with `extract` a table."""

    path: str
    format: str
    extract: Extract | None
    labels: Sequence[str] = ()
    scheme: str | None = None

    def check(self, nlp: Language, graph_key: str | None) -> None:
        """Refuse, before a corpus is parsed, what couldn't be extracted from it."""
        key = graph_key if self.extract is Extract.triples else None
        for _, pipe in nlp.pipeline:
            if isinstance(pipe, DialogueParser):
                require_known(self.labels, pipe.labels)
            elif isinstance(pipe, SemanticParser) and pipe.graph_key == key:
                require_dm(pipe.graph_key, pipe.labels, self.scheme or pipe.scheme)

    def write(self, docs: Iterable[Doc], graph_key: str | None) -> None:
        """Of the graph under `graph_key` or, if that is None, of the dialogue tree."""
        if self.extract is Extract.triples:
            rows = _triples(docs, graph_key, self.scheme)
            records.write(rows, _TRIPLE_COLUMNS, self.path, self.format)
        elif self.extract is Extract.pairs:
            records.write(_pairs(docs, self.labels), _PAIR_COLUMNS, self.path, self.format)
        else:
            found = (get_graph(doc, graph_key) if graph_key else get_tree(doc) for doc in docs)
            with atomic_output(self.path) as output:
                output.writelines(render_parts(filter(None, found), format=self.format))


def choose_report(
    path: str,
    format: str | None,
    extract: Extract | None,
    labels: Sequence[str] | None,
    scheme: str | None,
) -> Report | None:
    """What the options ask for, or None if that is a corpus or a list."""
    if labels and extract is not Extract.pairs:
        raise SdpError("--label goes with --extract pairs")
    if scheme and extract is not Extract.triples:
        raise SdpError("--scheme goes with --extract triples")
    if extract:
        format = records.output_format(path, format)
        return Report(path, format, extract, labels or ["qst-ans"], scheme)
    if (format or suffix(path).removeprefix(".")) in records.FORMATS:
        raise SdpError("say what goes into the table: --extract triples or --extract pairs")
    is_screen = path == "-" and sys.stdout.isatty()
    format = format or ("arcs" if is_screen else _DRAWING_SUFFIXES.get(suffix(path)))
    return Report(path, format, None) if format in media.FORMATS else None


def _triples(
    docs: Iterable[Doc], graph_key: str | None, scheme: str | None
) -> Iterator[tuple[Any, ...]]:
    for number, doc in enumerate(docs, start=1):
        graph = get_graph(doc, graph_key)
        for subject, predicate, target, negated, score in (
            graph.triples(scheme=scheme) if graph else []
        ):
            sentence = predicate.sent if doc.has_annotation("SENT_START") else doc[:]
            yield number, *map(_text, (subject, predicate, target)), negated, score, _text(sentence)


def _pairs(docs: Iterable[Doc], labels: Sequence[str]) -> Iterator[tuple[Any, ...]]:
    for number, doc in enumerate(docs, start=1):
        tree, name = get_tree(doc), get_dialogue_id(doc) or str(number)
        for question, answer, asker, answerer, label, score in (
            find_pairs(tree, labels) if tree else []
        ):
            yield name, asker, question.text, answerer, answer.text, label, score


def _text(span: Span | None) -> str | None:
    return None if span is None else " ".join(span.text.split())
