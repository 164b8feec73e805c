"""Which words of a DM graph are predicates, and which of those are negated.

A verb, an adjective, an adverb and a preposition all have arguments. Where a graph has no frames
and its words no tags, they are told apart by their edges, their places and the function words.
"""

from collections.abc import Callable
from itertools import compress

from spacy_sdp.core import Arc
from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.numbering import Numbered
from spacy_sdp.graphs.facts.words import (
    ADJECTIVE,
    ADVERB,
    LINK,
    MODAL,
    NOUN,
    OTHER,
    PREPOSITION,
    UNKNOWN,
    VERB,
    Kind,
    Words,
)

_DENYING = english.NEGATIONS | {"longer", "without"}
_DENIALS = _DENYING | english.FAIL
_DENYING_LABELS = frozenset(("_nor_c", "_rather+than_c"))
_CLAUSAL = frozenset(Kind) - {NOUN, OTHER, UNKNOWN}
_MAX_GAP = 12  # words between "be" and what it predicates


class Clauses(Words):
    def __init__(self, graph: Numbered) -> None:
        super().__init__(graph)
        if not (_DENIALS.isdisjoint(self.used) and _DENYING_LABELS.isdisjoint(self.coordinating)):
            self.may_deny = True
        kinds = self.kinds
        unknown = {word for word in self.parents if kinds[word] is UNKNOWN}
        if unknown:
            for word, kind in [(word, self._guess_kind(word)) for word in unknown]:
                kinds[word] = kind
        clausal = [*map(_CLAUSAL.__contains__, kinds)]
        self.is_clause: Callable[[int], bool] = clausal.__getitem__
        self.predicates = set(filter(self._seems_predicate, unknown))
        for word in compress(range(len(kinds)), self.arguments):
            if clausal[word] and word not in unknown and self._is_predicate(word):
                self.predicates.add(word)
        self.predicates.update(filter(self._is_bare_verb, self.tops))
        for word, head in sorted(self.earlier.items()):
            is_verb = kinds[word] is VERB or word in unknown
            is_bare = not self.arguments[word] and self.forms[word - 1] in english.CONJUNCTIONS
            if is_verb and is_bare and head in self.predicates:
                self.predicates.add(word)
                kinds[word], clausal[word] = VERB, True

    def copula(self, word: int) -> int | None:
        """The "be" between an adjective or a preposition and its subject, or one that it shares."""
        subject = self.arguments[word].get("ARG1", word)
        if (
            subject in self.parents
            and self.kinds[subject] is VERB
            and self.parents[word] == subject
        ):
            return None  # it modifies that verb
        for other in range(word - 1, max(subject, word - _MAX_GAP), -1):
            is_possessive = self.forms[other] == "'s" and self.edge(other - 1, "poss")
            if self.forms[other] in english.COPULAS and self.is_free(other) and not is_possessive:
                return other
            if self.kinds[other] is VERB and other in self.parents:
                break
        earlier = self.earlier.get(word)
        if earlier is not None and self.kinds[earlier] in (ADJECTIVE, PREPOSITION):
            return self.copula(earlier)
        if word in self.tops and subject < word:  # a question has it before the subject
            before = min(self.below(subject)) - 1
            before -= self.forms[before] == "n't"
            return before if self.forms[before] in english.COPULAS else None
        return None

    def noun_above(self, word: int) -> int | None:
        """The noun whose relative clause a predicate is in, if it is in one."""
        parent = self.parents.get(word)
        while parent is not None and self.is_clause(parent):
            parent = self.parents[parent]
        return parent

    def is_negated(self, word: int) -> bool:
        """Whether a negation bears on the word, on the modals and adverbs before it, or on an
        earlier alternative to it. "Never fails to" is no negation."""
        if not self.may_deny:
            return False
        words, forms = [word], self.forms
        for each in words:
            arcs = self.incoming[each]
            for arc in arcs:
                if forms[arc.head] in english.FAIL and self._fails(arc):
                    return not self.is_negated(arc.head)
            if "_nor_c" in self.coordinating and self.edge(each, "_nor_c"):
                return True
            for arc in arcs:
                if (forms[arc.head] in _DENYING or arc.label[0] in "n_") and self._negates(arc):
                    return True
                if arc.head < each and arc.head not in words and self._passes_scope(arc):
                    words.append(arc.head)
        return forms[word - 1] == "longer" and forms[word - 2] == "no"

    def _negates(self, arc: Arc) -> bool:
        form = self.forms[arc.head]
        if arc.label == "neg" or (arc.label == "ARG1" and form in english.NEGATIONS):
            is_suggestion = (self.forms[arc.head - 1], form) == ("why", "not")
            is_other = self.forms[arc.head - 1] == "or" and arc.head > arc.dependent  # "or not"
            return (
                not (is_suggestion or is_other)
                and self.forms[arc.head + 1] not in english.UNDENYING
            )
        if form == "longer" and arc.label == "ARG1" and self.forms[arc.head - 1] == "no":
            return True
        return arc.label in _DENYING_LABELS or (form == "without" and arc.label == "ARG2")

    def _fails(self, arc: Arc) -> bool:
        is_fail_to = self.forms[arc.head + 1] == "to"
        return is_fail_to and arc.label.startswith("ARG") and arc.head < arc.dependent

    def _is_alternative(self, arc: Arc) -> bool:
        """Whether it joins a list that ends in "or". After "and", a verb may stand on its own."""
        while arc.label == "conj" and arc.head < arc.dependent:
            if not (
                later := next(
                    (a for a in self.outgoing[arc.dependent] if a.label in self.coordinating), None
                )
            ):
                break
            arc = later
        return arc.label in ("_or_c", "_nor_c")

    def _passes_scope(self, arc: Arc) -> bool:
        head, word = arc.head, arc.dependent
        if arc.label in self.coordinating:
            subject = self.arguments[head].get("ARG1")
            shares_subject = self.arguments[word].get("ARG1", subject) == subject
            return self._is_alternative(arc) and head in self.predicates and shares_subject
        return self.arguments[head] == {"ARG1": word} and head not in self.predicates

    def _is_predicate(self, word: int) -> bool:
        kind, arguments = self.kinds[word], self.arguments[word]
        if kind is ADJECTIVE or kind is PREPOSITION:
            subject = arguments.get("ARG1", word)
            if subject >= word or self.kinds[subject] not in (NOUN, OTHER, VERB):
                return False
            is_modifier = kind is PREPOSITION and self.parents[word] == subject
            if is_modifier and (subject == word - 1 or self.kinds[subject] is VERB):
                return False  # the commonest cases: "the road to Lima", "drove it to Lima"
            return self.copula(word) is not None or (kind is ADJECTIVE and self._is_small(word))
        form = self.forms[word]
        if (
            kind is not VERB
            or form in english.PAUSES
            or (form in english.GET and self._is_passive_get(word))
        ):
            return False
        parent = self.parents[word]
        if parent is not None and parent > word and parent in arguments.values():
            if self.kinds[parent] is ADJECTIVE and self.forms[word - 1] in english.COPULAS:
                return True  # "was found dead"
            is_inside = all(determiner < word for determiner in self.determiners(parent))
            is_plain = len(arguments) == 1 and self.tags[word] not in ("VB", "VBZ", "VBP")
            if is_inside and (is_plain or self.tags[word] in ("VBN", "VBG", "JJ")):
                return False  # "a stolen car"
        only = arguments.get("ARG1") if len(arguments) == 1 else None
        return only is None or only < word or not self.is_clause(only)  # not "seems to"

    def _is_bare_verb(self, word: int) -> bool:
        """As in "Bake for an hour"."""
        return self.kinds[word] is VERB and not self.arguments[word] and bool(self.incoming[word])

    def _is_small(self, adjective: int) -> bool:
        """As in "made it easy"."""
        parent = self.parents[adjective]
        is_complement = any(arc.label.startswith("ARG") for arc in self.incoming[adjective])
        return is_complement and parent is not None and self.kinds[parent] is VERB

    def _is_passive_get(self, word: int) -> bool:
        """As in "got caught"."""
        first, second = self.arguments[word].get("ARG1"), self.arguments[word].get("ARG2")
        if self.forms[word] not in english.GET or first is None or second is None:
            return False
        return first == self.arguments[second].get("ARG2")

    def _guess_kind(self, word: int) -> Kind:
        form, arguments = self.forms[word], self.arguments[word]
        if form in english.NEGATIONS or form in english.SUBORDINATORS:
            return LINK
        if not self._seems_clause(word):
            return NOUN
        if self._seems_predicate(word) and form not in english.PREPOSITIONS - {"like"}:
            is_state = arguments.keys() == {"ARG1"} and not form.endswith("ing")
            return ADJECTIVE if is_state and self.copula(word) is not None else VERB
        if form in english.PREPOSITIONS:
            return PREPOSITION
        first = arguments.get("ARG1")
        if first is None or not self._seems_clause(first):
            return ADJECTIVE if arguments else VERB
        return MODAL if form in english.MODALS else VERB if self.forms[word + 1] == "to" else ADVERB

    def _seems_noun(self, word: int) -> bool:
        return any(arc.label in ("BV", "poss", "compound") for arc in self.incoming[word])

    def _seems_clause(self, word: int) -> bool:
        """A noun may have an argument too, as in "pictures of Kim", but only a first one."""
        arguments = self.arguments[word]
        if self._seems_noun(word) or not (arguments or word in self.tops):
            return self.forms[word] in english.NEGATIONS
        return self.forms[word + 1] != "of" or arguments.keys() != {"ARG1"}

    def _stands_as_verb(self, word: int) -> bool:
        """Whether it is the top, follows what verbs follow, or is under an operator."""

        def governs(arc: Arc) -> bool:
            form = self.forms[arc.head]
            if arc.label in self.coordinating:
                return form not in english.PREPOSITIONS
            is_complement = arc.label == "ARG2" and self.forms[word] == "like"
            return is_complement or form in english.NEGATIONS | english.MODALS | {"then"}

        is_placed = word in self.tops or self.forms[word - 1] in english.BEFORE_VERBS
        return is_placed or any(map(governs, self.incoming[word]))

    def _seems_predicate(self, word: int) -> bool:
        form, arguments = self.forms[word], self.arguments[word]
        if not arguments or self._seems_noun(word) or form in english.NEVER_PREDICATES:
            return False
        is_clock = form in ("am", "pm", "a.m.", "p.m.") and self.forms[word - 1][:1].isdigit()
        if is_clock or not any(map(str.isalpha, form)) or self._is_passive_get(word):
            return False
        first, second = arguments.get("ARG1"), arguments.get("ARG2")
        if form in english.PREPOSITIONS:  # as in "is on the table", or the verb "like"
            modifies_clause = first is not None and self._seems_clause(first)
            return not modifies_clause and second is not None and self._stands_as_verb(word)
        if len(arguments) > 1:
            return True
        (only,) = arguments.values()
        if first is not None and self._seems_clause(first):  # an adverb, a modal or "seems"
            return word in self.tops and first < word and self.forms[first].endswith("ing")
        if only < word:
            return not self.tokens[word].like_num
        # Before its argument stands an adjective, unless it is an order or an inversion.
        is_outside = any(word < determiner for determiner in self.determiners(only))
        is_governed = any(arc.label == "ARG2" for arc in self.incoming[word])
        has_object = first is None and (is_outside or is_governed or self._stands_as_verb(word))
        return has_object or (word in self.tops and self.forms[word + 1] != "of")
