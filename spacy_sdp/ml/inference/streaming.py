"""A component's `pipe`, in which programs run on one part of a batch while the next is read.

It never reads past the batch, as spaCy's components don't: a source may be waiting for the results.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from itertools import chain, islice, repeat
from numbers import Integral
from typing import Any, NamedTuple

from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc

from spacy_sdp.ml.inference import threads


class Cutting(NamedTuple):
    """The threads start soon after a small first part, but each part has a fixed cost."""

    first_tokens: int
    max_tokens: int
    n_held: int  # parts under way


SENTENCE_PARTS = Cutting(500, 2200, n_held=2)
DIALOGUE_PARTS = Cutting(3000, 4000, n_held=1)  # a part's fixed cost is that of 200 words


class Started(NamedTuple):
    """A prediction that is under way."""

    finish: Callable[[], Any]
    is_in_background: bool = False


class Part(NamedTuple):
    docs: list[Doc]
    ends_batch: bool


class Parts:
    """Batches of `size` Docs, in parts for as long as `is_cut` holds and there are threads."""

    def __init__(
        self, docs: Iterable[Doc], size: Any, cutting: Cutting, *, is_cut: bool = True
    ) -> None:
        self._docs = docs
        self.cutting = cutting
        self._sizes = repeat(size) if isinstance(size, Integral) else size  # or a schedule
        self.is_cut = is_cut and threads.n_threads() > 1

    def __iter__(self) -> Iterator[Part]:
        source = iter(self._docs)
        for size in map(int, self._sizes):
            docs, n_words, limit, n_read = [], 0, self.cutting.first_tokens, 0
            for n_read, doc in enumerate(islice(source, size), start=1):
                docs.append(doc)
                n_words += len(doc)
                if self.is_cut and n_words >= limit and n_read < size:
                    yield Part(docs, ends_batch=False)
                    docs, n_words, limit = [], 0, min(2 * limit, self.cutting.max_tokens)
            if docs:
                yield Part(docs, ends_batch=True)
            if not n_read:
                return


def pipe(
    component: TrainablePipe, start: Callable[[list[Doc]], Started], parts: Parts
) -> Iterator[Doc]:
    """As spaCy's, but an error handler gets only the failing part of a batch."""
    waiting = iter(parts)
    held: deque[Iterator[Doc]] = deque()
    while True:
        try:
            part = next(waiting, None)
        except Exception:
            yield from chain.from_iterable(held)
            raise
        if not part:
            break
        with threads.keeping_busy(bool(held) or not part.ends_batch):
            started = _attempt(start, part.docs)
        held.append(_finish(component, part.docs, started))
        if not part.ends_batch:  # PyTorch has nothing to gain from parts, and pads them more
            parts.is_cut = started.is_in_background
        while len(held) > (parts.cutting.n_held if parts.is_cut and not part.ends_batch else 0):
            yield from held.popleft()
    yield from chain.from_iterable(held)


def _attempt(start: Callable[[list[Doc]], Started], batch: list[Doc]) -> Started:
    """An error waits for its part's turn."""
    try:
        return start(batch)
    except Exception as error:
        failed: Future = Future()
        failed.set_exception(error)
        return Started(failed.result)


def _finish(component: TrainablePipe, batch: list[Doc], started: Started) -> Iterator[Doc]:
    """A generator, so it does nothing until it is read."""
    try:
        component.set_annotations(batch, started.finish())
    except Exception as error:
        component.get_error_handler()(component.name, component, batch, error)
    else:
        yield from batch
