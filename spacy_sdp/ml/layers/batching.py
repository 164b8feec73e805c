"""Batches of sequences that waste little on padding."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any

import torch
from torch import Tensor

MAX_BATCH_WORDS = 2000
_BLOCK_ROWS = 8192
_CACHE_ROWS = 1024  # for predictions on a CPU


def length_batches(lengths: Sequence[int], max_words: int = MAX_BATCH_WORDS) -> Iterator[list[int]]:
    """Group the indices of non-empty sequences by length, within `max_words` after padding."""
    batch: list[int] = []
    padding = 0
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch:
            padding += len(batch) * (lengths[index] - lengths[batch[-1]])
            if (len(batch) + 1) * lengths[index] > max_words or padding > max_words // 8:
                yield batch
                batch, padding = [], 0
        if lengths[index]:
            batch.append(index)
    if batch:
        yield batch


def split_array(rows: Any, lengths: Sequence[int]) -> list[Any]:
    """Cut concatenated sequences apart."""
    return [rows[start:end] for start, end in pairwise(accumulate(lengths, initial=0))]


def by_blocks(function: Callable[..., Tensor], *columns: Tensor) -> Tensor:
    """A function of each row alone. Its intermediate results stay small, and reuse their memory."""
    fits_cache = columns[0].is_cpu and not torch.is_grad_enabled()
    size = _CACHE_ROWS if fits_cache else _BLOCK_ROWS
    blocks = zip(*(column.split(size) for column in columns), strict=True)
    results = [function(*block) for block in blocks]
    return torch.cat(results) if len(results) > 1 else results[0]


def length_mask(lengths: Tensor, max_length: int) -> Tensor:
    """(batch, max_length): true inside each sequence, false on padding."""
    return torch.arange(max_length, device=lengths.device) < lengths[:, None]
