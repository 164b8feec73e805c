"""The GPU or the CPU, and how it is set up."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import spacy
from spacy import registry
from spacy.language import Language

from spacy_sdp.core import SdpError

_CAPACITIES = ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY")
# PyTorch raises most of a GPU's errors as RuntimeError, so only their first words tell.
_TORCH_GPU_ERROR = re.compile("CUDA|cuDNN|HIP|MPS backend|Torch not compiled with CUDA")
_OUT_OF_MEMORY = re.compile("out of memory|ALLOC_FAILED", re.IGNORECASE)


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


def is_gpu_error(error: Exception) -> bool:
    """Whether CuPy raised it, or one of PyTorch's GPU backends."""
    if type(error).__module__.startswith("cupy"):
        return True
    is_torch_type = isinstance(error, RuntimeError | AssertionError)
    return is_torch_type and bool(_TORCH_GPU_ERROR.match(str(error)))


def is_gpu_full(error: Exception) -> bool:
    return is_gpu_error(error) and bool(_OUT_OF_MEMORY.search(str(error)))


@contextmanager
def plain_gpu_errors() -> Iterator[None]:
    """Raise a GPU's error as an SdpError of one line."""
    try:
        yield
    except Exception as error:
        if not is_gpu_error(error):
            raise
        if is_gpu_full(error):
            raise SdpError(
                "the GPU is out of memory; free it, use smaller batches, or use --gpu-id -1"
            ) from error
        cause = str(error).partition("\n")[0]
        raise SdpError(f"the GPU failed: {cause}") from error


@registry.callbacks("spacy_sdp.limit_kernel_caches.v1")
def make_cache_limit(n_shapes: int) -> Callable[[Language], None]:
    """For `[initialize.before_init]`. With BERT in bfloat16, the caches take gigabytes."""
    return lambda nlp: limit_kernel_caches(n_shapes)
