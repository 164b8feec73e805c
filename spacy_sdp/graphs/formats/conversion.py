"""Converting files from one format to another."""

import warnings
from collections.abc import Iterator, Sequence

from spacy.vocab import Vocab

from spacy_sdp.core.errors import FormatError, SdpWarning
from spacy_sdp.files.docbin import read_docbin, write_docbin
from spacy_sdp.files.streams import StrPath, input_name
from spacy_sdp.graphs.formats import docbin
from spacy_sdp.graphs.formats.dispatch import input_format, output_format, read, write
from spacy_sdp.graphs.records import Sentence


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
        warnings.warn(f"{input_name(path)}: found no edges{hint}", SdpWarning, stacklevel=2)
