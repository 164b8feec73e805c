"""Which words of a DM graph are predicates, and which of those are negated.

A verb, an adjective, an adverb and a preposition all have arguments, and the graph has no parts of
speech. So they are told apart by their edges, their places and English's function words.
"""

from collections import defaultdict

from spacy_sdp.core import Edge
from spacy_sdp.graphs.facts import english
from spacy_sdp.query.walking import Walkable

_DETERMINING = ("BV", "poss")


def coordinates(edge: Edge) -> bool:
    return edge.label == "conj" or edge.label.endswith("_c")


class Clauses:
    """A graph with edges. Words are token indices."""

    def __init__(self, graph: Walkable) -> None:
        self.doc = graph.edges[0].head.doc
        self.tops = {top.i for top in graph.roots}
        self.outgoing: dict[int, list[Edge]] = defaultdict(list)
        self.incoming: dict[int, list[Edge]] = defaultdict(list)
        for edge in graph.edges:
            self.outgoing[edge.head.i].append(edge)
            self.incoming[edge.dependent.i].append(edge)
        self.predicates = set(filter(self._is_predicate, list(self.outgoing)))
        for edge in filter(coordinates, graph.edges):
            word = edge.dependent.i
            is_bare = not self.arguments(word) and self.form(word, -1) in english.CONJUNCTIONS
            if is_bare and edge.head.i in self.predicates:
                self.predicates.add(word)

    def beside(self, word: int, offset: int) -> int:
        """The word so many words away, past any whitespace tokens."""
        step = 1 if offset > 0 else -1
        for _ in range(abs(offset)):
            word += step
            while 0 <= word < len(self.doc) and self.doc[word].text.isspace():
                word += step
        return word

    def form(self, word: int, offset: int = 0) -> str:
        word = self.beside(word, offset)
        return self.doc[word].text.lower().replace("’", "'") if 0 <= word < len(self.doc) else ""

    def edge(self, word: int, label: str) -> Edge | None:
        edges = (edge for edge in self.outgoing[word] if edge.label == label)
        return max(edges, key=lambda edge: edge.score, default=None)

    def arguments(self, word: int) -> dict[str, int]:
        return {e.label: e.dependent.i for e in self.outgoing[word] if e.label.startswith("ARG")}

    def determiners(self, word: int) -> list[int]:
        return [edge.head.i for edge in self.incoming[word] if edge.label in _DETERMINING]

    def is_clause(self, word: int) -> bool:
        """A noun may have an argument too, as in "pictures of Kim", but only a first one."""
        arguments = self.arguments(word)
        if self._is_noun(word) or not (arguments or word in self.tops):
            return self.form(word) in english.NEGATIONS
        return self.form(word, 1) != "of" or arguments.keys() != {"ARG1"}

    def is_negated(self, word: int) -> bool:
        """Whether a negation bears on the word, on the modals and adverbs before it, or on an
        earlier alternative to it. "Never fails to" is no negation."""
        words = [word]
        for each in words:
            if fails := [edge.head.i for edge in self.incoming[each] if self._denies(edge)]:
                return not self.is_negated(fails[0])
            if any(map(self._negates, self.incoming[each])) or self.edge(each, "_nor_c"):
                return True
            for edge in self.incoming[each]:
                if (head := edge.head.i) < each and head not in words and self._passes_scope(edge):
                    words.append(head)
        return (self.form(word, -2), self.form(word, -1)) == ("no", "longer")

    def _negates(self, edge: Edge) -> bool:
        form, following = self.form(edge.head.i), self.form(edge.head.i, 1)
        if edge.label == "neg" or (edge.label == "ARG1" and form in english.NEGATIONS):
            return following not in ("only", "just")
        return edge.label == "_nor_c" or (form, edge.label) == ("without", "ARG2")

    def _denies(self, edge: Edge) -> bool:
        head = edge.head.i
        is_fail_to = self.form(head) in english.FAIL and self.form(head, 1) == "to"
        return is_fail_to and edge.label == "ARG1" and head < edge.dependent.i

    def _is_alternative(self, edge: Edge) -> bool:
        """Whether it joins a list that ends in "or". After "and", a verb may stand on its own."""
        while edge.label == "conj" and edge.head.i < edge.dependent.i:
            if not (later := next(filter(coordinates, self.outgoing[edge.dependent.i]), None)):
                break
            edge = later
        return edge.label in ("_or_c", "_nor_c")

    def _passes_scope(self, edge: Edge) -> bool:
        head, word = edge.head.i, edge.dependent.i
        if coordinates(edge):
            subject = self.arguments(head).get("ARG1")
            shares_subject = self.arguments(word).get("ARG1", subject) == subject
            return self._is_alternative(edge) and head in self.predicates and shares_subject
        return self.arguments(head) == {"ARG1": word} and head not in self.predicates

    def _is_noun(self, word: int) -> bool:
        return any(edge.label in (*_DETERMINING, "compound") for edge in self.incoming[word])

    def _stands_as_verb(self, word: int) -> bool:
        """Whether it is the top, follows what verbs follow, or is under an operator."""

        def governs(edge: Edge) -> bool:
            form = self.form(edge.head.i)
            if coordinates(edge):
                return form not in english.PREPOSITIONS
            is_complement = edge.label == "ARG2" and self.form(word) == "like"
            return is_complement or form in english.NEGATIONS or form in english.MODALS

        is_placed = word in self.tops or self.form(word, -1) in english.BEFORE_VERBS
        return is_placed or any(map(governs, self.incoming[word]))

    def _is_predicate(self, word: int) -> bool:
        form, arguments = self.form(word), self.arguments(word)
        if not arguments or self._is_noun(word) or form in english.NEVER_PREDICATES:
            return False
        if form in ("am", "pm", "a.m.", "p.m.") and self.form(word, -1)[:1].isdigit():
            return False
        first, second = arguments.get("ARG1"), arguments.get("ARG2")
        if form in english.PREPOSITIONS:  # as in "is on the table", or the verb "like"
            modifies_clause = first is not None and self.is_clause(first)
            return not modifies_clause and second is not None and self._stands_as_verb(word)
        if form in english.GET and second is not None and first is not None:  # "got caught"
            return first != self.arguments(second).get("ARG2")
        if len(arguments) > 1:
            return True
        (only,) = arguments.values()
        if first is not None and self.is_clause(first):  # an adverb, a modal or "seems"
            return word in self.tops and first < word and self.form(first).endswith("ing")
        if only < word:
            return not self.doc[word].like_num
        # Before its argument stands an adjective, unless it is an order or an inversion.
        is_outside = any(word < determiner for determiner in self.determiners(only))
        is_governed = any(edge.label == "ARG2" for edge in self.incoming[word])
        has_object = first is None and (is_outside or is_governed or self._stands_as_verb(word))
        return has_object or (word in self.tops and self.form(word, 1) != "of")
