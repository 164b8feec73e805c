"""A predicate's arguments: each of the coordinated ones, and how far its phrase reaches."""

from enum import Enum, auto
from math import inf
from typing import NamedTuple

from spacy_sdp.core import Arc
from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.clauses import Clauses
from spacy_sdp.graphs.facts.words import PREPOSITION, coordinates

_ASIDES = ("appos", "paren", "discourse", "subord")
_EXCLUDING = ("_rather+than_c", "_instead+of_c")
_CLOSERS = {"``": "''", "“": "”", "(": ")", "[": "]", "-lrb-": "-rrb-", "`": "'", '"': '"'}
_OPENERS = {closer: opener for opener, closer in _CLOSERS.items() if closer != "'"}
_MAX_DEPTH = 100


class Size(Enum):
    """How much of what follows a noun its phrase has."""

    BARE = auto()  # no apposition and no relative clause
    FULL = auto()  # all that no comma sets off


class Conjunct(NamedTuple):
    word: int
    score: float
    negated: bool


class Phrases(Clauses):
    def subject_edge(self, word: int) -> Arc | None:
        """A later conjunct with nothing of its own before it shares the earlier one's subject."""
        while not (arc := self.edge(word, "ARG1")):
            earlier = self.earlier_conjunct(word)
            is_passive = any(argument < word for argument in self.arguments[word].values())
            if earlier is None or is_passive or self.forms[word - 1] in ("it", "there"):
                return None
            word = earlier
        return arc

    def is_means(self, arc: Arc) -> bool:
        """Whether a passive's "by" gives no doer, as in "by mistake" and "by ten percent"."""
        verb, noun, form = arc.head, arc.dependent, self.forms[arc.dependent]
        if form not in english.MEANS and form not in english.MEASURES and not self.is_time(noun):
            return False
        first = self.phrase(noun, verb, Size.BARE)[0]
        is_bare = first == noun or form not in english.MEANS
        return noun > verb and self.forms[first - 1] == "by" and is_bare

    def conjuncts(self, arc: Arc) -> list[Conjunct]:
        """The edge's dependent, and those coordinated with it. Of "nobody but Ann", only Ann."""
        first = arc.dependent
        found = [Conjunct(first, arc.score, self.is_negative(first))]
        if found[0].negated and (exception := self._exception(first)):
            return self.conjuncts(exception)
        seen = {first}
        for earlier in found:
            for link in self.outgoing[earlier.word]:
                word = link.dependent
                is_beside = (word < arc.head) == (first < arc.head)
                if (
                    coordinates(link)
                    and link.label not in _EXCLUDING
                    and is_beside
                    and word not in seen
                ):
                    seen.add(word)
                    shares_no = earlier.negated and not self.determiners(word)
                    is_negative = (shares_no and link.label != "_but_c") or self.is_negative(word)
                    found.append(Conjunct(word, min(earlier.score, link.score), is_negative))
        return found

    def phrase(
        self, word: int, predicate: int, size: Size, *, whole: bool = False
    ) -> tuple[int, int]:
        """The first and the last word, on the word's own side of the predicate.

        whole: with the conjuncts.
        """
        low, high = (-1, predicate) if word < predicate else (predicate, len(self.tokens))
        low = min(low, word - 1)  # a cycle can make a predicate its own argument
        if self.is_clause(word):
            words = [each for each in self._clause(word, whole) if low < each < high]
            return self.balanced(min(words), max(words), low, high)
        first, last = self._leftmost(word, low), self._rightmost(word, high, size, whole, 0)
        return self.balanced(first, last, low, high)

    def _clause(self, word: int, whole: bool) -> list[int]:
        words = [word]
        for child, arc in self.children[word]:
            words += self.below(child) if whole or not coordinates(arc) else []
        return words

    def _leftmost(self, word: int, low: int) -> int:
        while True:
            first = word
            for child, arc in self.children[word]:
                if low < child < first and not self._is_apart(child, arc):
                    first = child
            if first == word:
                return word
            word = first

    def _is_apart(self, child: int, arc: Arc) -> bool:
        """Whether a word before a noun belongs to its clause, or to the verb before it."""
        is_governor = arc.head == child and (
            child in self.predicates or (arc.label == "ARG2" and self.kinds[child] is PREPOSITION)
        )
        return is_governor or arc.label in _ASIDES or coordinates(arc)

    def _rightmost(self, word: int, high: int, size: Size, whole: bool, depth: int) -> int:
        last = word
        for child, arc in sorted(self.children[word]) if depth < _MAX_DEPTH else []:
            if child <= last:
                continue
            if child >= high or self._ends_phrase(child, arc, last, size, whole or depth > 0):
                break
            last = self._rightmost(child, high, size, whole, depth + 1)
        return last

    def _ends_phrase(self, child: int, arc: Arc, last: int, size: Size, whole: bool) -> bool:
        if coordinates(arc):
            return not whole
        if arc.head != child:
            return False
        is_set_off = (
            self.forms[last + 1 + (self.forms[last + 1] in english.QUOTES)] in english.BREAKS
        )
        if is_set_off:
            return not self.is_time(child)
        return size is Size.BARE and (arc.label in _ASIDES or child in self.predicates)

    def balanced(self, first: int, last: int, low: int = -1, high: float = inf) -> tuple[int, int]:
        """Take in the other half of a pair of quotes or brackets."""
        after = last + 1 + (self.forms[last + 1] in (".", ",", "?", "!"))
        opener, closer = _OPENERS.get(self.forms[after]), _CLOSERS.get(self.forms[first - 1])
        if not (opener or closer):
            return first, last
        inside = self.forms[first : last + 1]
        if opener in inside and after < high and self._is_open(inside, opener):
            return first, after
        if closer in inside and first - 1 > low and self._is_open(inside, self.forms[first - 1]):
            return first - 1, last
        return first, last

    @staticmethod
    def _is_open(forms: list[str], opener: str) -> bool:
        n_opened, closer = forms.count(opener), _CLOSERS[opener]
        return bool(n_opened % 2) if closer == opener else n_opened != forms.count(closer)

    def _exception(self, word: int) -> Arc | None:
        if self.forms[word + 1] not in english.EXCEPTING:
            return None
        return self.edge(word, "_but_c") or self.edge(word + 1, "ARG2")

    def is_negative(self, word: int) -> bool:
        """As in "nobody", "no one", "no dog", "neither Ann nor Bo" and "but not the cat"."""
        forms, start = self.forms, word
        if forms[word].startswith("n") and _is_negative_noun(forms[word]):
            return True
        for head, _, label, _ in self.incoming[word]:
            is_determiner = label in ("BV", "poss")
            start = min(start, head) if is_determiner else start
            is_no_one = head < word and forms[head] == "one" and forms[head - 1] in ("no", "not")
            is_no = is_determiner and forms[head] in english.NEGATIVE_DETERMINERS
            if is_no or is_no_one or label == "_nor_c":
                return True
        return (
            (forms[word] == "one" and forms[word - 1] in ("no", "not"))
            or (forms[start - 1] == "not" and forms[start - 2] in english.CONJUNCTIONS)
            or self.edge(word, "_nor_c") is not None
        )


def _is_negative_noun(form: str) -> bool:
    """The token may be a merged phrase, which then has its determiner inside it."""
    first, second, third, *_ = *form.split(), "", "", ""
    is_denied = first in english.NEGATIVE_DETERMINERS or (first, second) == ("not", "one")
    return third != "than" and (first in english.NEGATIVE_NOUNS or (is_denied and second != ""))
