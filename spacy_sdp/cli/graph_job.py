"""What `spacy-sdp parse` reads and writes for a pipeline with semantic parsers."""

from collections.abc import Iterable, Sequence

from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_sdp.cli import listing
from spacy_sdp.core import FormatError, SdpError, warn
from spacy_sdp.files import Skip, StrPath, columns, refuse, suffix
from spacy_sdp.files import text as raw_text
from spacy_sdp.files.text import Layout
from spacy_sdp.graphs import formats, to_sentences, without_graphs
from spacy_sdp.graphs.conversion import name_sentences
from spacy_sdp.graphs.parser.component import SemanticParser
from spacy_sdp.jobs.documents import Content, Entry, get_origin

_LAYOUTS: dict[str, Layout] = {"text": "auto", "lines": "lines", "paragraphs": "paragraphs"}
_FIELDED_SUFFIXES = (".csv", ".tsv", ".json", ".jsonl")
INPUT_FORMATS = (*_LAYOUTS, *formats.INPUT_FORMATS)


class GraphJob:
    def __init__(
        self,
        nlp: Language,
        output: str,
        format: str | None,
        graph_key: str | None,
        text_column: str | None = None,
        id_column: str | None = None,
    ) -> None:
        self.output = output
        self.format = listing.choose(output, format, formats.output_format)
        takes_all = self.format == "spacy" and graph_key is None
        self.graph_key = None if takes_all else _choose_key(nlp, graph_key)
        self.text_column, self.id_column = text_column, id_column
        self.input_formats = columns.FORMATS if text_column else INPUT_FORMATS

    @staticmethod
    def gather(files: Sequence[StrPath]) -> Sequence[StrPath]:
        return files

    def read_text(self, text: str) -> Iterable[Content]:
        return [text]

    def read(
        self, path: StrPath, format: str | None, *, raw: bool, skip: Skip = refuse
    ) -> Iterable[Entry]:
        kind = format or suffix(path).removeprefix(".")
        if self.text_column and kind in columns.FORMATS:
            return columns.read(path, kind, self.text_column, self.id_column, skip=skip)
        return ((each, None) for each in _contents(path, format or _detect(path), raw, skip))

    def write(self, docs: Iterable[Doc]) -> None:
        if self.format == listing.NAME:
            sentences = (s for doc in docs for s in to_sentences(doc, graph_key=self.graph_key))
            listing.write_sentences(sentences, self.output)
        else:
            formats.write_docs(
                map(_with_ids, docs), self.output, self.format, graph_key=self.graph_key
            )


def _detect(path: StrPath) -> str:
    if suffix(path) == ".xlsx":
        raise FormatError("name the workbook's column of text with --text-column", path)
    format = formats.detect(path)
    if format == "text" and suffix(path) in _FIELDED_SUFFIXES:
        warn(
            f"A {suffix(path)} file is parsed as raw text, with all of its fields and marks. "
            "Name the column of text with --text-column."
        )
    return format


def _contents(path: StrPath, format: str, raw: bool, skip: Skip) -> Iterable[Content]:
    if format in _LAYOUTS:
        return raw_text.read(path, _LAYOUTS[format], skip=skip)
    if format == "spacy":
        docs = formats.read_docs(path, Vocab(), format)
        return (doc.text if raw else without_graphs(doc).to_bytes() for doc in docs)
    return (sentence.text if raw else sentence for sentence in formats.read(path, format))


def _with_ids(doc: Doc) -> Doc:
    origin = get_origin(doc)
    return name_sentences(doc, origin.id) if origin and origin.id else doc


def find_parsers(nlp: Language) -> list[SemanticParser]:
    return [pipe for _, pipe in nlp.pipeline if isinstance(pipe, SemanticParser)]


def _choose_key(nlp: Language, graph_key: str | None) -> str:
    keys = sorted({parser.graph_key for parser in find_parsers(nlp)})
    if graph_key is None and len(keys) == 1:
        return keys[0]
    if graph_key is None or graph_key not in keys:
        raise SdpError(f"choose the graph to write with --graph-key: {', '.join(keys)}")
    return graph_key
