"""The inputs of the commands that run a pipeline: files, folders and standard input."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from spacy_sdp.cli.dialogue_job import DialogueJob
from spacy_sdp.cli.graph_job import GraphJob
from spacy_sdp.core import SdpError
from spacy_sdp.files import columns as tables
from spacy_sdp.files import corpus_files, input_name, suffix
from spacy_sdp.jobs.documents import Content, Document, Origin

Reader = GraphJob | DialogueJob
Columns = tuple[str, str | None]  # the names of the text's and of the id's

_TEXT_SUFFIXES = ("", ".txt", ".csv", ".tsv")


def find_paths(source: str | None, output: str) -> list[str]:
    """The files that an argument stands for, checked before a pipeline is loaded."""
    if source is None and sys.stdin.isatty():
        raise SdpError("nothing to parse: give a file or a folder, use --text, or pipe text in")
    if source in (None, "-"):
        return ["-"]
    Path(source).stat()
    target = Path(output).resolve()
    paths = corpus_files(source)
    if any(path.resolve() == target for path in paths):
        raise SdpError(f"the output {output} is also an input, which would be lost; choose another")
    return list(map(str, paths))


def read_documents(
    reader: Reader,
    paths: Sequence[str],
    format: str | None,
    failures: list[str],
    *,
    raw: bool,
    columns: Columns | None = None,
    with_origins: bool = False,
) -> Iterator[Document]:
    """The documents of all files.

    A bad line of text or a bad JSON chat joins the failures, as does a bad file among several.
    """
    choices = tables.FORMATS if columns else reader.input_formats
    if format not in (None, *choices):
        raise SdpError(f"can't read the format {format!r}; choose from {', '.join(choices)}")

    def skip(error: SdpError) -> None:
        failures.append(str(error))

    def read(path: str) -> Iterable[tuple[Content, str | None]]:
        kind = format or suffix(path).removeprefix(".")
        if columns and kind in tables.FORMATS:
            return tables.read(path, kind, *columns, skip=skip)
        if columns and len(paths) == 1:
            raise SdpError(
                f"--text-column needs a file that ends in one of {', '.join(tables.FORMATS)}, or "
                "--from to name its format"
            )
        contents = reader.read(path, format or reader.detect(path), raw=raw, skip=skip)
        return ((content, None) for content in contents)

    for path in paths:
        name, number = input_name(path), 0
        try:
            for number, (content, id) in enumerate(read(path), start=1):
                origin = Origin(name, number, id) if with_origins or id else None
                yield Document(f"{name}, document {number}", content, origin)
        except (SdpError, OSError) as error:
            if len(paths) == 1:
                raise
            failures.append(f"{error} (only {number:,} of this file's documents were read)")


def text_size(paths: Sequence[str]) -> int | None:
    """The bytes of text to parse, where the files' names and sizes tell."""
    plain = [path for path in map(Path, paths) if path.is_file() and path.suffix in _TEXT_SUFFIXES]
    return sum(path.stat().st_size for path in plain) if len(plain) == len(paths) else None
