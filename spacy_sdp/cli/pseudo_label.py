"""`spacy-sdp pseudo-label`."""

import sys
from collections.abc import Iterable, Iterator
from itertools import tee
from typing import Annotated, Any

import typer
from spacy.language import Language
from spacy.tokens import Doc

from spacy_sdp import formats
from spacy_sdp.annotations import to_doc, to_sentences
from spacy_sdp.annotations.dialogue import dialogue_to_doc, doc_to_dialogue
from spacy_sdp.cli import inputs
from spacy_sdp.cli.dialogue_job import DialogueJob, parses_dialogues
from spacy_sdp.cli.graph_job import GraphJob, find_parsers
from spacy_sdp.cli.options import GpuId, use_device
from spacy_sdp.cli.progress import show_progress
from spacy_sdp.errors import SdpError
from spacy_sdp.formats import dialogues
from spacy_sdp.jobs.documents import make_doc
from spacy_sdp.pipelines import load
from spacy_sdp.training.selection import parse_again, select_graph, select_turns


def pseudo_label(
    pipeline: Annotated[
        str, typer.Argument(metavar="PIPELINE", help="A dialogue or graph parser.")
    ],
    source: Annotated[
        str, typer.Argument(metavar="INPUT", help="Chats or text: a file or a folder.")
    ],
    output: Annotated[str, typer.Argument(metavar="OUTPUT", help="A .conllu or .spacy file.")],
    view: Annotated[
        list[str] | None,
        typer.Option(metavar="PIPELINE", help="Another parser; the surest parse is taken."),
    ] = None,
    threshold: Annotated[
        float,
        typer.Option(min=0, max=1, help="What a parse's confidence must exceed."),
    ] = 0.98,
    gpu_id: GpuId = -1,
) -> None:
    """Parse unlabelled chats or text, and keep the confident turns or sentences to train on."""
    paths = inputs.find_paths(source, output)
    use_device(gpu_id)
    parsers = list(map(load, names := [pipeline, *(view or [])]))
    is_dialogue = parses_dialogues(parsers[0])
    for name, nlp in zip(names, parsers, strict=True):
        if not (parses_dialogues(nlp) if is_dialogue else len(find_parsers(nlp)) == 1):
            wanted = "a dialogue_parser" if is_dialogue else "one semantic_parser"
            wanted = "a dialogue_parser or " * (nlp is parsers[0]) + wanted
            raise SdpError(f"'{name}' needs {wanted}, and has: {', '.join(nlp.pipe_names)}")
    (_label_chats if is_dialogue else _label_text)(parsers, paths, output, threshold)


def _label_chats(parsers: list[Language], paths: list[str], output: str, threshold: float) -> None:
    first, *others = parsers
    format = dialogues.output_format(output)
    job = DialogueJob(output, format)
    docs = _read(first, job, paths)
    with show_progress(first.pipe(docs), None, prints_results=output == "-") as parsed:
        own, *copies = tee(parsed, 1 + len(others))
        views = zip(own, *map(_parse_again, others, copies), strict=True)
        selected = (select_turns(each, threshold) for each in views)
        counts = ((each, len(each.turn_roots), len(each.turns)) for each in selected)
        dialogues.write(_counted(counts, "turns", threshold), output, format)


def _label_text(parsers: list[Language], paths: list[str], output: str, threshold: float) -> None:
    first = parsers[0]
    job = GraphJob(first, output, format := formats.output_format(output), None)
    docs = _read(first, job, paths)
    with show_progress(first.pipe(docs), None, prints_results=output == "-") as parsed:
        sentences = (to_doc(first.vocab, [each]) for doc in parsed for each in to_sentences(doc))
        own, copies = tee(sentences)
        views = zip(own, *parse_again(parsers[1:], copies), strict=True)
        selected = (select_graph(each, threshold) for each in views)
        counts = ((doc, int(doc is not None), 1) for doc in selected)
        formats.write_docs(_counted(counts, "sentences", threshold), output, format)


def _read(nlp: Language, reader: inputs.Reader, paths: list[str]) -> Iterator[Doc]:
    for path in paths:
        yield from (
            make_doc(nlp, each) for each in reader.read(path, reader.detect(path), raw=False)
        )


def _parse_again(nlp: Language, docs: Iterable[Doc]) -> Iterator[Doc]:
    """Every view parses the first one's words."""
    return nlp.pipe(dialogue_to_doc(nlp, doc_to_dialogue(doc), annotated=False) for doc in docs)


def _counted(found: Iterable[tuple[Any, int, int]], unit: str, threshold: float) -> Iterator[Any]:
    """Of items with their numbers of kept and of all units, pass on those that kept any."""
    n_kept = n_units = 0
    for item, kept, units in found:
        n_kept, n_units = n_kept + kept, n_units + units
        if kept:
            yield item
    if not n_kept:
        raise SdpError(f"none of {n_units:,} {unit} has a confidence above {threshold}")
    print(f"Kept the arcs of {n_kept:,} of {n_units:,} {unit}.", file=sys.stderr)
