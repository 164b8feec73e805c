"""Who does what to whom, read off a DM graph.

DM already gives a passive, a controlled verb and a relative clause their deep arguments. What is
left is to spread coordination, and to find the phrases.
"""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

from spacy.tokens import Span

from spacy_sdp.core import Edge, SdpError
from spacy_sdp.core.schemes import DM, find_scheme
from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.clauses import Clauses, coordinates
from spacy_sdp.graphs.records import DEFAULT_KEY
from spacy_sdp.query.walking import Walkable

_ASIDES = ("appos", "paren", "discourse", "subord")
_EXCLUDING = ("_rather+than_c", "_instead+of_c")


class Triple(NamedTuple):
    """`score` is that of the least likely edge to an argument."""

    subject: Span | None
    predicate: Span
    object: Span | None
    negated: bool
    score: float


class _Argument(NamedTuple):
    word: int
    score: float
    negated: bool


def find_triples(graph: Walkable) -> list[Triple]:
    return list(_Reader(graph).triples()) if graph.edges else []


def require_dm(key: str, labels: Iterable[str], scheme: str | None) -> None:
    if find_scheme(scheme) is not DM and (scheme or key not in (DEFAULT_KEY, "dm")):
        raise SdpError(
            f"Triples are read from DM graphs, and this one is {scheme or key!r}. If it is DM "
            "under another key, give scheme='dm', or --scheme dm; if not, use a GraphMatcher."
        )
    if foreign := DM.foreign(labels):
        raise SdpError(
            f"Triples are read from DM graphs, and DM has no label {', '.join(foreign[:3])}. For "
            "another formalism, write patterns for a GraphMatcher."
        )


class _Reader(Clauses):
    def __init__(self, graph: Walkable) -> None:
        super().__init__(graph)
        self.hierarchy = graph._hierarchy

    def triples(self) -> Iterator[Triple]:
        for word in sorted(self.predicates):
            subjects, objects = self._spread(self._subject(word)), self._spread(self._object(word))
            for pair in product(subjects, objects):
                if found := [argument for argument in pair if argument]:
                    subject, target = (self._phrase(a.word, word) if a else None for a in pair)
                    negated = self.is_negated(word) or any(each.negated for each in found)
                    score = min(each.score for each in found)
                    yield Triple(subject, self._verb(word), target, negated, score)

    def _subject(self, word: int) -> Edge | None:
        """A later conjunct with nothing of its own before it shares the earlier one's subject."""
        while not (edge := self.edge(word, "ARG1")):
            earlier = min((e.head.i for e in self.incoming[word] if coordinates(e)), default=word)
            is_passive = any(argument < word for argument in self.arguments(word).values())
            if earlier >= word or is_passive or self.form(word, -1) in ("it", "there"):
                return None
            word = earlier
        return edge

    def _object(self, word: int) -> Edge | None:
        """The second argument or else, as in "promised to pay", a third that follows the verb."""
        third = self.edge(word, "ARG3")
        return self.edge(word, "ARG2") or (third if third and third.dependent.i > word else None)

    def _spread(self, edge: Edge | None) -> list[_Argument | None]:
        """The edge's dependent, and those coordinated with it."""
        if edge is None:
            return [None]
        first = edge.dependent.i
        found = [_Argument(first, edge.score, self._is_negative(first))]
        for earlier in found:
            for link in filter(coordinates, self.outgoing[earlier.word]):
                word, score = link.dependent.i, min(earlier.score, link.score)
                if link.label not in _EXCLUDING and all(word != each.word for each in found):
                    shares_no = earlier.negated and not self.determiners(word)
                    is_negative = (shares_no and link.label != "_but_c") or self._is_negative(word)
                    found.append(_Argument(word, score, is_negative))
        return list(found)

    def _is_negative(self, word: int) -> bool:
        """As in "nobody", "no one", "no dog", "neither Ann nor Bo" and "but not the cat"."""
        determiners = self.determiners(word)
        start = min([word, *determiners])
        own = [word, *(edge.head.i for edge in self.incoming[word] if edge.head.i < word)]
        return (
            _is_negative_noun(self.form(word))
            or any(self.form(each) in english.NEGATIVE_DETERMINERS for each in determiners)
            or any(edge.label == "_nor_c" for edge in self.incoming[word] + self.outgoing[word])
            or any(self.form(w) == "one" and self.form(w, -1) in ("no", "not") for w in own)
            or (self.form(start, -1) == "not" and self.form(start, -2) in english.CONJUNCTIONS)
        )

    def _verb(self, word: int) -> Span:
        """With the particles after it, which have no edges: "gave up", "depends on"."""
        target = self._object(word)
        # "to" counts in "listens to music", and not in "wants to go" or "was sent to Kim".
        takes_to = target and target.dependent.i > word and not self.is_clause(target.dependent.i)
        last = word
        while (form := self.form(following := self.beside(last, 1))) in english.PARTICLES:
            if (
                self.outgoing[following]
                or self.incoming[following]
                or (form == "to" and not takes_to)
            ):
                break
            last = following
        return self.doc[word : last + 1]

    def _phrase(self, word: int, predicate: int) -> Span:
        """Without conjuncts, asides and relative clauses, and on its own side of the predicate."""

        def keep(other: int, edge: Edge) -> bool:
            is_relative = edge.dependent.i == word and other in self.predicates
            is_own = word in (edge.head.i, edge.dependent.i)
            is_apart = is_own and (coordinates(edge) or edge.label in _ASIDES)
            is_on_its_side = (other - predicate) * (word - predicate) > 0
            return is_on_its_side and not (is_relative or is_apart)

        words = self.hierarchy.below(word, keep)
        return self.doc[min(words) : max(words) + 1]


def _is_negative_noun(form: str) -> bool:
    """The token may be a merged phrase, which then has its determiner inside it."""
    first, second, third, *_ = *form.split(), "", "", ""
    is_denied = first in english.NEGATIVE_DETERMINERS or (first, second) == ("not", "one")
    return third != "than" and (first in english.NEGATIVE_NOUNS or (is_denied and second != ""))
