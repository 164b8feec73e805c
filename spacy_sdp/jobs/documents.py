"""A job's inputs, as plain values that can be sent to a worker and tokenized there."""

from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from spacy_sdp.core import SdpError
from spacy_sdp.core.words import tokenize
from spacy_sdp.dialogues import Dialogue, dialogue_to_doc
from spacy_sdp.graphs import Sentence, to_doc

Content = str | Sentence | Dialogue | bytes  # the last from `Doc.to_bytes`
Entry = tuple[Content, str | None]  # with any id that its file gives it
MAX_TURNS = 100_000
_ORIGIN = "spacy_sdp.origin"


class Origin(NamedTuple):
    file: str | None
    number: int  # in the file, from 1
    id: str | None = None


class Document(NamedTuple):
    place: str  # such as "news.txt, document 7"
    content: Content
    origin: Origin | None = None


def get_origin(doc: Doc) -> Origin | None:
    return Origin(*doc.user_data[_ORIGIN]) if _ORIGIN in doc.user_data else None


def to_input(nlp: Language, document: Document) -> Doc:
    doc = make_doc(nlp, document.content)
    if document.origin:
        doc.user_data[_ORIGIN] = tuple(document.origin)
    return doc


def make_doc(nlp: Language, content: Content) -> Doc:
    """The Doc to parse. EDUs that come with a tree are part of the answer, so only others stay."""
    if isinstance(content, bytes):
        return Doc(nlp.vocab).from_bytes(content)
    if isinstance(content, Sentence):
        return to_doc(nlp.vocab, [content], graph_key=None)
    if isinstance(content, str):
        _check_length(nlp, content, "line or paragraph")
        return tokenize(nlp, content)
    if len(content.turns) > MAX_TURNS:
        raise SdpError(
            f"the dialogue has {len(content.turns):,} turns, and the limit is {MAX_TURNS:,}; "
            "break it up"
        )
    for turn in content.turns:
        _check_length(nlp, turn.text, "turn")
    return dialogue_to_doc(nlp, content, annotated=not (content.arcs or content.turn_roots))


def _check_length(nlp: Language, text: str, unit: str) -> None:
    if len(text) > nlp.max_length:
        raise SdpError(
            f"the text that starts {text[:30]!r} has {len(text):,} characters, and the limit for "
            f"one {unit} is {nlp.max_length:,}; break it up"
        )
