"""`spacy-sdp train`."""

from contextlib import chdir
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from spacy.util import is_package

from spacy_sdp.cli.gold import holds_dialogues
from spacy_sdp.cli.options import Changes, GpuId, argument, option
from spacy_sdp.cli.tune import train_from_base
from spacy_sdp.core.errors import SdpError
from spacy_sdp.graphs.parser.pretrained import find_pretrained, require_pretrained
from spacy_sdp.pipelines import portable, require
from spacy_sdp.training.configs import find_config, parse_overrides
from spacy_sdp.training.few_shot import recipe
from spacy_sdp.training.few_shot.data import own_data
from spacy_sdp.training.syntax import load_syntax


class Method(StrEnum):
    best = "best"
    paper = "paper"


def train(
    gold: Annotated[Path, argument("GOLD", "Your graphs or dialogues: a file or a folder.")],
    output: Annotated[Path, argument("OUTPUT", "A new folder for the pipeline.")],
    changes: Changes = None,
    syntax: Annotated[
        str, option("PIPELINE", "What gives tags and trees; also stanza:LANG.")
    ] = recipe.EN_SYNTAX,
    dev: Annotated[
        Path | None, option("PATH", "Gold to score on. By default a part of GOLD.")
    ] = None,
    raw: Annotated[
        Path | None, option("PATH", "Text of your domain, to self-train on or rehearse.")
    ] = None,
    method: Annotated[Method, typer.Option(help="The model: ours, or Li et al.'s.")] = Method.best,
    pretrained: Annotated[
        str, option("NAME|PATH|none", "Pre-trained weights. By default, for English, en_gnn.")
    ] = recipe.AUTO,
    vectors: Annotated[
        str | None,
        option(
            "PIPELINE|none",
            "What has the word vectors. By default, --syntax, or for English en_core_web_md.",
        ),
    ] = None,
    gpu_id: GpuId = -1,
    base: Annotated[
        str | None, option("PIPELINE", "Go on from this pipeline's weights, and compare with it.")
    ] = None,
    graph_key: Annotated[
        str | None, option("KEY", "With --base: the parser to train, or the name for its graphs.")
    ] = None,
) -> None:
    """Train a complete pipeline on your gold: a new graph parser, or any parser from a --base."""
    if output.exists() and (output.is_file() or any(output.iterdir())):
        raise SdpError(f"{output} is there already; delete it, or choose another")
    if base:
        if (syntax, method, pretrained, vectors) != (recipe.EN_SYNTAX, "best", recipe.AUTO, None):
            raise SdpError("--syntax, --method, --pretrained and --vectors don't go with --base")
        overrides = parse_overrides(changes)
        train_from_base(
            gold, output, base, dev=dev, raw=raw, overrides=overrides, graph_key=graph_key
        )
        return
    if holds_dialogues(gold):
        raise SdpError(
            f"{gold} holds dialogues, which need a --base such as zh_dialogue or en_dialogue. "
            "To train a parser from nothing, see `spacy-sdp config`"
        )
    if graph_key:
        raise SdpError("--graph-key goes with --base")
    if raw and method is Method.paper:
        raise SdpError("--raw is for self-training, which only --method best has")
    if pretrained not in (recipe.AUTO, recipe.NONE):
        pretrained = str(require_pretrained(pretrained).resolve())
    vectors = _choose_vectors(syntax, pretrained) if vectors is None else vectors
    pipelines = portable(syntax), "" if vectors == recipe.NONE else portable(vectors)
    held_out, text = (str(path.resolve()) if path else "" for path in (dev, raw))
    data = own_data(gold.resolve(), held_out, text, *pipelines)
    overrides = ({"self_training.teachers": 1} if raw else {}) | parse_overrides(changes)
    config, target = find_config(f"methods/{method}").resolve(), output.resolve()
    run = recipe.Run(
        method, data, data.count("all"), 0, config, overrides, gpu_id, False, pretrained
    )
    with TemporaryDirectory() as folder, chdir(folder):
        print(f"The paths in this log are inside {folder}, which is removed at the end.")
        run.pipeline(target)
        print(run.summary())
    print(f"The pipeline is in {output}")


def _choose_vectors(syntax: str, pretrained: str) -> str:
    """en_gnn needs its own. Other parsers take what is at hand."""
    nlp = load_syntax(syntax)
    is_bundled = pretrained in (recipe.AUTO, str(find_pretrained(recipe.EN_GNN).resolve()))
    if nlp.lang == "en" and is_bundled:
        try:
            return str(require(recipe.EN_VECTORS))
        except SdpError as error:
            advice = "The pre-trained weights need its vectors. Or add --pretrained none"
            raise SdpError(f"{error}. {advice}") from None
    if nlp.vocab.vectors.size and nlp.vocab.vectors.mode == "default":
        return syntax
    return recipe.EN_VECTORS if nlp.lang == "en" and is_package(recipe.EN_VECTORS) else recipe.NONE
