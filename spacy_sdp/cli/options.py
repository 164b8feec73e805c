"""Options that several commands have."""

from typing import Annotated, Any

import typer

GpuId = Annotated[int, typer.Option(help="The GPU to use, or -1 for the CPU.")]


def unquoted(value: str) -> str:
    """On Windows, Weasel passes on the quotation marks that keep a path in one piece."""
    return value[1:-1] if len(value) > 1 and value[0] == value[-1] == '"' else value


Quoted = Annotated[str, typer.Option(callback=unquoted)]
Changes = Annotated[
    list[str] | None,
    typer.Argument(metavar="[KEY=VALUE]...", help="Changes to the config, such as system.seed=1."),
]


def format_option(flag: str, *choices: str) -> Any:
    clue = "content and suffix" if flag == "--from" else "suffix"
    names = ", ".join(dict.fromkeys(choices))
    return typer.Option(flag, metavar="FORMAT", help=f"{names}. Known by {clue} if not given.")
