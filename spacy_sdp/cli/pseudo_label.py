"""`spacy-sdp pseudo-label`."""

import sys
from collections.abc import Iterable, Iterator
from itertools import tee
from typing import Annotated

import typer
from spacy.language import Language
from spacy.tokens import Doc

from spacy_sdp.annotations.dialogue import Dialogue, dialogue_to_doc, doc_to_dialogue
from spacy_sdp.cli import inputs
from spacy_sdp.cli.dialogue_job import DialogueJob
from spacy_sdp.cli.options import GpuId, use_device
from spacy_sdp.cli.progress import show_progress
from spacy_sdp.components.dialogue.dialogue_parser import DialogueParser
from spacy_sdp.errors import SdpError
from spacy_sdp.formats import dialogues
from spacy_sdp.pipelines import load
from spacy_sdp.training.selection import select_turns


def pseudo_label(
    pipeline: Annotated[str, typer.Argument(metavar="PIPELINE", help="A dialogue parser.")],
    source: Annotated[
        str, typer.Argument(metavar="INPUT", help="Chats in any format: a file or a folder.")
    ],
    output: Annotated[str, typer.Argument(metavar="OUTPUT", help="A .conllu or .spacy file.")],
    view: Annotated[
        list[str] | None,
        typer.Option(metavar="PIPELINE", help="Another parser; each turn gets the surest parse."),
    ] = None,
    threshold: Annotated[
        float,
        typer.Option(min=0, max=1, help="What a turn's arc and label confidence must exceed."),
    ] = 0.98,
    gpu_id: GpuId = -1,
) -> None:
    """Parse chats and keep the confident turns' arcs, as training data."""
    format = dialogues.output_format(output)
    paths = inputs.find_paths(source, output)
    use_device(gpu_id)
    first, *others = map(_load_parser, [pipeline, *(view or [])])
    job = DialogueJob(first, output, format)
    docs = (doc for path in paths for doc in job.read(path, job.detect(path), raw=False))
    with show_progress(first.pipe(docs), None, prints_results=output == "-") as parsed:
        own, *copies = tee(parsed, 1 + len(others))
        views = zip(own, *map(_parse_again, others, copies), strict=True)
        selected = (select_turns(each, threshold) for each in views)
        dialogues.write(_counted(selected, threshold), output, format)


def _load_parser(name: str) -> Language:
    nlp = load(name)
    if not any(isinstance(pipe, DialogueParser) for _, pipe in nlp.pipeline):
        raise SdpError(f"'{name}' has no dialogue_parser, only: {', '.join(nlp.pipe_names)}")
    return nlp


def _parse_again(nlp: Language, docs: Iterable[Doc]) -> Iterator[Doc]:
    """Every view parses the first one's words."""
    return nlp.pipe(dialogue_to_doc(nlp, doc_to_dialogue(doc), annotated=False) for doc in docs)


def _counted(selected: Iterable[Dialogue], threshold: float) -> Iterator[Dialogue]:
    n_turns = n_kept = 0
    for dialogue in selected:
        n_turns += len(dialogue.turns)
        n_kept += len(dialogue.turn_roots)
        if dialogue.turn_roots:
            yield dialogue
    if not n_kept:
        raise SdpError(f"none of {n_turns:,} turns has a confidence above {threshold}")
    print(f"Kept the arcs of {n_kept:,} of {n_turns:,} turns.", file=sys.stderr)
