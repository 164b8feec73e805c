"""`spacy-sdp review`."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Annotated

import typer
from spacy.language import Language

from spacy_sdp.cli import graph_job, inputs
from spacy_sdp.cli.dialogue_job import DialogueJob, parses_dialogues
from spacy_sdp.cli.messages import say
from spacy_sdp.cli.options import GPU_HELP, Encoding, argument, format_option, option
from spacy_sdp.cli.progress import show_progress
from spacy_sdp.core import FormatError, SdpError, warn
from spacy_sdp.dialogues import Dialogue
from spacy_sdp.dialogues.formats.chats.fields import Columns
from spacy_sdp.files import StrPath, corpus_files
from spacy_sdp.files.streams import choose_output
from spacy_sdp.jobs import workers
from spacy_sdp.jobs.documents import Document
from spacy_sdp.jobs.running import Job, read_docs
from spacy_sdp.jobs.shards import Pipeline
from spacy_sdp.pipelines import portable, version
from spacy_sdp.review import choose, items
from spacy_sdp.review.formalism import Formalism
from spacy_sdp.review.items import Item
from spacy_sdp.review.page import write_page
from spacy_sdp.review.reading import is_under_review, read_finished, read_items

_SUFFIXES = {".html": "html", ".htm": "html", ".conllu": "conllu"}
_N_SENTENCES, _N_DIALOGUES = 50, 10
_SHARD_SIZE = 512


def review(
    pipeline: Annotated[str, argument("PIPELINE", "A bundled name, a package or a path.")],
    source: Annotated[
        str, argument("INPUT", "Text or chats, as for parse; or a saved review, to go on with.")
    ],
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="FILE", help="A page (.html), or CoNLL-U.")
    ] = "-",
    n: Annotated[
        int | None,
        typer.Option(
            "-n",
            min=1,
            help=f"How many: {_N_SENTENCES} sentences or {_N_DIALOGUES} chats if not given.",
        ),
    ] = None,
    skip: Annotated[
        list[str] | None, option("GOLD", "Don't choose the texts that are finished here.")
    ] = None,
    max_turns: Annotated[int, typer.Option(min=2, help="Cut longer chats into parts.")] = 30,
    as_is: Annotated[
        bool, typer.Option("--as-is", help="Take all of an annotated INPUT, and don't parse it.")
    ] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace FILE if it exists.")] = False,
    from_format: Annotated[
        str | None, typer.Option("--from", metavar="FORMAT", help="INPUT's, as for parse.")
    ] = None,
    to_format: Annotated[str | None, format_option("--to", "html", "conllu")] = None,
    graph_key: Annotated[
        str | None, option("KEY", "The graph to correct, if there are several parsers.")
    ] = None,
    text_column: Annotated[str | None, option("NAME", "A table's column of text.")] = None,
    id_column: Annotated[str | None, option("NAME", "Its column of ids.")] = None,
    speaker_column: Annotated[str | None, option("NAME", "Its column of speakers.")] = None,
    time_column: Annotated[str | None, option("NAME", "Its column of times.")] = None,
    encoding: Encoding = None,
    gpu_id: Annotated[int, typer.Option(help=GPU_HELP)] = -1,
) -> None:
    """Write the parses that are most worth correcting, as an editor's page or as CoNLL-U."""
    format = choose_output(output, to_format, _SUFFIXES, ("html", "conllu"))
    paths = inputs.find_paths(source, output, encoding)
    if output != "-" and Path(output).is_file() and Path(output).stat().st_size and not force:
        raise SdpError(f"{output} exists, and may hold corrections; rename it, or use --force")
    finished = {items.letters(each.words) for each in _finished(skip or [])}
    job = Job(Pipeline(portable(pipeline), version(pipeline), gpu_id=gpu_id), _SHARD_SIZE)
    nlp = job.pipeline.load()
    reader = _reader(nlp, graph_key, Columns(speaker_column, text_column, id_column, time_column))
    formalism = Formalism.of_pipeline(nlp, isinstance(reader, DialogueJob), reader.graph_key)

    if as_is or all(map(is_under_review, paths)):
        if n or skip:
            warn("INPUT is taken whole, with its own annotation, so -n and --skip do nothing")
        found = list(_as_they_are(paths, formalism, graph_key))
    else:
        n = n or (_N_DIALOGUES if formalism.has_turns else _N_SENTENCES)
        documents = inputs.read_documents(reader, paths, from_format, job.failures, raw=False)
        best = _choose(nlp, job, _cut(documents, max_turns), n + len(finished), reader.graph_key)
        found = [each for each in best if items.letters(each.words) not in finished][:n]
    for failure in job.failures:
        say("Failed", failure)
    if not found:
        raise SdpError("found nothing to review" + " that --skip doesn't have" * bool(finished))

    if format == "html":
        write_page(found, formalism, output)
        advice = "Open it in a browser."
    else:
        items.write_conllu(found, output)
        advice = "Correct each one, and make its comment `# reviewed = yes`."
    if output != "-":
        unit = ("dialogue" if formalism.has_turns else "sentence") + "s" * (len(found) > 1)
        say("Wrote", f"{len(found):,} {unit} to {output}. {advice}")
    if job.failures:
        raise SdpError(f"{len(job.failures):,} failed, so the choice is among the rest")


def _reader(nlp: Language, graph_key: str | None, columns: Columns) -> inputs.Reader:
    if parses_dialogues(nlp) and graph_key is None:
        return DialogueJob("-", "conllu", columns)
    if not graph_job.find_parsers(nlp):
        wanted = "semantic_parser" + ("" if graph_key else " or dialogue_parser")
        raise SdpError(f"the pipeline has no {wanted}, only: {', '.join(nlp.pipe_names)}")
    if columns.speaker or columns.time or (columns.dialogue and not columns.text):
        raise SdpError("for graphs, a table needs --text-column, and may have --id-column")
    return graph_job.GraphJob(nlp, "-", "conllu", graph_key, columns.text, columns.dialogue)


def _finished(sources: Iterable[str]) -> Iterator[Item]:
    paths = (path for source in sources for path in corpus_files(source))
    return (item for path in paths for item, _ in read_finished(path))


def _as_they_are(paths: Sequence[StrPath], formalism: Formalism, key: str | None) -> Iterator[Item]:
    for item, origin in (each for path in paths for each in read_items(path, graph_key=key)):
        if isinstance(item.parse, Dialogue) != formalism.has_turns:
            wanted = "dialogues" if formalism.has_turns else "graphs"
            raise FormatError(f"the pipeline is for {wanted}, which this file lacks", origin.file)
        if not item.words and item.source is None:
            raise FormatError("this has no annotation to take as it is", origin.file)
        yield item


def _cut(documents: Iterable[Document], max_turns: int) -> Iterator[Document]:
    for document in documents:
        if isinstance(document.content, Dialogue):
            parts = items.stretches(document.content, max_turns)
            yield from (document._replace(content=part) for part in parts)
        else:
            yield document


def _choose(
    nlp: Language, job: Job, documents: Iterable[Document], n: int, graph_key: str | None
) -> Iterator[Item]:
    with (
        workers.in_this_process(nlp) as pool,
        show_progress(job.run(documents, pool), None, prints_results=False) as shards,
    ):
        spans = choose(read_docs(shards, nlp), n, graph_key=graph_key)
    return items.sentence_items(spans, graph_key) if graph_key else items.dialogue_items(spans)
