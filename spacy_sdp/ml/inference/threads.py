"""Runs programs in the background, while Python prepares the next Docs or stores the last."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import accumulate, islice, pairwise
from threading import Event, Thread
from typing import Any, Generic, NamedTuple, TypeVar

import numpy
import torch

Result = TypeVar("Result")

_MIN_WORDS = 200  # fewer aren't worth a thread
_MAX_WORDS = 5000  # of a task, which bounds its memory
_MAX_SEQUENCES = 1000  # of a task, since the runtime's lists of groups take quadratic time
_MAX_THREADS = 8  # Python can't keep more of them busy


class Share(NamedTuple):
    """Some of several concatenated sequences."""

    words: slice
    lengths: list[int]


class _Running(Generic[Result]):
    """A task in a thread of its own, which begins when an earlier one has a core to hand on.

    A pool's threads would be missing after a fork, and gone once the main thread has ended.
    """

    def __init__(self, task: Callable[[], Result], after: "_Running | None") -> None:
        self._future: Future[Result] = Future()
        self._hands_on = Event()
        try:
            Thread(target=self._run, args=(task, after), name="spacy-sdp").start()
        except RuntimeError:  # at the system's limit, or while Python shuts down
            self._run(task, None)

    def result(self) -> Result:
        self._hands_on.set()  # the core of the caller, who now waits
        return self._future.result()

    def _run(self, task: Callable[[], Result], after: "_Running | None") -> None:
        try:
            if after:
                after._hands_on.wait()
            self._future.set_result(task())
        except BaseException as error:
            self._future.set_exception(error)
        self._hands_on.set()


Lanes = deque[_Running]  # the latest tasks, one for each core that they may use

_busy: ContextVar[Lanes | None] = ContextVar("busy", default=None)


def n_threads() -> int:
    """PyTorch's setting holds here too, so a forked worker has one."""
    return min(torch.get_num_threads(), _MAX_THREADS)


def are_used(n_words: int) -> bool:
    return n_words >= _MIN_WORDS and n_threads() > 1


def spare_lanes() -> Lanes:
    """For a caller who needs a core of its own."""
    return deque(maxlen=max(1, n_threads() - 1))


@contextmanager
def keeping_busy(lanes: Lanes | None) -> Iterator[None]:
    """Have tasks wait for a turn in the `spare_lanes`, unless this thread will have no work."""
    token = _busy.set(lanes)
    try:
        yield
    finally:
        _busy.reset(token)


def shares(lengths: Sequence[int]) -> list[Share]:
    """Cut sequences into tasks of about equal size, enough for each free thread to have one."""
    if lengths and sum(lengths) < _MIN_WORDS:
        return [Share(slice(0, sum(lengths)), list(lengths))]
    *starts, total = bounds = list(accumulate(lengths, initial=0))
    n_needed = max(-(-total // _MAX_WORDS), -(-len(lengths) // _MAX_SEQUENCES))
    n_tasks = max(n_needed, min(_lanes().maxlen or 1, total // _MIN_WORDS))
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
    latest = _lanes()

    def begin(task: Callable[[], Result]) -> _Running[Result]:
        latest.append(_Running(task, latest[0] if len(latest) == latest.maxlen else None))
        return latest[-1]

    _, running = read_ahead(map(begin, tasks), n_threads())
    return map(_Running.result, running)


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


def _lanes() -> Lanes:
    return deque(maxlen=n_threads()) if (lanes := _busy.get()) is None else lanes
