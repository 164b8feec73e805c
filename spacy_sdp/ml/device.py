"""The GPU or the CPU, and how it is set up."""

from collections.abc import Callable

import spacy
from spacy import registry
from spacy.language import Language

from spacy_sdp.core.errors import SdpError
from spacy_sdp.ml.layers.caches import limit_kernel_caches


def use_device(gpu_id: int) -> None:
    try:
        if gpu_id >= 0:
            spacy.require_gpu(gpu_id)
    except ValueError as error:
        raise SdpError(f"--gpu-id {gpu_id}: {error}") from error


@registry.callbacks("spacy_sdp.limit_kernel_caches.v1")
def make_cache_limit(n_shapes: int) -> Callable[[Language], None]:
    """For `[initialize.before_init]`. With BERT in bfloat16, the caches take gigabytes."""
    return lambda nlp: limit_kernel_caches(n_shapes)
