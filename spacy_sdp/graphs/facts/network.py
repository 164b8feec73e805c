"""The facts of a corpus as one NetworkX graph."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from spacy.tokens import Span

from spacy_sdp.core import SdpError
from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.fact import Fact, plain

if TYPE_CHECKING:  # it is slow to import
    from networkx import MultiDiGraph

_NO_THINGS = english.PRONOUNS | {"there"}


def fact_graph(facts: Iterable[Fact], *, min_score: float = 0.0) -> "MultiDiGraph":
    """Joins facts, from any number of Docs, by their subjects and objects.

    A node is a phrase in lower case and without its article. Its `text` is as first seen. An edge
    has a `relation`, a `mood`, `negated`, the `count` of such facts and their best `score`. A fact
    with no subject or no object, or with a pronoun for one, is left out.
    """
    from networkx import MultiDiGraph

    graph = MultiDiGraph()
    for fact in facts:
        if not isinstance(fact, Fact):
            raise SdpError(f"Expected facts, as from graph.facts(), not {fact!r:.60}.")
        ends = [_name(fact.subject), _name(fact.object)]
        if fact.score < min_score or not all(ends) or _NO_THINGS.intersection(ends):
            continue
        for name, span in zip(ends, (fact.subject, fact.object), strict=True):
            if name not in graph:
                graph.add_node(name, text=plain(span))
        values = {"relation": fact.relation, "mood": fact.mood, "negated": fact.negated}
        key = " ".join([fact.relation.lower(), fact.mood, *["negated"] * fact.negated])
        if not graph.has_edge(*ends, key):
            graph.add_edge(*ends, key, **values, count=0, score=0.0)
        edge = graph.edges[*ends, key]
        edge.update(count=edge["count"] + 1, score=max(edge["score"], fact.score))
    return graph


def _name(span: Span | None) -> str:
    words = plain(span).lower().split()
    return " ".join(words[len(words) > 1 and words[0] in english.ARTICLES :])
