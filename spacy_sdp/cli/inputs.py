"""The inputs of the commands that run a pipeline: files, folders and standard input."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from spacy_sdp.cli.dialogue_job import DialogueJob
from spacy_sdp.cli.graph_job import GraphJob
from spacy_sdp.core import SdpError
from spacy_sdp.files import StrPath, columns, corpus_files, input_name, suffix
from spacy_sdp.files.streams import with_encoding
from spacy_sdp.jobs.documents import Document, Origin

Reader = GraphJob | DialogueJob

_TEXT_SUFFIXES = ("", ".txt", ".csv", ".tsv")


def find_paths(source: str | None, output: str, encoding: str | None = None) -> list[StrPath]:
    """The files that an argument stands for, checked before a pipeline is loaded."""
    if source is None and sys.stdin.isatty():
        raise SdpError("nothing to parse: give a file or a folder, use --text, or pipe text in")
    if source in (None, "-"):
        paths = ["-"]
    else:
        Path(source).stat()
        paths = list(map(str, corpus_files(source)))
    if output != "-" and Path(output).is_file() and any(_is_same(p, output) for p in paths):
        raise SdpError(f"the output {output} is also an input, which would be lost; choose another")
    return [with_encoding(path, encoding) for path in paths]


def _is_same(path: str, output: str) -> bool:
    with suppress(OSError):
        own = os.fstat(sys.stdin.fileno()) if path == "-" else Path(path).stat()
        return os.path.samestat(own, Path(output).stat())
    return False


def read_documents(
    reader: Reader,
    paths: Sequence[StrPath],
    format: str | None,
    failures: list[str],
    *,
    raw: bool,
    with_origins: bool = False,
) -> Iterator[Document]:
    """The documents of all files.

    A bad line of text or a bad JSON chat joins the failures, as does a bad file among several.
    """
    if format not in (None, *(choices := reader.input_formats)):
        raise SdpError(f"can't read the format {format!r}; choose from {', '.join(choices)}")
    is_table = format or len(paths) > 1 or suffix(paths[0]).removeprefix(".") in choices
    if choices is columns.FORMATS and not is_table:
        raise SdpError(
            f"--text-column needs a file that ends in one of {', '.join(choices)}, or --from to "
            "name its format"
        )

    def skip(error: SdpError) -> None:
        failures.append(str(error))

    for path in reader.gather(paths):
        name, number = input_name(path), 0
        try:
            entries = reader.read(path, format, raw=raw, skip=skip)
            for number, (content, id) in enumerate(entries, start=1):
                origin = Origin(name, number, id) if with_origins or id else None
                yield Document(f"{name}, document {number}", content, origin)
        except (SdpError, OSError) as error:
            if len(paths) == 1:
                raise
            failures.append(f"{error} (only {number:,} of this file's documents were read)")


def text_size(paths: Sequence[StrPath]) -> int | None:
    """The bytes of text to parse, where the files' names and sizes tell."""
    plain = [path for path in map(Path, paths) if path.is_file() and path.suffix in _TEXT_SUFFIXES]
    return sum(path.stat().st_size for path in plain) if len(plain) == len(paths) else None
