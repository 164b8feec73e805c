"""`spacy-sdp convert`."""

from typing import Annotated

import typer

from spacy_sdp import formats


def convert(
    inputs: Annotated[
        list[str],
        typer.Argument(
            metavar="INPUT",
            help="Files or Redwoods profiles, joined in order; - is standard input.",
        ),
    ],
    output: Annotated[
        str, typer.Argument(metavar="OUTPUT", help="The file to write; - is standard output.")
    ],
    from_format: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="FORMAT",
            help=f"{', '.join(formats.INPUT_FORMATS)}. Known by content and suffix if not given.",
        ),
    ] = None,
    to_format: Annotated[
        str | None,
        typer.Option(
            "--to",
            metavar="FORMAT",
            help=f"{', '.join(formats.OUTPUT_FORMATS)}. Known by suffix if not given.",
        ),
    ] = None,
    graph_key: Annotated[
        str | None,
        typer.Option(
            metavar="KEY",
            help="The graph's name, such as dm: its key in .spacy files, its framework in MRP.",
        ),
    ] = None,
) -> None:
    """Convert semantic graphs from one file format to another."""
    formats.convert(inputs, output, from_format, to_format, graph_key=graph_key)
