"""The `spacy-sdp` command."""

import typer

from spacy_sdp.cli.convert import convert
from spacy_sdp.cli.evaluate import evaluate
from spacy_sdp.cli.messages import plain_messages
from spacy_sdp.cli.parse import parse

__all__ = ["app", "main"]

app = typer.Typer(
    name="spacy-sdp",
    help="Semantic dependency graphs for spaCy.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _command in (parse, convert, evaluate):
    app.command()(plain_messages()(_command))


def main() -> None:
    app(prog_name="spacy-sdp")
