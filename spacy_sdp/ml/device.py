"""The GPU or the CPU, and how it is set up."""

import os
from collections.abc import Callable

import spacy
from spacy import registry
from spacy.language import Language

from spacy_sdp.core import SdpError

_CAPACITIES = ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY")


def limit_kernel_caches(n_shapes: int) -> None:
    """Keep fewer CPU kernels than the usual 1,024, one a shape, unless the environment says.

    They fragment the heap, and in bfloat16 they hold buffers too. PyTorch reads the limits once,
    so call this before the process runs a network.
    """
    for name in _CAPACITIES:
        os.environ.setdefault(name, str(n_shapes))


def use_device(gpu_id: int) -> int:
    try:
        if gpu_id >= 0:
            spacy.require_gpu(gpu_id)
    except ValueError as error:
        raise SdpError(f"--gpu-id {gpu_id}: {error}") from error
    return gpu_id


@registry.callbacks("spacy_sdp.limit_kernel_caches.v1")
def make_cache_limit(n_shapes: int) -> Callable[[Language], None]:
    """For `[initialize.before_init]`. With BERT in bfloat16, the caches take gigabytes."""
    return lambda nlp: limit_kernel_caches(n_shapes)
