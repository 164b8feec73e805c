"""`spacy-sdp pseudo-label`."""

import sys
from collections.abc import Iterable, Iterator
from typing import Annotated, Any

import typer
from spacy.language import Language
from spacy.tokens import Doc

from spacy_sdp.cli import inputs
from spacy_sdp.cli.dialogue_job import DialogueJob, parses_dialogues
from spacy_sdp.cli.graph_job import GraphJob, find_parsers
from spacy_sdp.cli.options import GpuId, argument, option
from spacy_sdp.cli.progress import show_progress
from spacy_sdp.core import SdpError
from spacy_sdp.dialogues import formats as dialogue_formats
from spacy_sdp.files import StrPath
from spacy_sdp.graphs import formats as graph_formats
from spacy_sdp.jobs.documents import make_doc
from spacy_sdp.pipelines import load
from spacy_sdp.training.selection import SURE
from spacy_sdp.training.self_training import label_chats, label_sentences


def pseudo_label(
    pipeline: Annotated[str, argument("PIPELINE", "A dialogue or graph parser.")],
    source: Annotated[str, argument("INPUT", "Chats or text: a file or a folder.")],
    output: Annotated[str, argument("OUTPUT", "A .conllu or .spacy file.")],
    view: Annotated[
        list[str] | None, option("PIPELINE", "Another parser; the surest parse is taken.")
    ] = None,
    threshold: Annotated[
        float, typer.Option(min=0, max=1, help="What a parse's confidence must exceed.")
    ] = SURE,
    gpu_id: GpuId = -1,
) -> None:
    """Parse unlabelled chats or text, and keep the confident turns or sentences to train on."""
    paths = inputs.find_paths(source, output)
    parsers = list(map(load, names := [pipeline, *(view or [])]))
    is_dialogue = parses_dialogues(parsers[0])
    for name, nlp in zip(names, parsers, strict=True):
        if not (parses_dialogues(nlp) if is_dialogue else len(find_parsers(nlp)) == 1):
            wanted = "a dialogue_parser" if is_dialogue else "one semantic_parser"
            wanted = "a dialogue_parser or " * (nlp is parsers[0]) + wanted
            raise SdpError(f"'{name}' needs {wanted}, and has: {', '.join(nlp.pipe_names)}")
    (_label_chats if is_dialogue else _label_text)(parsers, paths, output, threshold)


def _label_chats(
    parsers: list[Language], paths: list[StrPath], output: str, threshold: float
) -> None:
    job = DialogueJob(output, format := dialogue_formats.output_format(output))
    with show_progress(_read(parsers[0], job, paths), None, prints_results=output == "-") as docs:
        counts = (
            (d, len(d.turn_roots), len(d.turns)) for d in label_chats(parsers, docs, threshold)
        )
        dialogue_formats.write(_counted(counts, "turns", threshold), output, format)


def _label_text(
    parsers: list[Language], paths: list[StrPath], output: str, threshold: float
) -> None:
    job = GraphJob(parsers[0], output, format := graph_formats.output_format(output), None)
    with show_progress(_read(parsers[0], job, paths), None, prints_results=output == "-") as docs:
        counts = (
            (doc, int(doc is not None), 1) for doc in label_sentences(parsers, docs, threshold)
        )
        graph_formats.write_docs(_counted(counts, "sentences", threshold), output, format)


def _read(nlp: Language, reader: inputs.Reader, paths: list[StrPath]) -> Iterator[Doc]:
    for path in reader.gather(paths):
        yield from (make_doc(nlp, each) for each, _ in reader.read(path, None, raw=False))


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
