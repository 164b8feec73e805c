"""A predicate's arguments: each of the coordinated ones, and how far its phrase reaches."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from enum import Enum, auto
from math import inf

from spacy_sdp.core import Arc
from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.clauses import Clauses
from spacy_sdp.graphs.facts.draft import Part
from spacy_sdp.graphs.facts.numbering import Numbered
from spacy_sdp.graphs.facts.words import ADVERB, LINK, MODAL, PREPOSITION

_ASIDES = ("appos", "paren", "discourse", "subord")
_EXCLUDING = ("_rather+than_c", "_instead+of_c")
_CLOSERS = {"``": "''", "“": "”", "(": ")", "[": "]", "-lrb-": "-rrb-", "`": "'", '"': '"'}
_OPENERS = {closer: opener for opener, closer in _CLOSERS.items() if closer != "'"}
_MARKS = frozenset((*_CLOSERS, *_CLOSERS.values(), "‘"))
_DANGLING = frozenset(("CC", "DT", "TO", ",", ":", "HYPH"))  # tags
_MODIFYING = frozenset(("CD", "JJ", "$"))  # tags
_NEGATIVE = english.NEGATIVE_NOUNS | english.NEGATIVE_DETERMINERS | {"not"}
_GRADING = frozenset(("quite", "as", "less"))
_MAX_ASIDE = 8  # words in brackets
_MAX_DEPTH = 100
_MAX_OPERATORS = 3


class Size(Enum):
    """How much of what follows a noun its phrase has."""

    BARE = auto()  # no apposition and no relative clause
    FULL = auto()  # all that no comma sets off


BARE, FULL = Size


@dataclass(slots=True)
class Conjunct:
    word: int
    score: float
    negated: bool


class Phrases(Clauses):
    def __init__(self, graph: Numbered) -> None:
        super().__init__(graph)
        # So that most texts are spared the search. A merged phrase has its "no" inside it.
        self._has_marks = "-" in self.used or not _MARKS.isdisjoint(self.used)
        is_merged = " " in "".join(self.texts)
        has_word = not _NEGATIVE.isdisjoint(self.used)
        self.may_be_negative = has_word or is_merged or "_nor_c" in self.coordinating

    def subject_edge(self, word: int) -> Arc | None:
        """A later conjunct with nothing of its own before it shares the earlier one's subject."""
        while not (arc := self.edge(word, "ARG1")):
            earlier = self.earlier.get(word)
            if earlier is None:
                return self._inverted_speaker(word)
            is_passive = any(argument < word for argument in self.arguments[word].values())
            if is_passive or self.forms[word - 1] in ("it", "there"):
                return None
            if (inner := self.under_operators(earlier)) >= word:
                return None
            word = inner
        return arc

    def under_operators(self, word: int) -> int:
        """The predicate that a negation, a modal or an adverb bears on."""
        for _ in range(_MAX_OPERATORS):
            if self.kinds[word] not in (MODAL, LINK, ADVERB):
                break
            word = self.arguments[word].get("ARG1", word)
        return word

    def _inverted_speaker(self, verb: int) -> Arc | None:
        """In "it fell, recalls Ann", the parser may take Ann for the object."""
        is_set_off = self.forms[verb - 1] == "," or self.forms[verb - 1] in english.QUOTES
        if (
            is_set_off
            and self.forms[verb] in english.SPEAKING
            and self.tags[verb] in english.TENSED
        ):
            arc = self.edge(verb, "ARG2")
            if arc and arc.dependent > verb and not self.is_clause(arc.dependent):
                return arc._replace(label="ARG1")
        return None

    def is_means(self, arc: Arc) -> bool:
        """Whether a passive's "by" gives no doer, as in "by mistake" and "by ten percent"."""
        verb, noun, form = arc.head, arc.dependent, self.forms[arc.dependent]
        if form not in english.MEANS and form not in english.MEASURES and not self.is_time(noun):
            return False
        first = self.phrase(noun, verb, BARE)[0]
        is_bare = first == noun or form not in english.MEANS
        return noun > verb and self.forms[first - 1] == "by" and is_bare

    def conjuncts(self, arc: Arc, depth: int = 0) -> list[Conjunct]:
        """The edge's dependent, and those coordinated with it. Of "nobody but Ann", only Ann."""
        first = arc.dependent
        found = [Conjunct(first, arc.score, self.is_negative(first))]
        if found[0].negated and depth < _MAX_DEPTH and (exception := self._exception(first)):
            return self.conjuncts(exception, depth + 1)  # the edges may form a cycle
        if first not in self.continued:
            return found
        seen = {first}
        for earlier in found:
            for _, word, label, score in self.outgoing[earlier.word]:
                if label not in self.coordinating or label in _EXCLUDING or word in seen:
                    continue
                if (word < arc.head) == (first < arc.head):
                    seen.add(word)
                    shares_no = earlier.negated and not self.determiners(word)
                    is_negative = (shares_no and label != "_but_c") or self.is_negative(word)
                    found.append(Conjunct(word, min(earlier.score, score), is_negative))
        return found

    def phrase(self, word: int, predicate: int, size: Size, whole: bool = False) -> tuple[int, int]:
        """The first and the last word, on the word's own side of the predicate.

        whole: with the conjuncts.
        """
        forms, tags = self.forms, self.tags
        if word < predicate:
            low, high = -1, predicate
        else:  # a cycle can make a predicate its own argument
            low, high = predicate - (word == predicate), len(self.tokens)
        if self.is_clause(word):
            words = sorted(self._clause(word, predicate, whole))
            first, last = words[bisect_right(words, low)], words[bisect_left(words, high) - 1]
            if (
                forms[last + 1] in english.AUXILIARIES
                and last + 1 < high
                and self._is_last(last + 1)
            ):
                last += self.is_free(last + 1)  # "how tall it is"
        else:
            first = last = word
            if self.children[word] or self.arguments[word]:
                first, last = self.leftmost(word, low), self._rightmost(word, high, size, whole, 0)
            while (
                tags[first - 1] == tags[first] == "NNP"
                and first - 1 > low
                and not self.is_time(first - 1)
            ):
                first -= 1  # the rest of a name
            if tags[first - 1] in _MODIFYING or forms[first - 2] == "-":
                first = self._with_modifiers(first, low)
            if tags[first - 1] == "RB" and tags[first] in ("CD", "$") and first - 1 > low:
                first -= forms[first - 1] in english.APPROXIMATING
            if forms[first] == "only" and forms[first - 1] == "not" and first < word:
                first += 1
            if tags[word] == "$":
                last = self._end_of_sum(last, high, size)
            if tags[last + 1] == "POS" and tags[last] == "NNP" and last + 1 < high:
                last += not self.edge(last, "poss")  # "at McDonald's"
            if forms[first - 1] in english.ARTICLES and first - 1 > low:
                first -= tags[first] != "DT"
            if forms[first - 1] in _GRADING and first - 1 > low:
                first -= self._is_graded(first)
        if forms[last + 1] in english.PARTICLES and last + 1 < high and self.is_stranded(last + 1):
            last += self.is_clause(word) or not self.predicates.isdisjoint(range(word, last + 1))
        while tags[last] in _DANGLING and last > word and not self._can_end(last):
            last -= 1
        if not self._has_marks:
            return first, last
        while forms[first - 1] == "-" and first - 2 > low and self.is_hyphen(first - 1):
            first -= 2
        if forms[last] == "-" and last + 1 < high and self.is_hyphen(last):
            last += 1
        while forms[last + 1] == "-" and last + 2 < high and self.is_hyphen(last + 1):
            last += 2
        if forms[first - 1] in _MARKS or forms[last + 1] in _MARKS or forms[last + 2] in _MARKS:
            return self.balanced(first, last, low, high)
        return first, last

    def part(self, word: int, predicate: int, size: Size, score: float = 1.0) -> Part:
        first, last = self.phrase(word, predicate, size)
        return Part(first, last, word, score)

    def _is_graded(self, first: int) -> bool:
        """By the word before it: "quite a bit", "as many as ten", "less able pupils"."""
        before, form = self.forms[first - 1], self.forms[first]
        if before == "as":
            return form in ("many", "much", "few", "little") and self.forms[first + 1] == "as"
        return form in ("a", "an") if before == "quite" else self.tags[first] in ("JJ", "RB")

    def _with_modifiers(self, first: int, low: int) -> int:
        """Take in the numbers and adjectives before a noun that the parser hung elsewhere."""
        if self.tags[first] not in english.CONTENT and self.forms[first] != "per":
            return first
        if first - 3 > low and self.tags[first - 1] == "VBN" and self.is_hyphen(first - 2):
            return first - 3  # "state-owned"
        while (word := first - 1) > low and self.tags[word] in _MODIFYING:
            is_governed = any(arc.label.startswith("ARG") for arc in self.incoming[word])
            if is_governed or word in self.predicates or self.is_time(word):
                break
            first = word
        return first

    def _end_of_sum(self, last: int, high: int, size: Size) -> int:
        """The last word of "$5 million (£4 million) worth of goods"."""
        while self.tags[last] in ("$", "CD") and self.tags[last + 1] == "CD" and last + 1 < high:
            last += 1
        after = self.forms[last + 1 : last + _MAX_ASIDE]
        worth = last + 1 + (after.index(")") + 1 if after[0] == "(" and ")" in after else 0)
        goods = self.arguments[worth].get("ARG1", -1) if self.forms[worth] == "worth" else -1
        return self._rightmost(goods, high, size, True, 1) if worth < goods < high else last

    def _can_end(self, word: int) -> bool:
        """As in "all of this" and "what they agreed to"."""
        is_pronoun = self.tags[word] == "DT" and not self.outgoing[word]
        return is_pronoun or word in self.predicates or self.is_stranded(word)

    def is_stranded(self, word: int) -> bool:
        """Whether it is a particle, or a preposition whose object came before."""
        if self.forms[word] not in english.PARTICLES or not self.is_free(word):
            return False
        is_idle = self.tags[word] == "RP" or self.kinds[word + 1] in (PREPOSITION, MODAL)
        return is_idle or self._is_last(word)

    def _is_last(self, word: int) -> bool:
        after = self.forms[word + 1]
        return not after or after in english.PAUSES or after in english.CONJUNCTIONS

    def _clause(self, word: int, predicate: int, whole: bool) -> list[int]:
        """The words under a clause's head. A predicate that it only modifies may hang there too."""
        words, children = [word], self.children
        for parent in words:
            for child, arc in children[parent]:
                if child != predicate and (
                    whole or parent != word or arc.label not in self.coordinating
                ):
                    words.append(child)
        return words

    def leftmost(self, word: int, low: int) -> int:
        while True:
            first = word
            for child, arc in self.children[word]:
                if low < child < first and (arc.label == "BV" or not self._is_apart(child, arc)):
                    first = child
            if first == word:
                return word
            word = first

    def _is_apart(self, child: int, arc: Arc) -> bool:
        """Whether a word before a noun belongs to its clause, or to the verb before it."""
        label = arc.label
        is_governor = arc.head == child and (
            child in self.predicates or (label == "ARG2" and self.kinds[child] is PREPOSITION)
        )
        return is_governor or label in _ASIDES or label in self.coordinating

    def _rightmost(self, word: int, high: int, size: Size, whole: bool, depth: int) -> int:
        if depth >= _MAX_DEPTH:
            return word
        last, children = word, self.children[word]
        for child, arc in sorted(children) if len(children) > 1 else children:
            if child <= last:
                continue
            if child >= high or self._ends_phrase(child, arc, last, size, whole):
                break
            if not depth and child in self.predicates and self._is_main_verb(child, last):
                break
            is_leaf = not (self.children[child] or self.arguments[child])
            last = child if is_leaf else self._rightmost(child, high, size, True, depth + 1)
        if last == word and (own := self.arguments[word]):  # its object may hang from another word
            is_marker = self.kinds[word] in (PREPOSITION, LINK)
            label = "ARG2" if is_marker else "ARG1" if self.forms[word + 1] == "of" else ""
            if word < (inner := own.get(label, word)) < high:
                return self._rightmost(inner, high, size, True, depth + 1)
        return last

    def _ends_phrase(self, child: int, arc: Arc, last: int, size: Size, whole: bool) -> bool:
        if (label := arc.label) in self.coordinating:
            return not whole and self.forms[last + 1] != "&"
        if arc.head != child:
            return False
        after = self.forms[last + 1]
        if (self.forms[last + 2] if after in english.QUOTES else after) in english.BREAKS:
            return not self.is_time(child)
        return size is BARE and (label in _ASIDES or child in self.predicates)

    def _is_main_verb(self, verb: int, noun: int) -> bool:
        """Whether it has a tense and no "that" before it, and so is outside the noun's phrase."""
        tag = self.tags[noun + 1]
        return tag == "MD" or (verb == noun + 1 and tag in english.TENSED)

    def balanced(self, first: int, last: int, low: int = -1, high: float = inf) -> tuple[int, int]:
        """Take in the other half of a pair of quotes or brackets."""
        if not self._has_marks:
            return first, last
        forms = self.forms
        after = last + 2 if forms[last + 1] in (".", ",", "?", "!") else last + 1
        if forms[after] not in _MARKS and forms[first - 1] not in _MARKS:
            return first, last
        inside, tags = forms[first : last + 1], self.tags[first : last + 1]
        opener, closer = _OPENERS.get(forms[after]), _CLOSERS.get(forms[first - 1])
        surplus = tags.count("``") - tags.count("''")  # only tags tell a mark from an apostrophe
        is_open = opener in inside and self._is_open(inside, opener)
        if after < high and (
            is_open or (surplus > 0 and (forms[after], self.tags[after]) == ("'", "''"))
        ):
            return first, after
        is_closed = closer in inside and self._is_open(inside, forms[first - 1])
        if first - 1 > low and (is_closed or (surplus < 0 and self.tags[first - 1] == "``")):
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
        if not self.may_be_negative:
            return False
        forms, start = self.forms, word
        if forms[word][0] == "n" and _is_negative_noun(forms[word]):
            return forms[word + 1 : word + 3] not in (["less", "than"], ["short", "of"])
        for arc in self.incoming[word]:
            head, label = arc.head, arc.label
            if head == start - 1 and self.tags[head] in ("JJ", "NN"):
                start = head
            if label == "BV" or label == "poss":
                start = head if head < start else start
                if forms[head] in english.NEGATIVE_DETERMINERS:
                    return True
            is_one = forms[head] == "one" and head < word and label != "part"
            if label == "_nor_c" or (is_one and forms[head - 1] in ("no", "not")):
                return True
        return (
            (forms[start - 1] == "not" and forms[start - 2] in english.CONJUNCTIONS)
            or (forms[word] == "one" and forms[word - 1] in ("no", "not"))
            or ("_nor_c" in self.coordinating and self.edge(word, "_nor_c") is not None)
        )


def _is_negative_noun(form: str) -> bool:
    """The token may be a merged phrase, which then has its determiner inside it."""
    first, second, third, *_ = *form.split(), "", "", ""
    is_denied = first in english.NEGATIVE_DETERMINERS or (first, second) == ("not", "one")
    return third != "than" and (first in english.NEGATIVE_NOUNS or (is_denied and second != ""))
