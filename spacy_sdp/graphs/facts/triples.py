"""Who does what to whom, read off a DM graph.

DM already gives a passive, a controlled verb and a relative clause their deep arguments. What is
left is to spread coordination, and to find the phrases.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from spacy.tokens import Span

from spacy_sdp.core import Arc, SdpError
from spacy_sdp.core.schemes import DM, find_scheme
from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.numbering import Numbered
from spacy_sdp.graphs.facts.phrases import BARE, Conjunct, Phrases
from spacy_sdp.graphs.records import DEFAULT_KEY


class Triple(NamedTuple):
    """`score` is that of the least likely edge to an argument."""

    subject: Span | None
    predicate: Span
    object: Span | None
    negated: bool
    score: float


def find_triples(graph: Numbered) -> list[Triple]:
    return list(_Reader(graph).triples()) if graph.arcs else []


def require_dm(key: str, labels: Iterable[str], scheme: str | None, what: str = "Triples") -> None:
    if find_scheme(scheme) is not DM and (scheme or key not in (DEFAULT_KEY, "dm")):
        raise SdpError(
            f"{what} are read from DM graphs, and this one is {scheme or key!r}. If it is DM "
            "under another key, give scheme='dm', or --scheme dm; if not, use a GraphMatcher."
        )
    if foreign := DM.foreign(labels):
        raise SdpError(
            f"{what} are read from DM graphs, and DM has no label {', '.join(foreign[:3])}. For "
            "another formalism, write patterns for a GraphMatcher."
        )


class _Reader(Phrases):
    def triples(self) -> Iterator[Triple]:
        for word in sorted(self.predicates):
            doer = self.subject_edge(word)
            subjects = self._spread(None if doer and self.is_means(doer) else doer)
            for pair in product(subjects, self._spread(self._object(word))):
                if found := [argument for argument in pair if argument]:
                    subject, target = (self._phrase(each, word) for each in pair)
                    negated = self.is_negated(word) or any(each.negated for each in found)
                    score = min(each.score for each in found)
                    yield Triple(subject, self._verb(word), target, negated, score)

    def _object(self, word: int) -> Arc | None:
        """The second argument or else, as in "promised to pay", a third that follows the verb."""
        third = self.edge(word, "ARG3")
        return self.edge(word, "ARG2") or (third if third and third.dependent > word else None)

    def _spread(self, arc: Arc | None) -> Sequence[Conjunct | None]:
        return self.conjuncts(arc) if arc else [None]

    def _verb(self, word: int) -> Span:
        """With the particles after it, which have no edges: "gave up", "depends on"."""
        target = self._object(word)
        # "to" counts in "listens to music", and not in "wants to go" or "was sent to Kim".
        takes_to = target and target.dependent > word and not self.is_clause(target.dependent)
        last = word
        while (form := self.forms[last + 1]) in english.PARTICLES and self.is_free(last + 1):
            if form == "to" and not takes_to:
                break
            last += 1
        is_there = self.forms[word - 1] == "there" and self.is_free(word - 1)
        return self.span(word - (is_there and self.forms[word] in english.COPULAS), last)

    def _phrase(self, argument: Conjunct | None, predicate: int) -> Span | None:
        return self.span(*self.phrase(argument.word, predicate, BARE)) if argument else None
