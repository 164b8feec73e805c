"""`spacy-sdp pretrain`."""

from itertools import islice
from pathlib import Path
from typing import Annotated

import srsly
import typer
from weasel.util import get_checksum, parse_config_overrides
from weasel.util.validation import show_validation_error

from spacy_sdp.cli.options import GpuId, Preset, argument, option
from spacy_sdp.cli.progress import show_progress
from spacy_sdp.core import SdpError
from spacy_sdp.core.errors import warn
from spacy_sdp.files import corpus_files
from spacy_sdp.graphs.parser.pretrained import FILE_NAME
from spacy_sdp.graphs.pretraining.loop import Pretraining
from spacy_sdp.training.configs import read_config, read_preset
from spacy_sdp.training.runner import show_steps
from spacy_sdp.training.syntax import (
    add_targets,
    load_syntax,
    read_sentences,
    stand_ins,
    syntax_stamp,
    write_shards,
)


def pretrain(
    context: typer.Context,
    config: Annotated[str, argument("CONFIG", "A file or a name, such as methods/best.")],
    source: Annotated[Path, argument("INPUT", "Raw text or a corpus: a file or a folder.")],
    output: Annotated[Path, argument("OUTPUT", "The folder for weights and checkpoints.")],
    syntax: Annotated[
        str | None, option("PIPELINE", "What parses INPUT, unless it has trees: also stanza:LANG.")
    ] = None,
    limit: Annotated[int, typer.Option(min=0, help="Read only so many sentences.")] = 0,
    gpu_id: GpuId = -1,
    teacher: Annotated[
        str | None, option("PIPELINE", "A better parser, whose trees and states are the targets.")
    ] = None,
    preset: Preset = None,
) -> None:
    """Pre-train a parser's GNN and encoder on unlabelled text. Run it again to resume.

    Further options override the config, as in --contrastive.epochs 3.
    """
    source.stat()
    if output.resolve().is_relative_to(source.resolve()):
        raise SdpError(f"the output {output} is inside the input; choose another")
    overrides = read_preset(preset) | parse_config_overrides(context.args, "SPACY_CONFIG_OVERRIDES")
    with show_validation_error(config, hint_fill=False):
        run = Pretraining(whole := read_config(config, overrides))
    if teacher and run.settings.objective != "heads":
        raise SdpError('--teacher needs objective = "heads" in [contrastive]')
    paths = corpus_files(source)
    sentences, stamp = output / "sentences", output / "sentences.json"
    states = bool(run.settings.imitation)
    origin = {
        "files": [get_checksum(path) for path in paths],
        "syntax": syntax and syntax_stamp(syntax),
        "limit": limit,
    } | ({"teacher": syntax_stamp(teacher), "states": states} if teacher else {})
    if not (sentences.is_dir() and stamp.is_file() and srsly.read_json(stamp) == origin):
        if sentences.exists() or (output / FILE_NAME).exists():
            raise SdpError(
                f"{output} holds a run on other text or targets; delete it, or choose another"
            )
        parser = load_syntax(syntax) if syntax else None
        if parser and parser.lang != run.nlp.lang:
            warn(f"{syntax} isn't in the config's language; add --nlp.lang {parser.lang}")
        docs = islice(read_sentences(paths, run.nlp.vocab, parser), limit or None)
        targets = add_targets(load_syntax(teacher), docs, states=states) if teacher else docs
        output.mkdir(parents=True, exist_ok=True)
        srsly.write_json(stamp, origin)
        with show_progress(targets, None, prints_results=False) as parsed:
            write_shards(parsed, sentences)
    if changes := stand_ins(whole, sentences, run.settings.component):
        run = Pretraining(read_config(config, overrides | changes))
    show_steps(run.run(sentences, output), run.settings.checkpoint_steps)
    print(output / FILE_NAME)
