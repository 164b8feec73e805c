"""Files of dialogues: treebanks, and chats as people keep them. Each format is a module."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from types import ModuleType

from spacy.tokens import Doc

from spacy_sdp.core import FormatError
from spacy_sdp.dialogues.conversion import doc_to_dialogue
from spacy_sdp.dialogues.formats import cddt, chats, codt, conllu, docbin, irc, moddp, rsd, stac
from spacy_sdp.dialogues.formats.chats import exports
from spacy_sdp.dialogues.formats.chats.fields import Columns
from spacy_sdp.dialogues.formats.detection import detect, is_dialogue_file
from spacy_sdp.dialogues.records import Dialogue
from spacy_sdp.files import Skip, archives, corpus_files, refuse
from spacy_sdp.files.docbin import write_docbin
from spacy_sdp.files.streams import (
    StrPath,
    choose_output,
    input_name,
    suffix,
    with_encoding,
)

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
    "stac": stac,
    "irc": irc,
    "moddp": moddp,
}
_SUFFIXES = {".json": "cddt", ".conllu": "conllu", ".spacy": "spacy"}
INPUT_FORMATS = (*_MODULES, *chats.FORMATS)
OUTPUT_FORMATS = tuple(_SUFFIXES.values())


def read(
    path: StrPath,
    format: str | None = None,
    *,
    encoding: str | None = None,
    speaker_column: str | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
    time_column: str | None = None,
) -> Iterator[Dialogue]:
    """The dialogues of a file, a folder or a zip archive, or of standard input for `-`.

    The columns are those of a table, or the fields of JSON. `id_column` tells chats apart.
    """
    columns = Columns(speaker_column, text_column, id_column, time_column)
    files = [
        with_encoding(f, encoding) for f in (corpus_files(path) if Path(path).is_dir() else [path])
    ]
    parts = [part for each in gather(files) for part in find_parts(each, format, columns)]
    return (
        d for part, own in parts for d in read_part(part, own or detect(part, columns), columns)
    )


def gather(files: Sequence[StrPath]) -> list[StrPath]:
    """The inputs among some files, without those that only go with another."""
    trees = (str(file).removesuffix(".gz") for file in files if suffix(file) == ".rsd")
    syntax = {Path(tree).with_suffix(".conllu") for tree in trees}
    others = [file for file in files if Path(str(file).removesuffix(".gz")) not in syntax]
    return exports.gather(irc.without_companions(others))


def find_parts(
    path: StrPath, format: str | None, columns: Columns
) -> list[tuple[StrPath, str | None]]:
    """An input or, if it is an archive, each input inside it; with its format, if known yet."""
    if format not in (None, "zip", *INPUT_FORMATS):
        choices = ", ".join(INPUT_FORMATS)
        raise FormatError(f"can't read dialogues in the format {format!r}; choose from {choices}")
    own = "zip" if suffix(path) == ".zip" else format or detect(path, columns)
    if own != "zip":
        return [(path, own)]
    inside = gather(archives.members(path, leave_out=exports.MEDIA))
    return [(each, None if format == "zip" else format) for each in inside]


def read_part(
    path: StrPath, format: str, columns: Columns, skip: Skip = refuse
) -> Iterator[Dialogue]:
    if format in _MODULES:
        return _MODULES[format].read(path)
    return chats.read(path, format, columns, skip)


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
