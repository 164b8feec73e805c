"""The `--gpu-id` option."""

from typing import Annotated

import spacy
import typer

from spacy_sdp.errors import SdpError

GpuId = Annotated[int, typer.Option(help="The GPU to use, or -1 for the CPU.")]


def use_device(gpu_id: int) -> None:
    try:
        if gpu_id >= 0:
            spacy.require_gpu(gpu_id)
    except ValueError as error:
        raise SdpError(f"--gpu-id {gpu_id}: {error}") from error
