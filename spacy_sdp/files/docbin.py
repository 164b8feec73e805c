"""spaCy's `.spacy` files, with the Docs' user data.

A DocBin makes a msgpack coder for each Doc's user data, and each one searches all installed entry
points, in a third of the time that en_dm takes to parse a sentence. Here, one coder serves all.
"""

from collections.abc import Iterable, Iterator

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab
from srsly.msgpack import Packer, Unpacker

from spacy_sdp.core import FormatError
from spacy_sdp.files.streams import StrPath, atomic_binary_output, input_name, open_input


def read_docbin(path: StrPath, vocab: Vocab, *, peek: bool = False) -> Iterator[Doc]:
    """Stream the Docs as they were saved."""
    with open_input(path, peek=peek) as stream:
        data = stream.read()
    try:
        docbin = DocBin().from_bytes(data)
    except (ValueError, KeyError, TypeError) as error:
        cause = "not a .spacy file saved by DocBin, or a damaged one"
        raise FormatError(cause, input_name(path)) from error
    yield from unpack_docs(docbin, vocab)


def write_docbin(docs: Iterable[Doc], path: StrPath) -> None:
    """Write whole Docs, with all their graphs and other user data."""
    with atomic_binary_output(path) as output:
        output.write(pack_docs(docs).to_bytes())


def pack_docs(docs: Iterable[Doc]) -> DocBin:
    """As `DocBin(store_user_data=True, docs=docs)`."""
    docbin, packer = DocBin(), Packer(use_bin_type=True)
    for doc in docs:
        docbin.add(doc)
        docbin.user_data.append(packer.pack(doc.user_data))
    docbin.store_user_data = True
    return docbin


def unpack_docs(docbin: DocBin, vocab: Vocab) -> Iterator[Doc]:
    """As `docbin.get_docs(vocab)`, but it takes the user data out of the DocBin."""
    user_data, docbin.user_data = iter(docbin.user_data), []
    unpacker = Unpacker(raw=False, use_list=False, max_buffer_size=0)  # 0 lifts the limit
    for doc in docbin.get_docs(vocab):
        if packed := next(user_data, None):
            unpacker.feed(packed)
            doc.user_data.update(unpacker.unpack())
        yield doc
