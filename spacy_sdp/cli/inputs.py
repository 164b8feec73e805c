"""The inputs of the commands that run a pipeline: files, folders and standard input."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from spacy_sdp.cli.dialogue_job import DialogueJob
from spacy_sdp.cli.graph_job import GraphJob
from spacy_sdp.core import SdpError
from spacy_sdp.files import corpus_files, input_name
from spacy_sdp.jobs.documents import Document

Reader = GraphJob | DialogueJob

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
    reader: Reader, paths: Sequence[str], format: str | None, failures: list[str], *, raw: bool
) -> Iterator[Document]:
    """The documents of all files.

    A bad line of text or a bad JSON chat joins the failures, as does a bad file among several.
    """
    if format not in (None, *reader.input_formats):
        choices = ", ".join(reader.input_formats)
        raise SdpError(f"can't read the format {format!r}; choose from {choices}")

    def skip(error: SdpError) -> None:
        failures.append(str(error))

    for path in paths:
        name, number = input_name(path), 0
        try:
            contents = reader.read(path, format or reader.detect(path), raw=raw, skip=skip)
            for number, content in enumerate(contents, start=1):
                yield Document(f"{name}, document {number}", content)
        except (SdpError, OSError) as error:
            if len(paths) == 1:
                raise
            failures.append(f"{error} (only {number:,} of this file's documents were read)")


def text_size(paths: Sequence[str]) -> int | None:
    """The bytes of text to parse, where the files' names and sizes tell."""
    plain = [path for path in map(Path, paths) if path.is_file() and path.suffix in _TEXT_SUFFIXES]
    return sum(path.stat().st_size for path in plain) if len(plain) == len(paths) else None
