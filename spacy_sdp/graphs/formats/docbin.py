"""spaCy's `.spacy` files: a `DocBin`, with the graphs in its user data."""

from collections.abc import Iterable, Iterator

from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_sdp.core import FormatError, warn
from spacy_sdp.files import StrPath, input_name
from spacy_sdp.files.docbin import read_docbin, write_docbin
from spacy_sdp.graphs.conversion import to_doc, to_sentences
from spacy_sdp.graphs.formats.losses import count_losses
from spacy_sdp.graphs.records import DEFAULT_KEY, Sentence
from spacy_sdp.graphs.view import graph_keys


def read(path: StrPath, *, graph_key: str | None = None) -> Iterator[Sentence]:
    """Stream the sentences of every Doc. It is an error if no Doc has the graph."""
    for doc in require_graphs(read_docbin(path, Vocab()), path, graph_key, needs_one=True):
        yield from to_sentences(doc, graph_key=_stored_key(doc, graph_key))


def write(sentences: Iterable[Sentence], path: StrPath, *, graph_key: str | None = None) -> None:
    """Write one Doc for each sentence."""
    vocab, key = Vocab(), graph_key or DEFAULT_KEY
    write_docbin(
        (to_doc(vocab, [s], graph_key=key) for s in count_losses(sentences, ".spacy")), path
    )


def require_graphs(
    docs: Iterable[Doc], path: StrPath, graph_key: str | None, *, needs_one: bool = False
) -> Iterator[Doc]:
    """Pass on the Docs of a file, then fail if none had a graph, or warn if some had none."""
    name = input_name(path)
    n_docs = n_lacking = 0
    for doc in docs:
        keys = graph_keys(doc)
        if keys and _stored_key(doc, graph_key) not in (None, *keys):
            raise FormatError(f"a Doc has no graph {graph_key!r}, only: {', '.join(keys)}", name)
        if graph_key is None and needs_one and len(keys) > 1 and DEFAULT_KEY not in keys:
            raise FormatError(f"choose a graph with --graph-key: {', '.join(keys)}", name)
        if len(doc):
            n_docs += 1
            n_lacking += not keys
        yield doc
    if n_lacking and n_lacking == n_docs:
        cause = "no Doc has a semantic graph; save parsed Docs with DocBin(store_user_data=True)"
        raise FormatError(cause, name)
    if n_lacking:
        message = f"{name}: {n_lacking:,} of {n_docs:,} Docs have no graph, so they have no edges"
        warn(message)


def _stored_key(doc: Doc, graph_key: str | None) -> str | None:
    """A Doc's only graph, if it was never named, answers to any key."""
    return None if graph_keys(doc) == [DEFAULT_KEY] else graph_key
