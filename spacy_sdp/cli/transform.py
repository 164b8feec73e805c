"""`spacy-sdp transform`."""

from typing import Annotated

import typer

from spacy_sdp.cli import inputs
from spacy_sdp.cli.options import GpuId, argument
from spacy_sdp.dialogues import formats as dialogue_formats
from spacy_sdp.dialogues.pre_transformation import rule_pipeline, transform_treebank
from spacy_sdp.dialogues.transformation import Transformation
from spacy_sdp.pipelines import load


def transform(
    source: Annotated[str, argument("INPUT", "A treebank such as CODT: a file or a folder.")],
    output: Annotated[str, argument("OUTPUT", "A .conllu or .spacy file.")],
    pipeline: Annotated[
        str | None,
        typer.Option(help="Finds the EDUs and signals. By default the rule and the lexicon do."),
    ] = None,
    min_span: Annotated[
        int, typer.Option(min=1, help="An arc inside an EDU changes if it spans this many words.")
    ] = Transformation.min_span,
    gpu_id: GpuId = -1,
) -> None:
    """Turn some of a treebank's syntactic arcs into discourse arcs (PreTran)."""
    format = dialogue_formats.output_format(output)
    paths = inputs.find_paths(source, output)
    nlp = rule_pipeline() if pipeline is None else load(pipeline)
    treebank = (sentence for path in paths for sentence in dialogue_formats.read(path))
    transformed = transform_treebank(nlp, treebank, Transformation(min_span=min_span))
    dialogue_formats.write(transformed, output, format)
