"""What `spacy-sdp parse` reads: raw text and annotated corpora, in files and folders."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from spacy_sdp import formats
from spacy_sdp.annotations import without_graphs
from spacy_sdp.errors import FormatError, SdpError
from spacy_sdp.formats.streams import input_name
from spacy_sdp.formats.text import Layout

_LAYOUTS: dict[str, Layout] = {"text": "auto", "lines": "lines", "paragraphs": "paragraphs"}
FORMATS = (*_LAYOUTS, *formats.INPUT_FORMATS)


class Source(NamedTuple):
    path: str
    format: str


def find_sources(source: str | None, format: str | None, output: str) -> list[Source]:
    """The inputs that an argument stands for, checked before the pipeline is loaded."""
    if format not in (None, *FORMATS):
        raise SdpError(f"can't read the format {format!r}; choose from {', '.join(FORMATS)}")
    if source is None and sys.stdin.isatty():
        raise SdpError("nothing to parse: give a file or a folder, use --text, or pipe text in")
    if source in (None, "-"):
        return [Source("-", format or formats.detect("-"))]
    target = Path(output).resolve()
    paths = formats.corpus_files(source)
    if any(path.resolve() == target for path in paths):
        raise SdpError(f"the output {output} is also an input, which would be lost; choose another")
    return [Source(str(path), format or formats.detect(path)) for path in paths]


def read(nlp: Language, sources: Sequence[Source]) -> Iterator[Doc]:
    for path, format in sources:
        if format in _LAYOUTS:
            texts = formats.text.read(path, _LAYOUTS[format])
            yield from (make_doc(nlp, text, input_name(path)) for text in texts)
        else:
            yield from map(without_graphs, formats.read_docs(path, nlp.vocab, format))


def make_doc(nlp: Language, text: str, origin: str) -> Doc:
    if len(text) > nlp.max_length:
        cause = (
            f"the text that starts {text[:30]!r} has {len(text):,} characters, and the limit for "
            f"one line or paragraph is {nlp.max_length:,}; break it up"
        )
        raise FormatError(cause, origin)
    return nlp.make_doc(text)


def text_size(sources: Sequence[Source]) -> int | None:
    """The bytes of text to parse, where the files' sizes tell."""
    paths = [Path(path) for path, format in sources if format in _LAYOUTS]
    plain = [path for path in paths if path.is_file() and path.suffix != ".gz"]
    return sum(path.stat().st_size for path in plain) if len(plain) == len(sources) else None
