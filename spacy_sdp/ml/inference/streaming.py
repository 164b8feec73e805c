"""A component's `pipe`, in which one batch's programs run while the next batch is read."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from typing import Any, NamedTuple

from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.util import minibatch

from spacy_sdp.ml.inference import threads

_MIN_WORDS = 500  # a smaller batch may be all that a live source has for now


class Started(NamedTuple):
    """A prediction that is under way."""

    finish: Callable[[], Any]
    is_in_background: bool = False


def pipe(
    component: TrainablePipe, start: Callable[[list[Doc]], Started], docs: Iterable[Doc], size: int
) -> Iterator[Doc]:
    """As spaCy's, but earlier components get the next batch before a large one is given out.

    If they raise an error, the large batch still comes first.
    """
    batches = minibatch(docs, size)
    held: Iterable[Doc] = []
    while True:
        try:
            batch = next(batches, None)
        except Exception:
            yield from held
            raise
        if not batch:
            break
        with threads.keeping_busy(len(batch) == size):
            started = _attempt(start, batch)
        yield from held
        held = _finish(component, batch, started)
        if not started.is_in_background or sum(map(len, batch)) < _MIN_WORDS:
            yield from held
    yield from held


def _attempt(start: Callable[[list[Doc]], Started], batch: list[Doc]) -> Started:
    """An error waits for its batch's turn."""
    try:
        return start(batch)
    except Exception as error:
        failed: Future = Future()
        failed.set_exception(error)
        return Started(failed.result)


def _finish(component: TrainablePipe, batch: list[Doc], started: Started) -> Iterator[Doc]:
    """A generator, so it does nothing until it is read, and nothing the second time."""
    try:
        component.set_annotations(batch, started.finish())
    except Exception as error:
        component.get_error_handler()(component.name, component, batch, error)
    else:
        yield from batch
