"""Where the time of one `nlp.pipe` goes, found through spaCy's public interface."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import pairwise
from time import perf_counter
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

PREFIX = "stage "


@Language.factory("stopwatch")
class Stopwatch:
    """A component that adds up how long it waits for those before it."""

    def __init__(self, nlp: Language, name: str) -> None:
        self.seconds = 0.0

    def __call__(self, doc: Doc) -> Doc:
        return doc

    def pipe(self, docs: Iterable[Doc], batch_size: int = 0) -> Iterator[Doc]:
        start = perf_counter()
        for doc in docs:
            self.seconds += perf_counter() - start
            yield doc
            start = perf_counter()
        self.seconds += perf_counter() - start


@contextmanager
def watch(nlp: Language, stages: dict[str, float]) -> Iterator[None]:
    """Fill `stages` with the seconds of the tokenizer and of each component, in their order.

    A parser's `set_annotations` is a stage of its own.
    """
    names, storing = nlp.pipe_names, Counter[str]()
    with ExitStack() as stack:
        watches: list[Any] = [nlp.add_pipe("stopwatch", "after tokenizer", first=True)]
        for name in names:
            watches.append(nlp.add_pipe("stopwatch", f"after {name}", after=name))
            if name.endswith("_parser"):
                stack.enter_context(_watch_storing(nlp.get_pipe(name), name, storing))
        yield
    totals = pairwise([0.0, *(each.seconds for each in watches)])
    for name, (before, after) in zip(["tokenizer", *names], totals, strict=True):
        nlp.remove_pipe(f"after {name}")
        stages[name] = after - before - storing[name]
        if name in storing:
            stages["storing"] = stages.pop("storing", 0) + storing[name]


@contextmanager
def _watch_storing(parser: Any, name: str, storing: Any) -> Iterator[None]:
    store = parser.set_annotations

    def timed(*arguments: Any) -> None:
        start = perf_counter()
        store(*arguments)
        storing[name] += perf_counter() - start

    parser.set_annotations = timed
    yield
    del parser.set_annotations
