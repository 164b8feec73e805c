"""spaCy's `.spacy` files: a `DocBin` with a dialogue in each Doc."""

from collections.abc import Iterable, Iterator
from itertools import islice

from spacy.lang.xx import MultiLanguage
from spacy.vocab import Vocab

from spacy_sdp.core.storage import GRAPH_LAYER, read_layers
from spacy_sdp.dialogues.conversion import dialogue_to_doc, doc_to_dialogue
from spacy_sdp.dialogues.records import Dialogue
from spacy_sdp.dialogues.turns import has_turns
from spacy_sdp.dialogues.view import has_tree
from spacy_sdp.files import StrPath
from spacy_sdp.files.docbin import read_docbin, write_docbin

_LOOK_AHEAD = 20  # Docs


def read(path: StrPath) -> Iterator[Dialogue]:
    return map(doc_to_dialogue, read_docbin(path, Vocab()))


def write(dialogues: Iterable[Dialogue], path: StrPath) -> None:
    nlp = MultiLanguage()
    write_docbin((dialogue_to_doc(nlp, dialogue) for dialogue in dialogues), path)


def has_dialogues(path: StrPath) -> bool:
    """Whether the first Docs have turns or a tree, and no semantic graph."""
    docs = list(islice(read_docbin(path, Vocab(), peek=True), _LOOK_AHEAD))
    has_graphs = any(name.startswith(GRAPH_LAYER) for doc in docs for name in read_layers(doc))
    return any(has_turns(doc) or has_tree(doc) for doc in docs) and not has_graphs
