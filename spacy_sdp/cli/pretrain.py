"""`spacy-sdp pretrain`."""

from pathlib import Path
from typing import Annotated

import srsly
import typer
from spacy.util import load_config
from weasel.util import get_checksum, parse_config_overrides
from weasel.util.validation import show_validation_error

from spacy_sdp.cli.options import GpuId, argument, option
from spacy_sdp.cli.progress import show_progress
from spacy_sdp.core import SdpError
from spacy_sdp.files import corpus_files
from spacy_sdp.graphs.parser.pretrained import FILE_NAME
from spacy_sdp.graphs.pretraining.loop import Pretraining
from spacy_sdp.training.runner import show_steps
from spacy_sdp.training.syntax import load_syntax, read_sentences, syntax_stamp, write_shards


def pretrain(
    context: typer.Context,
    config: Annotated[Path, argument("CONFIG", "A training config whose parser has a GNN.")],
    source: Annotated[Path, argument("INPUT", "Raw text or a corpus: a file or a folder.")],
    output: Annotated[Path, argument("OUTPUT", "The folder for weights and checkpoints.")],
    syntax: Annotated[
        str | None, option("PIPELINE", "What parses INPUT, unless it has trees: also stanza:LANG.")
    ] = None,
    limit: Annotated[int, typer.Option(min=0, help="Read only so many sentences.")] = 0,
    gpu_id: GpuId = -1,
) -> None:
    """Pre-train a parser's GNN and encoder on unlabelled text. Run it again to resume.

    Further options override the config, as in --contrastive.epochs 3.
    """
    config.stat(), source.stat()
    if output.resolve().is_relative_to(source.resolve()):
        raise SdpError(f"the output {output} is inside the input; choose another")
    overrides = parse_config_overrides(context.args, "SPACY_CONFIG_OVERRIDES")
    with show_validation_error(config, hint_fill=False):
        run = Pretraining(load_config(config, overrides=overrides))
    paths = corpus_files(source)
    sentences, stamp = output / "sentences", output / "sentences.json"
    origin = {
        "files": [get_checksum(path) for path in paths],
        "syntax": syntax and syntax_stamp(syntax),
        "limit": limit,
    }
    if not (sentences.is_dir() and stamp.is_file() and srsly.read_json(stamp) == origin):
        if sentences.exists() or (output / FILE_NAME).exists():
            raise SdpError(f"{output} holds a run on other text; delete it, or choose another")
        output.mkdir(parents=True, exist_ok=True)
        srsly.write_json(stamp, origin)
        docs = read_sentences(paths, run.nlp.vocab, load_syntax(syntax) if syntax else None)
        with show_progress(docs, None, prints_results=False) as docs:
            write_shards(docs, sentences, limit)
    show_steps(run.run(sentences, output), run.settings.checkpoint_steps)
    print(output / FILE_NAME)
