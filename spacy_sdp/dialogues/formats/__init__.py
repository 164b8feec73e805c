"""Files of dialogues: treebanks, and chats as people keep them. Each format is a module."""

from collections.abc import Iterable, Iterator, Sequence
from types import ModuleType

from spacy.tokens import Doc

from spacy_sdp.core import FormatError
from spacy_sdp.dialogues.conversion import doc_to_dialogue
from spacy_sdp.dialogues.formats import (
    cddt,
    codt,
    conllu,
    docbin,
    messages,
    rsd,
    spreadsheet,
    transcript,
)
from spacy_sdp.dialogues.formats.detection import detect, is_dialogue_file
from spacy_sdp.dialogues.records import Dialogue
from spacy_sdp.files.docbin import write_docbin
from spacy_sdp.files.streams import StrPath, choose_output, input_name

__all__ = [
    "INPUT_FORMATS", "OUTPUT_FORMATS", "convert", "detect", "is_dialogue_file", "output_format",
    "read", "write", "write_docs",
]  # fmt: skip

_MODULES: dict[str, ModuleType] = {
    "cddt": cddt,
    "conllu": conllu,
    "spacy": docbin,
    "codt": codt,
    "rsd": rsd,
    "transcript": transcript,
    "csv": spreadsheet,
    "messages": messages,
}
_SUFFIXES = {".json": "cddt", ".conllu": "conllu", ".spacy": "spacy"}
INPUT_FORMATS = tuple(_MODULES)
OUTPUT_FORMATS = tuple(_SUFFIXES.values())


def read(path: StrPath, format: str | None = None) -> Iterator[Dialogue]:
    """The dialogues of a file, or of standard input for `-`."""
    format = format or detect(path)
    if format not in INPUT_FORMATS:
        choices = ", ".join(INPUT_FORMATS)
        raise FormatError(f"can't read dialogues in the format {format!r}; choose from {choices}")
    return _MODULES[format].read(path)


def write(dialogues: Iterable[Dialogue], path: StrPath, format: str | None = None) -> None:
    """Write dialogues to a file, which a failure leaves as it was, or to standard output."""
    _MODULES[output_format(path, format)].write(_require_words(dialogues), path)


def write_docs(docs: Iterable[Doc], path: StrPath, format: str | None = None) -> None:
    """Write the dialogue of each Doc. A `.spacy` file keeps whole Docs."""
    if output_format(path, format) == "spacy":
        write_docbin(docs, path)
    else:
        write(map(doc_to_dialogue, docs), path, format)


def convert(
    inputs: Sequence[StrPath],
    output: StrPath,
    from_format: str | None = None,
    to_format: str | None = None,
) -> None:
    """Join the dialogues of the inputs, in order, in one output."""
    write((each for path in inputs for each in _read_some(path, from_format)), output, to_format)


def output_format(path: StrPath, format: str | None = None) -> str:
    """The format to write: the one that is named, else the suffix's, or CoNLL-U for `-`."""
    return choose_output(path, format, _SUFFIXES, OUTPUT_FORMATS)


def _read_some(path: StrPath, format: str | None) -> Iterator[Dialogue]:
    dialogues = read(path, format)
    if (first := next(dialogues, None)) is None:
        raise FormatError("found no dialogues", input_name(path))
    yield first
    yield from dialogues


def _require_words(dialogues: Iterable[Dialogue]) -> Iterator[Dialogue]:
    for dialogue in dialogues:
        if any(turn.words is None for turn in dialogue.turns):
            raise FormatError("raw chats have no words to write; parse them first")
        yield dialogue
