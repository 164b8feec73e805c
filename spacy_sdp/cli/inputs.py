"""The inputs of the commands that run a pipeline: files, folders and standard input."""

import sys
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language

from spacy_sdp import formats
from spacy_sdp.errors import FormatError, SdpError


class Source(NamedTuple):
    path: str
    format: str


def find_paths(source: str | None, output: str) -> list[str]:
    """The files that an argument stands for, checked before a pipeline is loaded."""
    if source is None and sys.stdin.isatty():
        raise SdpError("nothing to parse: give a file or a folder, use --text, or pipe text in")
    if source in (None, "-"):
        return ["-"]
    Path(source).stat()
    target = Path(output).resolve()
    paths = formats.corpus_files(source)
    if any(path.resolve() == target for path in paths):
        raise SdpError(f"the output {output} is also an input, which would be lost; choose another")
    return list(map(str, paths))


def with_formats(
    paths: Sequence[str], format: str | None, choices: Collection[str], detect: Callable[[str], str]
) -> list[Source]:
    if format not in (None, *choices):
        raise SdpError(f"can't read the format {format!r}; choose from {', '.join(choices)}")
    return [Source(path, format or detect(path)) for path in paths]


def check_length(nlp: Language, text: str, origin: str) -> str:
    if len(text) > nlp.max_length:
        cause = (
            f"the text that starts {text[:30]!r} has {len(text):,} characters, and the limit for "
            f"one line or paragraph is {nlp.max_length:,}; break it up"
        )
        raise FormatError(cause, origin)
    return text


def text_size(sources: Sequence[Source], text_formats: Collection[str]) -> int | None:
    """The bytes of text to parse, where the files' sizes tell."""
    paths = [Path(path) for path, format in sources if format in text_formats]
    plain = [path for path in paths if path.is_file() and path.suffix != ".gz"]
    return sum(path.stat().st_size for path in plain) if len(plain) == len(sources) else None
