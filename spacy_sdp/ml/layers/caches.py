"""The kernels that PyTorch keeps on a CPU, one for each shape of batch."""

import os

_CAPACITIES = ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY")


def limit_kernel_caches(n_shapes: int) -> None:
    """Keep fewer than the usual 1,024, unless the environment says how many.

    They fragment the heap, and in bfloat16 they hold buffers too. PyTorch reads the limits once,
    so call this before the process runs a network.
    """
    for name in _CAPACITIES:
        os.environ.setdefault(name, str(n_shapes))
