"""spaCy's `.spacy` files: a `DocBin` with a dialogue in each Doc."""

from collections.abc import Iterable, Iterator
from itertools import islice

from spacy.lang.xx import MultiLanguage
from spacy.vocab import Vocab

from spacy_sdp.annotations import graph_keys
from spacy_sdp.annotations.dialogue import Dialogue, dialogue_to_doc, doc_to_dialogue
from spacy_sdp.annotations.dialogue.tree import has_tree
from spacy_sdp.annotations.dialogue.turns import has_turns
from spacy_sdp.formats import docbin
from spacy_sdp.formats.streams import StrPath

_LOOK_AHEAD = 20  # Docs


def read(path: StrPath) -> Iterator[Dialogue]:
    return map(doc_to_dialogue, docbin.read_docs(path, Vocab()))


def write(dialogues: Iterable[Dialogue], path: StrPath) -> None:
    nlp = MultiLanguage()
    docbin.write_docs((dialogue_to_doc(nlp, dialogue) for dialogue in dialogues), path)


def has_dialogues(path: StrPath) -> bool:
    """Whether the first Docs have turns or a tree, and no semantic graph."""
    docs = list(islice(docbin.read_docs(path, Vocab(), peek=True), _LOOK_AHEAD))
    return any(has_turns(doc) or has_tree(doc) for doc in docs) and not any(map(graph_keys, docs))
