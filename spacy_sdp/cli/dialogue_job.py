"""What `spacy-sdp parse` reads and writes for a pipeline with dialogue components."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from spacy_sdp.annotations.dialogue import Dialogue, dialogue_to_doc, doc_to_dialogue
from spacy_sdp.cli import inputs, listing
from spacy_sdp.components.dialogue.dialogue_parser import DialogueParser
from spacy_sdp.components.dialogue.edu_segmenter import EduSegmenter
from spacy_sdp.formats import dialogues
from spacy_sdp.formats.dialogues import transcript
from spacy_sdp.formats.streams import input_name


class DialogueJob:
    input_formats = dialogues.INPUT_FORMATS
    text_formats = ("transcript", "csv")
    detect = staticmethod(dialogues.detect)

    def __init__(self, nlp: Language, output: str, format: str | None) -> None:
        self.nlp = nlp
        self.output = output
        self.format = listing.choose(output, format, dialogues.output_format)

    def read_text(self, text: str) -> Iterator[Doc]:
        return (self._to_doc(each, "--text") for each in transcript.parse(text.splitlines()))

    def read(self, path: str, format: str, *, raw: bool) -> Iterator[Doc]:
        for dialogue in _named(dialogues.read(path, format), path):
            yield self._to_doc(dialogue.as_text() if raw else dialogue, input_name(path))

    def write(self, docs: Iterable[Doc]) -> None:
        if self.format == listing.NAME:
            listing.write_dialogues(map(doc_to_dialogue, docs), self.output)
        else:
            dialogues.write_docs(docs, self.output, self.format)

    def _to_doc(self, dialogue: Dialogue, origin: str) -> Doc:
        for turn in dialogue.turns:
            inputs.check_length(self.nlp, turn.text, origin)
        return dialogue_to_doc(self.nlp, dialogue, annotated=False)


def reads_dialogues(nlp: Language) -> bool:
    return any(isinstance(pipe, DialogueParser | EduSegmenter) for _, pipe in nlp.pipeline)


def _named(found: Iterator[Dialogue], path: str) -> Iterator[Dialogue]:
    """Dialogues without an id are named after their file, and numbered if it has several."""
    first = list(islice(found, 2))
    for number, dialogue in enumerate(chain(first, found), start=1):
        if dialogue.id is None and path != "-":
            dialogue.id = Path(path).stem + (f"-{number}" if len(first) > 1 else "")
        yield dialogue
