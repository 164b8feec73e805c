"""`spacy-sdp review`."""

from collections.abc import Iterable, Iterator
from typing import Annotated

import typer

from spacy_sdp.cli import graph_job, inputs
from spacy_sdp.cli.dialogue_job import DialogueJob, parses_dialogues
from spacy_sdp.cli.messages import say
from spacy_sdp.cli.options import argument
from spacy_sdp.cli.progress import show_progress
from spacy_sdp.dialogues import Dialogue
from spacy_sdp.jobs import workers
from spacy_sdp.jobs.documents import Document
from spacy_sdp.jobs.running import Job, read_docs
from spacy_sdp.jobs.shards import Pipeline
from spacy_sdp.pipelines import portable, version
from spacy_sdp.review import choose, items


def review(
    pipeline: Annotated[str, argument("PIPELINE", "A bundled name, a package or a path.")],
    source: Annotated[str, argument("INPUT", "Text or chats, as for parse.")],
    output: Annotated[str, typer.Option("--output", "-o", help="The file to write.")] = "-",
    n: Annotated[int, typer.Option("-n", min=1, help="How many to choose.")] = 50,
) -> None:
    """Write the parses that are most worth correcting."""
    paths = inputs.find_paths(source, output)
    spec = Pipeline(portable(pipeline), version(pipeline))
    nlp = spec.load()
    reader: inputs.Reader = (
        DialogueJob("-", "conllu")
        if parses_dialogues(nlp)
        else graph_job.GraphJob(nlp, "-", "conllu", None)
    )
    job = Job(spec, 512)
    documents = _cut(inputs.read_documents(reader, paths, None, job.failures, raw=False), 30)
    with (
        workers.in_this_process(nlp) as pool,
        show_progress(job.run(documents, pool), None, prints_results=False) as shards,
    ):
        spans = choose(read_docs(shards, nlp), n, graph_key=reader.graph_key)
    key = reader.graph_key
    found = items.sentence_items(spans, key) if key else items.dialogue_items(spans)
    items.write_conllu(list(found), output)
    for failure in job.failures:
        say("Failed", failure)


def _cut(documents: Iterable[Document], max_turns: int) -> Iterator[Document]:
    for document in documents:
        if isinstance(document.content, Dialogue):
            parts = items.stretches(document.content, max_turns)
            yield from (document._replace(content=part) for part in parts)
        else:
            yield document
