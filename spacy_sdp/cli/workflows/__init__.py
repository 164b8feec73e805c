"""`spacy-sdp workflow`: the steps of project.yml that no other command can do."""

from collections.abc import Callable

import typer

from spacy_sdp.cli.messages import plain_messages
from spacy_sdp.cli.workflows import dialogues, few_shot, graphs, rst


def _group(help: str, commands: dict[str, Callable]) -> typer.Typer:
    group = typer.Typer(
        help=help, no_args_is_help=True, pretty_exceptions_enable=False, add_completion=False
    )
    for name, command in commands.items():
        group.command(name)(plain_messages()(command))
    return group


app = _group("The steps of the workflows in project.yml.", graphs.COMMANDS)
app.add_typer(_group("Chinese dialogues.", dialogues.COMMANDS), name="dialogue")
app.add_typer(_group("Few-shot graphs, and their experiments.", few_shot.COMMANDS), name="few-shot")
app.add_typer(_group("GUM and GCDT.", rst.COMMANDS), name="rst")
