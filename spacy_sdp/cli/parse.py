"""`spacy-sdp parse`."""

from typing import Annotated

import typer

from spacy_sdp import drawing, formats
from spacy_sdp.cli import graph_job, inputs, listing
from spacy_sdp.cli.dialogue_job import DialogueJob, parses_dialogues, reads_dialogues
from spacy_sdp.cli.options import GpuId, format_option, use_device
from spacy_sdp.cli.outputs import Extract, choose_report
from spacy_sdp.cli.progress import show_progress
from spacy_sdp.errors import SdpError
from spacy_sdp.formats import dialogues, records
from spacy_sdp.pipelines import load

_FROM = format_option("--from", *graph_job.INPUT_FORMATS, *dialogues.INPUT_FORMATS)
_TO = format_option(
    "--to",
    listing.NAME,
    *drawing.FORMATS,
    *formats.OUTPUT_FORMATS,
    *dialogues.OUTPUT_FORMATS,
    *records.FORMATS,
)


def parse(
    pipeline: Annotated[
        str,
        typer.Argument(
            metavar="PIPELINE", help="A bundled name (en_dm, zh_dialogue), a package or a path."
        ),
    ],
    source: Annotated[
        str | None,
        typer.Argument(
            metavar="[INPUT]",
            help="Text, chats or an annotated corpus: a file, a folder, or - for standard input.",
        ),
    ] = None,
    text: Annotated[str | None, typer.Option(help="Parse this text instead of INPUT.")] = None,
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="OUTPUT", help="The file to write.")
    ] = "-",
    from_format: Annotated[str | None, _FROM] = None,
    to_format: Annotated[str | None, _TO] = None,
    graph_key: Annotated[
        str | None,
        typer.Option(metavar="KEY", help="The graph to write, if there are several parsers."),
    ] = None,
    threshold: Annotated[
        float | None, typer.Option(min=0, max=1, help="The probability that an edge must exceed.")
    ] = None,
    batch_size: Annotated[int | None, typer.Option(min=1, help="Documents at a time.")] = None,
    gpu_id: GpuId = -1,
    raw: Annotated[
        bool, typer.Option("--raw", help="Tokenize an annotated corpus's text afresh.")
    ] = False,
    extract: Annotated[
        Extract | None, typer.Option(help="Write triples, or questions with their answers.")
    ] = None,
    label: Annotated[
        list[str] | None, typer.Option(help="A link that pairs follow, in place of qst-ans.")
    ] = None,
) -> None:
    """Parse text into semantic graphs, or chats into trees. An annotated corpus keeps its words."""
    if text is not None and source is not None:
        raise SdpError("give INPUT or --text, not both")
    if text is not None and text != text.encode(errors="replace").decode():
        raise SdpError("--text is not valid UTF-8")
    paths = [] if text is not None else inputs.find_paths(source, output)
    report = choose_report(output, to_format, extract, label)
    to_format = listing.NAME if report else to_format
    use_device(gpu_id)
    nlp = load(pipeline)
    parsers = graph_job.find_parsers(nlp)
    for parser in parsers:
        parser.threshold = parser.threshold if threshold is None else threshold
    job: graph_job.GraphJob | DialogueJob
    if extract and not (parsers if extract is Extract.triples else parses_dialogues(nlp)):
        needed = "semantic_parser" if extract is Extract.triples else "dialogue_parser"
        raise SdpError(f"--extract {extract} needs a pipeline with a {needed}")
    wants_graph = extract is Extract.triples or (graph_key is not None and not extract)
    if parsers and (wants_graph or not reads_dialogues(nlp)):
        job = graph_job.GraphJob(nlp, output, to_format, graph_key)
    elif not reads_dialogues(nlp):
        found = ", ".join(nlp.pipe_names)
        raise SdpError(f"'{pipeline}' has no semantic_parser or dialogue_parser, only: {found}")
    elif report and not parses_dialogues(nlp):
        raise SdpError("a drawing needs a pipeline with a semantic_parser or a dialogue_parser")
    elif not parsers and (graph_key, threshold) != (None, None):
        raise SdpError("--graph-key and --threshold need a pipeline with a semantic_parser")
    else:
        job = DialogueJob(nlp, output, to_format)

    sources = inputs.with_formats(paths, from_format, job.input_formats, job.detect)
    docs = (doc for source in sources for doc in job.read(*source, raw=raw))
    parsed = nlp.pipe(docs if text is None else job.read_text(text), batch_size=batch_size)
    n_bytes = inputs.text_size(sources, job.text_formats)
    with show_progress(parsed, n_bytes, prints_results=output == "-") as parsed:
        if report:
            report.write(parsed, job.graph_key)
        else:
            job.write(parsed)
