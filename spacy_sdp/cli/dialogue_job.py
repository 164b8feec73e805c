"""What `spacy-sdp parse` reads and writes for a pipeline with dialogue components."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_sdp.cli import listing
from spacy_sdp.cli.tally import Tally
from spacy_sdp.core import FormatError, warn
from spacy_sdp.dialogues import Dialogue, doc_to_dialogue
from spacy_sdp.dialogues import formats as dialogue_formats
from spacy_sdp.dialogues.edus import write_edus
from spacy_sdp.dialogues.formats.chats import transcript
from spacy_sdp.dialogues.formats.chats.fields import Columns
from spacy_sdp.dialogues.links import write_links
from spacy_sdp.dialogues.parser.component import DialogueParser, find_dialogue_parsers
from spacy_sdp.dialogues.segmenter.component import EduSegmenter
from spacy_sdp.dialogues.signals import write_signals
from spacy_sdp.dialogues.turns import place_turns
from spacy_sdp.dialogues.view import has_tree, without_tree
from spacy_sdp.files import Skip, StrPath, input_name, refuse
from spacy_sdp.graphs import formats as graph_formats
from spacy_sdp.jobs.documents import Content, Entry


class DialogueJob:
    input_formats = dialogue_formats.INPUT_FORMATS
    gather = staticmethod(dialogue_formats.gather)
    graph_key = None

    def __init__(self, output: str, format: str | None, columns: Columns | None = None) -> None:
        self.output = output
        self.format = listing.choose(output, format, dialogue_formats.output_format)
        self.columns = columns or Columns()
        self.tally = Tally()
        self._names: set[str] = set()

    def read_text(self, text: str) -> Iterable[Content]:
        return transcript.parse(text.splitlines(), "--text")

    def read(
        self, path: StrPath, format: str | None, *, raw: bool, skip: Skip = refuse
    ) -> Iterator[Entry]:
        parts = dialogue_formats.find_parts(path, format, self.columns)
        if not parts:
            warn(f"{input_name(path)}: found no dialogues")
        for part, own in parts:
            try:
                kind = own or dialogue_formats.detect(part, self.columns)
                yield from ((each, None) for each in self._read_part(part, kind, raw, skip))
            except FormatError as error:
                (skip if len(parts) > 1 else refuse)(error)

    def _read_part(self, path: StrPath, format: str, raw: bool, skip: Skip) -> Iterator[Content]:
        if format == "spacy" and not raw:
            for doc in graph_formats.read_docs(path, Vocab(), format):
                self.tally.count(format, [turn.speaker for turn in place_turns(doc)])
                yield _unparsed(doc).to_bytes()
            return
        found = dialogue_formats.read_part(path, format, self.columns, skip)
        for dialogue in self._named(found, path):
            self.tally.count(format, [turn.speaker for turn in dialogue.turns])
            yield dialogue.as_text() if raw else without_links(dialogue)

    def write(self, docs: Iterable[Doc]) -> None:
        if self.format == listing.NAME:
            listing.write_dialogues(map(doc_to_dialogue, docs), self.output)
        else:
            dialogue_formats.write_docs(docs, self.output, self.format)

    def _named(self, found: Iterator[Dialogue], path: StrPath) -> Iterator[Dialogue]:
        """Dialogues without an id are named after their file, and numbered if it has several."""
        if not (first := list(islice(found, 2))):
            warn(f"{input_name(path)}: found no dialogues")
        stem = Path(input_name(path)).stem
        name = input_name(path) if stem in self._names else stem
        self._names.add(name)
        for number, dialogue in enumerate(chain(first, found), start=1):
            if dialogue.id is None and path != "-":
                dialogue.id = name + (f"-{number}" if len(first) > 1 else "")
            yield dialogue


def reads_dialogues(nlp: Language) -> bool:
    return any(isinstance(pipe, DialogueParser | EduSegmenter) for _, pipe in nlp.pipeline)


def parses_dialogues(nlp: Language) -> bool:
    return bool(find_dialogue_parsers(nlp))


def without_links(dialogue: Dialogue) -> Dialogue:
    """A corpus's links are the answer, so they go neither into a parser nor into its output."""
    return replace(dialogue, links=[])


def _unparsed(doc: Doc) -> Doc:
    write_links(doc, [])
    if has_tree(doc):
        write_edus(doc, [], [])
        write_signals(doc, [], [])
    return without_tree(doc)
