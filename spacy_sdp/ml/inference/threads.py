"""Runs programs in the background, while Python prepares the next Docs or stores the last."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import accumulate, islice, pairwise
from threading import Thread
from typing import Any, NamedTuple, TypeVar

import numpy
import torch

Result = TypeVar("Result")

_MIN_WORDS = 200  # fewer aren't worth a thread
_MAX_WORDS = 5000  # of a task, which bounds its memory
_MAX_SEQUENCES = 1000  # of a task, since the runtime's lists of groups take quadratic time
_MAX_THREADS = 8  # Python can't keep more of them busy
_is_busy = ContextVar("is_busy", default=False)


class Share(NamedTuple):
    """Some of several concatenated sequences."""

    words: slice
    lengths: list[int]


def n_threads() -> int:
    """PyTorch's setting holds here too, so a forked worker has one."""
    return min(torch.get_num_threads(), _MAX_THREADS)


def are_used(n_words: int) -> bool:
    return n_words >= _MIN_WORDS and n_threads() > 1


@contextmanager
def keeping_busy(is_busy: bool) -> Iterator[None]:
    """Say whether this thread will have other work while its tasks run, and so needs a core."""
    token = _is_busy.set(is_busy)
    try:
        yield
    finally:
        _is_busy.reset(token)


def shares(lengths: Sequence[int]) -> list[Share]:
    """Cut sequences into tasks of about equal size, enough for each free thread to have one."""
    if lengths and sum(lengths) < _MIN_WORDS:
        return [Share(slice(0, sum(lengths)), list(lengths))]
    *starts, total = bounds = list(accumulate(lengths, initial=0))
    n_free = max(1, n_threads() - _is_busy.get())
    n_needed = max(-(-total // _MAX_WORDS), -(-len(lengths) // _MAX_SEQUENCES))
    n_tasks = max(n_needed, min(n_free, total // _MIN_WORDS))
    tasks = [start * n_tasks // total for start in starts if total]
    cuts = [i for i, task in enumerate(tasks) if i == 0 or task != tasks[i - 1]]
    return [
        Share(slice(bounds[first], bounds[end]), list(lengths[first:end]))
        for first, end in pairwise([*cuts, len(lengths)])
    ]


def start(tasks: Iterable[Callable[[], Result]], n_words: int) -> Iterator[Result]:
    """Start the first tasks now, and another as each result is taken. Results come in order.

    `tasks` is read in the caller's thread. A task should spend its time in programs, since in
    Python it would wait for the GIL.
    """
    if not are_used(n_words):
        return (task() for task in tasks)
    _, futures = read_ahead(map(_in_background, tasks), n_threads())
    return map(Future.result, futures)


def join(results: Iterable[list[Any]]) -> list[Any]:
    """Each output of the shares' programs, as one array."""
    outputs = zip(*results, strict=True)
    return [numpy.concatenate(parts) if len(parts) > 1 else parts[0] for parts in outputs]


def read_ahead(items: Iterator[Result], count: int) -> tuple[list[Result], Iterator[Result]]:
    """The first `count` items, read now, and all the items, of which as many are kept in hand."""
    held = deque(islice(items, count))

    def rest() -> Iterator[Result]:
        while held:
            held.extend(islice(items, 1))
            yield held.popleft()

    return list(held), rest()


def _in_background(task: Callable[[], Any]) -> Future:
    """A pool's threads would be missing after a fork, and gone once the main thread has ended."""
    future: Future = Future()

    def run() -> None:
        try:
            future.set_result(task())
        except BaseException as error:
            future.set_exception(error)

    try:
        Thread(target=run, name="spacy-sdp").start()
    except RuntimeError:  # at the system's limit, or while Python shuts down
        run()
    return future
