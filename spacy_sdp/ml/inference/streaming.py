"""A component's `pipe`, in which one batch's programs run while the next batch is read."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.util import minibatch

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

    def finish(batch: list[Doc], started: Started | Exception) -> list[Doc]:
        try:
            if isinstance(started, Exception):
                raise started
            component.set_annotations(batch, started.finish())
        except Exception as error:
            component.get_error_handler()(component.name, component, batch, error)
            return []
        return batch

    batches = minibatch(docs, size)
    held: list[tuple[list[Doc], Started | Exception]] = []
    while True:
        try:
            batch = next(batches, None)
        except Exception:
            yield from finish(*held.pop()) if held else []
            raise
        n_kept = 0
        if batch:
            try:
                held.append((batch, started := start(batch)))
                n_kept = started.is_in_background and sum(map(len, batch)) >= _MIN_WORDS
            except Exception as error:
                held.append((batch, error))
        while len(held) > n_kept:
            yield from finish(*held.pop(0))
        if not batch:
            return
