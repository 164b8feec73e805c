"""What `spacy-sdp parse` reads and writes for a pipeline with dialogue components."""

import warnings
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_sdp import formats
from spacy_sdp.annotations.dialogue import Dialogue, doc_to_dialogue
from spacy_sdp.annotations.dialogue.edus import write_edus
from spacy_sdp.annotations.dialogue.signals import write_signals
from spacy_sdp.annotations.dialogue.tree import has_tree, without_tree
from spacy_sdp.cli import listing
from spacy_sdp.components.dialogue.dialogue_parser import DialogueParser
from spacy_sdp.components.dialogue.edu_segmenter import EduSegmenter
from spacy_sdp.errors import SdpWarning
from spacy_sdp.formats import dialogues
from spacy_sdp.formats.dialogues import messages, transcript
from spacy_sdp.formats.lines import Skip, refuse
from spacy_sdp.formats.streams import input_name
from spacy_sdp.jobs.documents import Content


class DialogueJob:
    input_formats = dialogues.INPUT_FORMATS
    detect = staticmethod(dialogues.detect)
    graph_key = None

    def __init__(self, output: str, format: str | None) -> None:
        self.output = output
        self.format = listing.choose(output, format, dialogues.output_format)
        self._names: set[str] = set()

    def read_text(self, text: str) -> Iterable[Content]:
        return transcript.parse(text.splitlines(), "--text")

    def read(self, path: str, format: str, *, raw: bool, skip: Skip = refuse) -> Iterable[Content]:
        if format == "spacy" and not raw:
            return (_unparsed(doc).to_bytes() for doc in formats.read_docs(path, Vocab(), format))
        found = messages.read(path, skip) if format == "messages" else dialogues.read(path, format)
        return (each.as_text() if raw else each for each in self._named(found, path))

    def write(self, docs: Iterable[Doc]) -> None:
        if self.format == listing.NAME:
            listing.write_dialogues(map(doc_to_dialogue, docs), self.output)
        else:
            dialogues.write_docs(docs, self.output, self.format)

    def _named(self, found: Iterator[Dialogue], path: str) -> Iterator[Dialogue]:
        """Dialogues without an id are named after their file, and numbered if it has several."""
        if not (first := list(islice(found, 2))):
            warnings.warn(f"{input_name(path)}: found no dialogues", SdpWarning, stacklevel=2)
        name = path if Path(path).stem in self._names else Path(path).stem
        self._names.add(name)
        for number, dialogue in enumerate(chain(first, found), start=1):
            if dialogue.id is None and path != "-":
                dialogue.id = name + (f"-{number}" if len(first) > 1 else "")
            yield dialogue


def reads_dialogues(nlp: Language) -> bool:
    return any(isinstance(pipe, DialogueParser | EduSegmenter) for _, pipe in nlp.pipeline)


def parses_dialogues(nlp: Language) -> bool:
    return any(isinstance(pipe, DialogueParser) for _, pipe in nlp.pipeline)


def _unparsed(doc: Doc) -> Doc:
    if has_tree(doc):
        write_edus(doc, [], [])
        write_signals(doc, [], [])
    return without_tree(doc)
