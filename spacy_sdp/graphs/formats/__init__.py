"""Files of semantic graphs. Each format is a module with `read` and `write`."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from types import ModuleType

from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_sdp.core import FormatError, warn
from spacy_sdp.files.detection import SUFFIXES, detect
from spacy_sdp.files.docbin import read_docbin, write_docbin
from spacy_sdp.files.streams import StrPath, choose_output, input_name
from spacy_sdp.graphs.conversion import to_doc, to_sentences
from spacy_sdp.graphs.formats import conllu, docbin, mrp, redwoods, sdp, semeval16
from spacy_sdp.graphs.records import DEFAULT_KEY, Sentence

__all__ = [
    "INPUT_FORMATS", "OUTPUT_FORMATS", "convert", "detect", "input_format", "output_format", "read",
    "read_docs", "write", "write_docs",
]  # fmt: skip

_MODULES: dict[str, ModuleType] = {
    "sdp": sdp,
    "sdp2014": sdp,
    "conllu": conllu,
    "mrp": mrp,
    "semeval16": semeval16,
    "spacy": docbin,
}
OUTPUT_FORMATS = tuple(_MODULES)
INPUT_FORMATS = (*OUTPUT_FORMATS, "redwoods")


def read(
    path: StrPath, format: str | None = None, *, graph_key: str | None = None
) -> Iterator[Sentence]:
    """Stream the sentences of a file, or of standard input for `-`.

    `graph_key` chooses among the graphs of a `.spacy` file.
    """
    format = input_format(path, format)
    if format == "redwoods":
        return redwoods.read(Path(path))
    if format == "spacy":
        return docbin.read(path, graph_key=graph_key)
    return _warn_of_fillers(_MODULES[format].read(path), path)


def write(
    sentences: Iterable[Sentence],
    path: StrPath,
    format: str | None = None,
    *,
    graph_key: str | None = None,
) -> None:
    """Write sentences to a file, which a failure leaves as it was, or to standard output for `-`.

    `graph_key` names the graph in a `.spacy` file, and its framework in MRP.
    """
    format = output_format(path, format)
    if format == "spacy":
        docbin.write(sentences, path, graph_key=graph_key)
    elif format == "mrp":
        mrp.write(sentences, path, framework=None if graph_key == DEFAULT_KEY else graph_key)
    elif format == "sdp2014":
        sdp.write(sentences, path, frames=False)
    else:
        _MODULES[format].write(sentences, path)


def read_docs(path: StrPath, vocab: Vocab, format: str | None = None) -> Iterator[Doc]:
    """Stream one Doc for each sentence, or the Docs of a `.spacy` file as they are."""
    format = input_format(path, format)
    if format == "spacy":
        return read_docbin(path, vocab)
    return (to_doc(vocab, [sentence]) for sentence in read(path, format))


def write_docs(
    docs: Iterable[Doc], path: StrPath, format: str | None = None, *, graph_key: str | None = None
) -> None:
    """Write the sentences of Docs with one of their graphs. A `.spacy` file keeps whole Docs."""
    format = output_format(path, format)
    if format == "spacy":
        write_docbin(docs, path)
    else:
        sentences = (s for doc in docs for s in to_sentences(doc, graph_key=graph_key))
        write(sentences, path, format, graph_key=graph_key)


def input_format(path: StrPath, format: str | None = None) -> str:
    """The format to read: the one that is named, else the one that is detected."""
    choices = ", ".join(INPUT_FORMATS)
    if format is None and (format := detect(path)) == "text":
        cause = f"found no graphs in a known format ({choices}); raw text must be parsed first"
        raise FormatError(cause, input_name(path))
    if format not in INPUT_FORMATS:
        raise FormatError(f"can't read the format {format!r}; choose from {choices}")
    return format


def output_format(path: StrPath, format: str | None = None) -> str:
    """The format to write: the one that is named, else the suffix's, or CoNLL-U for `-`."""
    return choose_output(path, format, SUFFIXES, OUTPUT_FORMATS)


def _warn_of_fillers(sentences: Iterable[Sentence], path: StrPath) -> Iterator[Sentence]:
    """Some converters tie every unattached word to another with `orphan`. Real ones are rare."""
    n_arcs = n_orphans = 0
    for sentence in sentences:
        n_arcs += len(sentence.arcs)
        n_orphans += sum(arc.label == "orphan" for arc in sentence.arcs)
        yield sentence
    if n_orphans > max(1, 0.02 * n_arcs):
        warn(
            f"{input_name(path)}: {n_orphans:,} of {n_arcs:,} edges are labelled 'orphan'. If they "
            "are filler for unattached words, remove them, or they will be learned and scored"
        )


def convert(
    inputs: Sequence[StrPath],
    output: StrPath,
    from_format: str | None = None,
    to_format: str | None = None,
    *,
    graph_key: str | None = None,
) -> None:
    """Join the graphs of the inputs, in order, in one output.

    From `.spacy` to `.spacy`, Docs are copied whole, unless `graph_key` picks one graph.
    """
    to_format = output_format(output, to_format)
    sources = [(path, input_format(path, from_format)) for path in inputs]
    if graph_key is None and {to_format, *(format for _, format in sources)} == {"spacy"}:
        files = (docbin.require_graphs(read_docbin(p, Vocab()), p, None) for p in inputs)
        write_docbin((doc for docs in files for doc in docs), output)
    else:
        sentences = (s for path, format in sources for s in _read_graphs(path, format, graph_key))
        write(sentences, output, to_format, graph_key=graph_key)


def _read_graphs(path: StrPath, format: str, graph_key: str | None) -> Iterator[Sentence]:
    """Read a file, which must have sentences and should have edges."""
    has_words = has_edges = False
    for sentence in read(path, format, graph_key=graph_key):
        has_words = True
        has_edges |= bool(sentence.arcs or sentence.tops)
        yield sentence
    if not has_words:
        raise FormatError("found no sentences", input_name(path))
    if not has_edges:
        hint = "; in CoNLL-U the graph is read from DEPS, not HEAD" if format == "conllu" else ""
        warn(f"{input_name(path)}: found no edges{hint}")
