"""`spacy-sdp parse`."""

import warnings
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Annotated, Any

import typer
from spacy.language import Language

from spacy_sdp.cli import graph_job, inputs, listing
from spacy_sdp.cli.dialogue_job import DialogueJob, parses_dialogues, reads_dialogues
from spacy_sdp.cli.messages import say
from spacy_sdp.cli.options import GPU_HELP, Encoding, argument, format_option, option
from spacy_sdp.cli.outputs import FROM_GRAPHS, Extract, Report, choose_report
from spacy_sdp.cli.progress import show_progress
from spacy_sdp.core import SdpError
from spacy_sdp.dialogues import formats as dialogue_formats
from spacy_sdp.dialogues.formats.chats.fields import Columns
from spacy_sdp.drawing import media
from spacy_sdp.files import records
from spacy_sdp.graphs import formats as graph_formats
from spacy_sdp.jobs import store, workers
from spacy_sdp.jobs.documents import Document
from spacy_sdp.jobs.running import Job, read_docs
from spacy_sdp.jobs.shards import Parsed, Pipeline
from spacy_sdp.pipelines import portable, version

_FROM = format_option("--from", *graph_job.INPUT_FORMATS, *dialogue_formats.INPUT_FORMATS)
_TO = format_option(
    "--to",
    listing.NAME,
    *media.FORMATS,
    *graph_formats.OUTPUT_FORMATS,
    *dialogue_formats.OUTPUT_FORMATS,
    *records.FORMATS,
)


def parse(
    pipeline: Annotated[
        str, argument("PIPELINE", "A bundled name such as en_dm, a package or a path.")
    ],
    source: Annotated[
        str | None,
        argument(
            "[INPUT]",
            "Text, chats or an annotated corpus: a file, a folder, or - for standard input.",
        ),
    ] = None,
    text: Annotated[str | None, typer.Option(help="Parse this text instead of INPUT.")] = None,
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="OUTPUT", help="The file to write.")
    ] = "-",
    from_format: Annotated[str | None, _FROM] = None,
    to_format: Annotated[str | None, _TO] = None,
    graph_key: Annotated[
        str | None, option("KEY", "The graph to write, if there are several parsers.")
    ] = None,
    threshold: Annotated[
        float | None, typer.Option(min=0, max=1, help="The probability that an edge must exceed.")
    ] = None,
    batch_size: Annotated[int | None, typer.Option(min=1, help="Documents at a time.")] = None,
    gpu_id: Annotated[int, typer.Option(help=GPU_HELP)] = -1,
    raw: Annotated[
        bool, typer.Option("--raw", help="Tokenize an annotated corpus's text afresh.")
    ] = False,
    extract: Annotated[
        Extract | None,
        typer.Option(help="Write a table: facts or triples of text, or the others of chats."),
    ] = None,
    label: Annotated[
        list[str] | None, typer.Option(help="A label of the links to extract. For pairs, qst-ans.")
    ] = None,
    jobs: Annotated[int, typer.Option("--jobs", "-j", min=1, help="Processes to parse in.")] = 1,
    scheduler: Annotated[
        str | None, option("ADDRESS", "Parse on this Dask scheduler's workers.")
    ] = None,
    shard_size: Annotated[int, typer.Option(min=1, help="The most documents in a shard.")] = 512,
    scheme: Annotated[
        str | None, typer.Option(help="For facts and triples: dm, if a DM parser names no scheme.")
    ] = None,
    min_score: Annotated[
        float | None, typer.Option(min=0, max=1, help="Extract only what scores this or more.")
    ] = None,
    minimal: Annotated[
        bool, typer.Option("--minimal", help="Give facts as short triples.")
    ] = False,
    text_column: Annotated[
        str | None, option("NAME", "The column with the text, in CSV, Excel or JSON Lines.")
    ] = None,
    id_column: Annotated[
        str | None, option("NAME", "The column with the document's or the chat's id.")
    ] = None,
    speaker_column: Annotated[
        str | None, option("NAME", "The column with a chat's speakers.")
    ] = None,
    time_column: Annotated[str | None, option("NAME", "The column with a chat's times.")] = None,
    encoding: Encoding = None,
) -> None:
    """Parse text into semantic graphs, or chats into trees. An annotated corpus keeps its words."""
    if text is not None and source is not None:
        raise SdpError("give INPUT or --text, not both")
    if text is not None and text != text.encode(errors="replace").decode():
        raise SdpError("--text is not valid UTF-8")
    columns = Columns(speaker_column, text_column, id_column, time_column)
    if any(columns) and text is not None:
        raise SdpError("an option that names a column needs INPUT, not --text")
    paths = [] if text is not None else inputs.find_paths(source, output, encoding)
    report = choose_report(output, to_format, extract, label, scheme, min_score, minimal)
    to_format = listing.NAME if report else to_format
    if scheduler and jobs > 1:
        raise SdpError("give --jobs or --scheduler, not both")
    spec = Pipeline(portable(pipeline), version(pipeline), threshold, batch_size, gpu_id)
    nlp = (replace(spec, gpu_id=-1) if scheduler or jobs > 1 else spec).load()
    reader = _choose_reader(nlp, pipeline, output, to_format, graph_key, threshold, report, columns)
    if report:
        report.check(nlp, reader.graph_key)

    def write(shards: Iterable[Parsed]) -> None:
        docs = read_docs(shards, nlp)
        if report:
            report.write(docs, reader.graph_key)
        else:
            reader.write(docs)

    failures: list[str] = []
    documents: Iterable[Document]
    if text is None:
        documents = inputs.read_documents(
            reader,
            paths,
            from_format,
            failures,
            raw=raw,
            with_origins=extract is Extract.facts,
        )
    else:
        documents = (Document("--text", each) for each in reader.read_text(text))
    if scheduler:
        place = workers.on_cluster(spec, scheduler)
    else:
        place = workers.in_processes(spec, jobs) if jobs > 1 else workers.in_this_process(nlp)
    size = inputs.text_size(paths)
    with store.claim(output) as folder, _each_warning_once():
        job = Job(spec, shard_size, folder, failures)
        with (
            place as pool,
            show_progress(job.run(documents, pool), size, prints_results=output == "-") as shards,
        ):
            if folder:  # a file is written only once all shards are safe
                deque(shards, maxlen=0)
            else:
                write(shards)
        if folder:
            write(job.kept())
            job.clear()
    if isinstance(reader, DialogueJob) and reader.tally.n_chats:
        say("Read", reader.tally)
    for failure in failures:
        say("Failed", failure)
    if failures:
        raise SdpError(f"{len(failures):,} failed and were left out; the rest was written")


@contextmanager
def _each_warning_once() -> Iterator[None]:
    """Shards repeat each other's warnings, and Python forgets what it has shown after each."""
    show, shown = warnings.showwarning, set()

    def show_new(message: Warning | str, *place: Any) -> None:
        if str(message) not in shown:
            shown.add(str(message))
            show(message, *place)

    with warnings.catch_warnings():
        warnings.showwarning = show_new  # type: ignore[assignment]
        yield


def _choose_reader(
    nlp: Language,
    name: str,
    output: str,
    format: str | None,
    graph_key: str | None,
    threshold: float | None,
    report: Report | None,
    columns: Columns,
) -> inputs.Reader:
    parsers, extract = graph_job.find_parsers(nlp), report and report.extract
    if extract and not (parsers if extract in FROM_GRAPHS else parses_dialogues(nlp)):
        needed = "semantic_parser" if extract in FROM_GRAPHS else "dialogue_parser"
        raise SdpError(f"--extract {extract} needs a pipeline with a {needed}")
    wants_graph = extract in FROM_GRAPHS or (graph_key is not None and not extract)
    if parsers and (wants_graph or not reads_dialogues(nlp)):
        if columns.speaker or columns.time:
            raise SdpError("--speaker-column and --time-column need a pipeline for dialogues")
        if columns.dialogue and not columns.text:
            raise SdpError("--id-column needs --text-column")
        return graph_job.GraphJob(nlp, output, format, graph_key, columns.text, columns.dialogue)
    if not reads_dialogues(nlp):
        found = ", ".join(nlp.pipe_names)
        raise SdpError(f"'{name}' has no semantic_parser or dialogue_parser, only: {found}")
    if report and not parses_dialogues(nlp):
        raise SdpError("a drawing needs a pipeline with a semantic_parser or a dialogue_parser")
    if not parsers and (graph_key, threshold) != (None, None):
        raise SdpError("--graph-key and --threshold need a pipeline with a semantic_parser")
    return DialogueJob(output, format, columns)
