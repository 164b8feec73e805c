"""Where shards are parsed: in this process, in local processes, or on a Dask cluster."""

import multiprocessing
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, NamedTuple

import torch
from spacy.language import Language

from spacy_sdp.core import SdpError
from spacy_sdp.jobs.documents import Document
from spacy_sdp.jobs.shards import Parsed, Pipeline, parse_on_worker, parse_shard
from spacy_sdp.pipelines import version

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 60
_POLL_SECONDS = 5
_RESUME = "Run the command again to go on"


Pending = Callable[[], Parsed]  # waits for a shard's result


class Workers(NamedTuple):
    submit: Callable[[Sequence[Document]], Pending]
    n_ahead: int  # how many shards to submit before waiting for one


@contextmanager
def in_this_process(nlp: Language) -> Iterator[Workers]:
    yield Workers(lambda documents: partial(parse_shard, nlp, documents), 0)


@contextmanager
def in_processes(pipeline: Pipeline, n_processes: int) -> Iterator[Workers]:
    pool = ProcessPoolExecutor(n_processes, multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield Workers(
            lambda shard: pool.submit(parse_on_worker, pipeline, shard).result, 2 * n_processes
        )
    except BrokenProcessPool as error:
        raise SdpError(f"a worker died, perhaps for lack of memory. {_RESUME}") from error
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def on_cluster(pipeline: Pipeline, address: str) -> Iterator[Workers]:
    """The scheduler gives a dead worker's shards to another."""
    try:
        import distributed
    except ImportError as error:
        raise SdpError("--scheduler needs `pip install spacy-sdp[dask]`") from error
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SdpError(f"can't reach a Dask scheduler at {address}: {error}") from error

    def need_workers() -> None:
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError as error:
            raise SdpError(
                f"the scheduler at {address} has no workers; start one with `dask worker "
                f"{address}`. {_RESUME}"
            ) from error

    def wait(future: Any) -> Parsed:
        while not future.done():  # Dask would wait for ever once the last worker has gone
            need_workers()
            with suppress(TimeoutError):
                future.exception(timeout=_POLL_SECONDS)
        return future.result()

    def submit(documents: Sequence[Document]) -> Pending:
        # Dask would search arguments for tasks, but leaves a function's bound ones alone.
        task = partial(parse_on_worker, pipeline, documents)
        return partial(wait, client.submit(task, pure=False))

    with client:
        need_workers()
        _check_versions(client, pipeline)
        try:
            yield Workers(submit, 2 * len(client.nthreads()) + 2)
        except (distributed.KilledWorker, distributed.CancelledError) as error:
            raise SdpError(f"the cluster lost a shard: {error}. {_RESUME}") from error


def _check_versions(client: Any, pipeline: Pipeline) -> None:
    """Ask each worker, since one with an older spacy-sdp doesn't check for itself."""
    for worker, found in client.run(version, pipeline.name, on_error="return").items():
        if isinstance(found, ImportError):
            raise SdpError(f"the worker at {worker} can't import spacy-sdp: {found}")
        if isinstance(found, str):  # one that has just died is the scheduler's concern
            pipeline.check(found, f"the worker at {worker}")


def _start_worker() -> None:
    """Use one thread, and don't outlive a command that is killed."""
    torch.set_num_threads(1)
    parent = multiprocessing.parent_process()
    assert parent

    def leave_with_parent() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=leave_with_parent, daemon=True).start()
