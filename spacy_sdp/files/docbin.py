"""spaCy's `.spacy` files, with the Docs' user data."""

from collections.abc import Iterable, Iterator

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_sdp.core import FormatError
from spacy_sdp.files.streams import StrPath, atomic_binary_output, input_name, open_input


def read_docbin(path: StrPath, vocab: Vocab, *, peek: bool = False) -> Iterator[Doc]:
    """Stream the Docs as they were saved."""
    with open_input(path, peek=peek) as stream:
        data = stream.read()
    try:
        docs = DocBin(store_user_data=True).from_bytes(data)
    except (ValueError, KeyError, TypeError) as error:
        cause = "not a .spacy file saved by DocBin, or a damaged one"
        raise FormatError(cause, input_name(path)) from error
    yield from docs.get_docs(vocab)


def write_docbin(docs: Iterable[Doc], path: StrPath) -> None:
    """Write whole Docs, with all their graphs and other user data."""
    with atomic_binary_output(path) as output:
        output.write(DocBin(store_user_data=True, docs=docs).to_bytes())
