"""Who does what to whom, read off a DM graph.

DM already gives a passive, a controlled verb and a relative clause their deep arguments. What is
left is to tell the predicates from the modifiers, to spread coordination, and to find the phrases.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from spacy.tokens import Span

from spacy_sdp.annotations import DEFAULT_KEY, Edge, SemanticGraph
from spacy_sdp.annotations.glossary import foreign_labels
from spacy_sdp.errors import SdpError
from spacy_sdp.query import english
from spacy_sdp.query.walking import Hierarchy

_NOMINAL = ("BV", "poss", "compound")
_ASIDES = ("appos", "paren", "discourse", "subord")
_EXCLUDING = ("_rather+than_c", "_instead+of_c", "_but+not_c", "_and+not_c", "_not_c")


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
    negated: bool = False


def find_triples(graph: SemanticGraph, scheme: str | None) -> list[Triple]:
    if scheme != "dm" and (scheme or graph.key not in (DEFAULT_KEY, "dm")):
        raise SdpError(
            f"Triples are read from DM graphs, and this one is {scheme or graph.key!r}. If it is "
            "DM under another key, call triples(scheme='dm'); if not, use a GraphMatcher."
        )
    if foreign := foreign_labels(edge.label for edge in graph.edges):
        raise SdpError(
            f"Triples are read from DM graphs, and DM has no label {', '.join(foreign[:3])}. For "
            "another formalism, write patterns for a GraphMatcher."
        )
    return list(_Reader(graph).triples()) if graph.edges else []


def _coordinates(edge: Edge) -> bool:
    return edge.label == "conj" or edge.label.endswith("_c")


class _Reader:
    def __init__(self, graph: SemanticGraph) -> None:
        self.doc = graph.edges[0].head.doc
        self.tops = {top.i for top in graph.tops}
        self.hierarchy = Hierarchy(graph)
        self.outgoing: dict[int, list[Edge]] = defaultdict(list)
        self.incoming: dict[int, list[Edge]] = defaultdict(list)
        for edge in graph.edges:
            self.outgoing[edge.head.i].append(edge)
            self.incoming[edge.dependent.i].append(edge)
        self.predicates = set(filter(self._is_predicate, list(self.outgoing)))
        for edge in filter(_coordinates, graph.edges):
            word = edge.dependent.i
            if edge.head.i in self.predicates and not (
                self._arguments(word) or self._is_noun(word)
            ):
                self.predicates.add(word)

    def triples(self) -> Iterator[Triple]:
        for word in sorted(self.predicates):
            is_negated = self._is_negated(word)
            for pair in product(
                self._spread(self._subject(word)), self._spread(self._object(word))
            ):
                found = [argument for argument in pair if argument]
                subject, target = (self._phrase(each.word, word) if each else None for each in pair)
                negated = is_negated or any(map(self._is_negative, found))
                score = min((argument.score for argument in found), default=1.0)
                if found:
                    yield Triple(subject, self._verb(word), target, negated, score)

    def _form(self, word: int) -> str:
        return self.doc[word].text.lower().replace("’", "'") if 0 <= word < len(self.doc) else ""

    def _edge(self, word: int, label: str) -> Edge | None:
        edges = (edge for edge in self.outgoing[word] if edge.label == label)
        return max(edges, key=lambda edge: edge.score, default=None)

    def _arguments(self, word: int) -> dict[str, int]:
        return {e.label: e.dependent.i for e in self.outgoing[word] if e.label.startswith("ARG")}

    def _is_noun(self, word: int) -> bool:
        return any(edge.label in _NOMINAL for edge in self.incoming[word])

    def _is_clause(self, word: int) -> bool:
        """A noun may have an argument too, as in "pictures of Kim", but only a first one."""
        arguments = self._arguments(word)
        if self._is_noun(word) or not (arguments or word in self.tops):
            return self._form(word) in english.NEGATIONS
        return self._form(word + 1) != "of" or arguments.keys() != {"ARG1"}

    def _stands_as_verb(self, word: int) -> bool:
        """Whether it is the top, or what the top's operators lead to, or placed like a verb."""
        governed = any(
            _coordinates(edge) and self._form(edge.head.i) not in english.PREPOSITIONS
            if not edge.label.startswith("ARG")
            else self._form(edge.head.i) in english.NEGATIONS | english.MODALS
            for edge in self.incoming[word]
        )
        return word in self.tops or self._form(word - 1) in english.BEFORE_VERBS or governed

    def _is_predicate(self, word: int) -> bool:
        form, arguments = self._form(word), self._arguments(word)
        if not arguments or self._is_noun(word):
            return False
        first, second = arguments.get("ARG1"), arguments.get("ARG2")
        if form in english.NEGATIONS or form in english.SUBORDINATORS:
            return False
        if form in english.PREPOSITIONS:  # as in "is on the table", or the verb "like"
            modifies_clause = first is not None and self._is_clause(first)
            return not modifies_clause and second is not None and self._stands_as_verb(word)
        if form in english.GET and second is not None and first is not None:  # "got caught"
            return first != self._arguments(second).get("ARG2")
        if len(arguments) > 1:
            return True
        (only,) = arguments.values()
        if first is not None and self._is_clause(first):  # an adverb, a modal or "seems"
            return word in self.tops and first < word and self._form(first).endswith("ing")
        if only < word:
            return not self.doc[word].like_num
        # Before its argument stands an adjective, unless it is an order or an inversion.
        has_determiner = any(
            word < e.head.i for e in self.incoming[only] if e.label in _NOMINAL[:2]
        )
        is_governed = any(edge.label == "ARG2" for edge in self.incoming[word])
        is_object = first is None and (has_determiner or is_governed or self._stands_as_verb(word))
        return is_object or (word in self.tops and self._form(word + 1) != "of")

    def _subject(self, word: int) -> Edge | None:
        """A later conjunct without arguments before it shares the earlier one's subject."""
        seen = set()
        while word not in seen and not (edge := self._edge(word, "ARG1")):
            seen.add(word)
            earlier = next((e.head.i for e in self.incoming[word] if _coordinates(e)), None)
            if earlier is None or min(self._arguments(word).values(), default=word) < word:
                return None
            word = earlier
        return edge

    def _object(self, word: int) -> Edge | None:
        third = self._edge(word, "ARG3")
        clause = third if third and self._is_clause(third.dependent.i) else None
        return self._edge(word, "ARG2") or clause

    def _spread(self, edge: Edge | None) -> list[_Argument | None]:
        """The edge's dependent, and those coordinated with it."""
        if edge is None:
            return [None]
        scores, is_negated = {edge.dependent.i: edge.score}, False
        words = list(scores)
        for word in words:
            for link in filter(_coordinates, self.outgoing[word]):
                if link.dependent.i not in scores and link.label not in _EXCLUDING:
                    scores[link.dependent.i] = min(scores[word], link.score)
                    words.append(link.dependent.i)
                    is_negated |= link.label == "_nor_c"
        return [_Argument(word, score, is_negated) for word, score in scores.items()]

    def _is_negated(self, word: int) -> bool:
        """Whether a negation bears on the word, or on the modals and adverbs around it."""
        words = [word]
        for each in words:
            for edge in self.incoming[each]:
                head, form = edge.head.i, self._form(edge.head.i)
                if edge.label == "neg" or (edge.label == "ARG1" and form in english.NEGATIONS):
                    if self._form(head + 1) not in ("only", "just"):
                        return True
                elif edge.label == "_nor_c" or (form, self._form(head + 1)) == ("no", "longer"):
                    return True
                elif self._arguments(head) == {"ARG1": each} and head not in (
                    *words,
                    *self.predicates,
                ):
                    words += [head] if head < each else []
        before = self._form(word - 2), self._form(word - 1)
        return before == ("no", "longer") or bool(self._edge(word, "_nor_c"))

    def _is_negative(self, argument: _Argument) -> bool:
        determiners = {
            self._form(e.head.i) for e in self.incoming[argument.word] if e.label == "BV"
        }
        is_negative = self._form(argument.word) in english.NEGATIVE_NOUNS
        return argument.negated or is_negative or bool(determiners & english.NEGATIVE_DETERMINERS)

    def _verb(self, word: int) -> Span:
        """With the particles after it, which have no edges: "gave up", "depends on"."""
        end = word + 1
        while self._form(end) in english.PARTICLES and not (
            self.outgoing[end] or self.incoming[end]
        ):
            target = self._object(word)
            if self._form(end) == "to" and (not target or not self._takes_to(word, target)):
                break
            end += 1
        return self.doc[word:end]

    def _takes_to(self, word: int, target: Edge) -> bool:
        """As in "listens to music", and not "wants to go" or "was sent to Kim"."""
        return target.dependent.i > word and not self._is_clause(target.dependent.i)

    def _phrase(self, word: int, predicate: int) -> Span:
        """Without conjuncts, asides and relative clauses, and on its own side of the predicate."""

        def keep(other: int, edge: Edge) -> bool:
            modifies_word = edge.head.i == other and edge.dependent.i == word
            is_relative = modifies_word and other in self.predicates
            is_own = word in (edge.head.i, edge.dependent.i)
            is_apart = is_own and (_coordinates(edge) or edge.label in _ASIDES)
            return not (is_relative or is_apart) and (other < predicate) == (word < predicate)

        words = self.hierarchy.below(word, lambda w, edge: w != predicate and keep(w, edge))
        return self.doc[min(words) : max(words) + 1]
