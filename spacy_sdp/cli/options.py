"""Options that several commands have."""

from typing import Annotated, Any

import typer

from spacy_sdp.cli.messages import plain_messages
from spacy_sdp.ml.device import use_device

GPU_HELP = "The GPU to use, or -1 for the CPU."
GpuId = Annotated[int, typer.Option(help=GPU_HELP, callback=plain_messages()(use_device))]


def unquoted(value: str) -> str:
    """On Windows, Weasel passes on the quotation marks that keep a path in one piece."""
    return value[1:-1] if len(value) > 1 and value[0] == value[-1] == '"' else value


Quoted = Annotated[str, typer.Option(callback=unquoted, help="As the variable in project.yml.")]


def argument(name: str, help: str) -> Any:
    return typer.Argument(metavar=name, help=help)


def option(name: str, help: str) -> Any:
    return typer.Option(metavar=name, help=help)


def format_option(flag: str, *choices: str) -> Any:
    clue = "content and suffix" if flag == "--from" else "suffix"
    names = ", ".join(dict.fromkeys(choices))
    return typer.Option(flag, metavar="FORMAT", help=f"{names}. Known by {clue} if not given.")


Encoding = Annotated[
    str | None, option("NAME", "The input's, such as cp1252, if it isn't Unicode or GB18030.")
]


Changes = Annotated[
    list[str] | None, argument("[KEY=VALUE]...", "Changes to the config, such as system.seed=1.")
]


Preset = Annotated[
    str | None, typer.Option("--with", metavar="NAME", help="Changes from another config.")
]
