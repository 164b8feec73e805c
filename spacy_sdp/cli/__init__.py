"""The `spacy-sdp` command."""

import gc
from typing import Annotated

import typer

from spacy_sdp import __version__
from spacy_sdp.cli import workflows
from spacy_sdp.cli.check import check
from spacy_sdp.cli.config import config
from spacy_sdp.cli.convert import convert
from spacy_sdp.cli.evaluate import evaluate
from spacy_sdp.cli.messages import plain_messages
from spacy_sdp.cli.parse import parse
from spacy_sdp.cli.pretrain import pretrain
from spacy_sdp.cli.pseudo_label import pseudo_label
from spacy_sdp.cli.review import review
from spacy_sdp.cli.train import train
from spacy_sdp.cli.transform import transform

__all__ = ["app", "main"]

app = typer.Typer(
    name="spacy-sdp",
    help="Semantic dependency graphs and dialogue trees for spaCy.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _command in (parse, review, check, train, convert, evaluate, transform, pseudo_label, config):
    app.command()(plain_messages()(_command))
_TAKES_OVERRIDES = {"allow_extra_args": True, "ignore_unknown_options": True}
app.command(context_settings=_TAKES_OVERRIDES)(plain_messages()(pretrain))
app.add_typer(workflows.app)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"spacy-sdp {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    gc.freeze()  # or each full collection would walk all that PyTorch and spaCy have imported
    app(prog_name="spacy-sdp")
