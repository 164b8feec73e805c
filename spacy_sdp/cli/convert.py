"""`spacy-sdp convert`."""

from typing import Annotated

from spacy_sdp.cli.options import Encoding, argument, format_option, option
from spacy_sdp.dialogues import formats as dialogue_formats
from spacy_sdp.files.streams import with_encoding
from spacy_sdp.graphs import formats as graph_formats

_FROM = format_option("--from", *graph_formats.INPUT_FORMATS, *dialogue_formats.INPUT_FORMATS)
_TO = format_option("--to", *graph_formats.OUTPUT_FORMATS, *dialogue_formats.OUTPUT_FORMATS)


def convert(
    inputs: Annotated[
        list[str],
        argument("INPUT", "Files or Redwoods profiles, joined in order; - is standard input."),
    ],
    output: Annotated[str, argument("OUTPUT", "The file to write; - is standard output.")],
    from_format: Annotated[str | None, _FROM] = None,
    to_format: Annotated[str | None, _TO] = None,
    graph_key: Annotated[
        str | None,
        option(
            "KEY", "The graph's name, such as dm: its key in .spacy files, its framework in MRP."
        ),
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Convert semantic graphs or dialogues from one file format to another."""
    paths = [with_encoding(path, encoding) for path in inputs]
    if from_format in (None, "conllu", "spacy"):
        has_dialogues = to_format == "cddt" or dialogue_formats.is_dialogue_file(paths[0])
    else:
        has_dialogues = from_format in dialogue_formats.INPUT_FORMATS
    if has_dialogues:
        dialogue_formats.convert(paths, output, from_format, to_format)
    else:
        graph_formats.convert(paths, output, from_format, to_format, graph_key=graph_key)
