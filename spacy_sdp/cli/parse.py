"""`spacy-sdp parse`."""

from typing import Annotated

import spacy
import typer
from spacy.language import Language

from spacy_sdp import formats
from spacy_sdp.annotations import to_sentences
from spacy_sdp.cli import inputs, listing
from spacy_sdp.cli.progress import show_progress
from spacy_sdp.components.semantic_parser import SemanticParser
from spacy_sdp.errors import SdpError
from spacy_sdp.formats.streams import suffix
from spacy_sdp.pipelines import load

_LISTING = "list"


def parse(
    pipeline: Annotated[
        str,
        typer.Argument(metavar="PIPELINE", help="A bundled name (en_dm), a package or a path."),
    ],
    source: Annotated[
        str | None,
        typer.Argument(
            metavar="[INPUT]",
            help="Raw text or an annotated corpus: a file, a folder, or - for standard input.",
        ),
    ] = None,
    text: Annotated[str | None, typer.Option(help="Parse this text instead of INPUT.")] = None,
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="OUTPUT", help="The file to write.")
    ] = "-",
    from_format: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="FORMAT",
            help=f"{', '.join(inputs.FORMATS)}. Known by content and suffix if not given.",
        ),
    ] = None,
    to_format: Annotated[
        str | None,
        typer.Option(
            "--to",
            metavar="FORMAT",
            help=f"{', '.join([_LISTING, *formats.OUTPUT_FORMATS])}. Known by suffix if not given.",
        ),
    ] = None,
    graph_key: Annotated[
        str | None,
        typer.Option(metavar="KEY", help="The graph to write, if there are several parsers."),
    ] = None,
    threshold: Annotated[
        float | None, typer.Option(min=0, max=1, help="The probability that an edge must exceed.")
    ] = None,
    batch_size: Annotated[int | None, typer.Option(min=1, help="Documents at a time.")] = None,
    gpu_id: Annotated[int, typer.Option(help="The GPU to use, or -1 for the CPU.")] = -1,
) -> None:
    """Parse text into semantic graphs. An annotated corpus keeps its words and sentences."""
    if text is not None and source is not None:
        raise SdpError("give INPUT or --text, not both")
    to_format = _output_format(output, to_format)
    sources = [] if text is not None else inputs.find_sources(source, from_format, output)
    if gpu_id >= 0:
        _use_gpu(gpu_id)
    nlp = load(pipeline)
    parsers = _find_parsers(nlp, pipeline)
    for parser in parsers:
        parser.threshold = parser.threshold if threshold is None else threshold
    if to_format != "spacy":
        graph_key = _choose_key(parsers, graph_key)

    docs = [inputs.make_doc(nlp, text, "--text")] if text is not None else inputs.read(nlp, sources)
    parsed = nlp.pipe(docs, batch_size=batch_size)
    with show_progress(parsed, inputs.text_size(sources), prints_results=output == "-") as parsed:
        if to_format == _LISTING:
            sentences = (s for doc in parsed for s in to_sentences(doc, graph_key=graph_key))
            listing.write(sentences, output)
        else:
            formats.write_docs(parsed, output, to_format, graph_key=graph_key)


def _output_format(output: str, name: str | None) -> str:
    if name == _LISTING or (name is None and (output == "-" or suffix(output) == ".txt")):
        return _LISTING
    return formats.output_format(output, name)


def _use_gpu(gpu_id: int) -> None:
    try:
        spacy.require_gpu(gpu_id)
    except ValueError as error:
        raise SdpError(f"--gpu-id {gpu_id}: {error}") from error


def _find_parsers(nlp: Language, pipeline: str) -> list[SemanticParser]:
    parsers = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, SemanticParser)]
    if not parsers:
        raise SdpError(f"'{pipeline}' has no semantic_parser, only: {', '.join(nlp.pipe_names)}")
    return parsers


def _choose_key(parsers: list[SemanticParser], graph_key: str | None) -> str:
    keys = sorted({parser.graph_key for parser in parsers})
    if graph_key is None and len(keys) == 1:
        return keys[0]
    if graph_key is None or graph_key not in keys:
        raise SdpError(f"choose the graph to write with --graph-key: {', '.join(keys)}")
    return graph_key
