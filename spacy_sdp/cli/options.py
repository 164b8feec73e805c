"""Options that several commands have."""

from typing import Annotated, Any

import spacy
import typer

from spacy_sdp.errors import SdpError

GpuId = Annotated[int, typer.Option(help="The GPU to use, or -1 for the CPU.")]


def format_option(flag: str, *choices: str) -> Any:
    clue = "content and suffix" if flag == "--from" else "suffix"
    names = ", ".join(dict.fromkeys(choices))
    return typer.Option(flag, metavar="FORMAT", help=f"{names}. Known by {clue} if not given.")


def use_device(gpu_id: int) -> None:
    try:
        if gpu_id >= 0:
            spacy.require_gpu(gpu_id)
    except ValueError as error:
        raise SdpError(f"--gpu-id {gpu_id}: {error}") from error
