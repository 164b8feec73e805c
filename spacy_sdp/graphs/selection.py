"""Choosing among parses of unlabelled sentences by confidence."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import tee

from spacy.language import Language
from spacy.tokens import Doc

from spacy_sdp.graphs.view import get_graph, without_graphs
from spacy_sdp.ml.selection import choose_view


def parse_again(parsers: Sequence[Language], docs: Iterable[Doc]) -> list[Iterator[Doc]]:
    """Each parser's graphs over its own copies of the Docs."""

    def parse(nlp: Language, docs: Iterable[Doc]) -> Iterator[Doc]:
        copies = (Doc(nlp.vocab).from_bytes(doc.to_bytes()) for doc in docs)
        return nlp.pipe(map(without_graphs, copies))

    return list(map(parse, parsers, tee(docs, len(parsers))))


def select_graph(views: Sequence[Doc], threshold: float) -> Doc | None:
    """The surest of several parses of one sentence, if it has edges and is sure enough."""
    graphs = [get_graph(doc) for doc in views]
    view = choose_view([[g.confidence] if g and g.edges else [] for g in graphs], threshold)
    return None if view is None else views[view]
