"""The facts of clauses: a verb, or "be" with an adjective or a preposition, and its arguments."""

from collections.abc import Iterator
from itertools import islice, product

from spacy_sdp.core import Arc
from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.adjuncts import find_adjuncts, opening, with_marker
from spacy_sdp.graphs.facts.draft import Argument, Draft, Part
from spacy_sdp.graphs.facts.groups import Group, find_group
from spacy_sdp.graphs.facts.phrases import Phrases, Size
from spacy_sdp.graphs.facts.stance import find_stance
from spacy_sdp.graphs.facts.words import PREPOSITION

_MAX_COPIES = 100  # of one clause, for its coordinated subjects and objects

Choice = tuple[Part | None, bool]  # a conjunct, and whether it is negated


def clause_facts(words: Phrases, size: Size) -> Iterator[Draft]:
    """From the last predicate to the first, so that "wants to" is part of the verb after it."""
    taken: set[int] = set()
    for word in sorted(words.predicates, reverse=True):
        if word not in taken and (group := find_group(words, word)):
            taken.update(group.members)
            yield from _Clause(words, group, size).facts()


class _Clause:
    def __init__(self, words: Phrases, group: Group, size: Size) -> None:
        self.words, self.group, self.size, self.verb = words, group, size, group.verb
        self.relation: list[int | str] = list(group.words)
        self.predicate = Part(group.verb, group.verb, group.verb)
        self.kind = group.kind
        self.arguments = find_adjuncts(words, group, size)
        self.target: Arc | None = None  # the edge to the object
        self.object: Part | None = None

    def facts(self) -> Iterator[Draft]:
        words, group = self.words, self.group
        self._find_object()
        subject = group.subject.dependent if group.subject else None
        stance = find_stance(words, self.verb, subject)
        if subject is None and stance.mood in ("stated", "wanted") and group.is_order:
            stance = stance._replace(mood="ordered")
        negated = group.is_negated != stance.is_denied
        if negated and english.DENIALS.isdisjoint(words.forms[word] for word in group.words):
            is_copula = words.forms[group.words[0]] in english.COPULAS
            self.relation.insert(len(group.words) > 1 or is_copula, "not")
        others = (each.part.head for each in self.arguments if each.role == "recipient")
        negated = negated or any(map(words.is_negative, others))
        subjects = (
            self._choices(group.subject, group.words[0]) if group.subject else [(None, False)]
        )
        objects: list[Choice] = [(self.object, False)]
        if self.target and self.object and not words.is_clause(self.object.head):
            objects = self._choices(self.target, self.target.head)
        for (doer, no_doer), (thing, no_thing) in islice(product(subjects, objects), _MAX_COPIES):
            is_open = (
                doer
                and words.forms[doer.first - 1] in ("whether", "if")
                and (words.is_free(doer.first - 1) or stance.mood == "stated")
            )
            yield Draft(
                self.kind,
                doer,
                self.relation,
                thing,
                self.predicate,
                self.arguments,
                negated or no_doer or no_thing,
                stance._replace(mood="asked") if is_open else stance,
            )

    def _choices(self, arc: Arc, boundary: int) -> list[Choice]:
        words = self.words
        found = words.conjuncts(arc)
        is_joint = words.forms[arc.head] == "between" or words.forms[self.verb] in english.JOINT
        if is_joint and len(found) > 1:
            found = found[:1]
        is_relative = words.parents[words.top_of(self.verb)] == arc.dependent
        size = Size.BARE if is_relative else self.size
        boundary = self.verb if arc.dependent > boundary and self.verb > boundary else boundary
        return [
            (Part(*words.phrase(word, boundary, size, whole=is_joint), word, score), negated)
            for word, score, negated in found
        ]

    def _find_object(self) -> None:
        words, verb = self.words, self.verb
        taken = self.group.subject and self.group.subject.dependent
        arcs = [
            arc
            for arc in words.outgoing[verb]
            if arc.label.startswith("ARG") and arc.dependent != taken and arc.dependent != verb
        ]
        # The direct object comes first, and a passive's doer last.
        arcs.sort(key=lambda arc: (arc.label == "ARG1", arc.label))
        found = [self._complement(arc, arcs[0]) for arc in arcs]
        self._take_particles(
            min(
                [each.marker for each in found + self.arguments if each.marker > verb], default=None
            )
        )
        if found:
            self.target, self.object = arcs[0], found[0].part
            heads = {each.part.head for each in found}
            others = [each for each in self.arguments if each.part.head not in heads]
            self.arguments = sorted(found[1:] + others, key=lambda each: each.marker)
            if self.target.dependent != self.object.head:
                self.target = words.edge(self.target.dependent, "ARG2")
            self._take_marker(found[0])
        elif self.kind == "adjective":
            self._describe()
        else:
            self._promote()

    def _complement(self, arc: Arc, direct: Arc) -> Argument:
        words, word = self.words, arc.dependent
        inner = words.edge(word, "ARG2") if words.kinds[word] is PREPOSITION else None
        if inner and self.verb < word < inner.dependent:  # "put it on the shelf"
            subject = words.arguments[word].get("ARG1")
            is_said = subject is None or subject < self.verb or arc is not direct
            if is_said and (
                found := with_marker(
                    words, Arc(word, self.verb, "ARG1", arc.score), inner, self.verb, self.size
                )
            ):
                return found
        part = Part(*words.phrase(word, self.verb, self.size, whole=True), word, arc.score)
        if words.is_clause(word):
            first = opening(words, part, self.verb, english.CLAUSE_OPENERS)
            return Argument("complement", first, part._replace(first=first))
        is_fronted = word < self.verb and words.parents[words.top_of(self.verb)] == word
        marker = opening(words, part, self.verb, () if is_fronted else english.PREPOSITIONS)
        form = words.forms[marker] if marker < part.first else ""
        gives = arc.label == "ARG3" and not words.is_clause(direct.dependent) and arc is not direct
        is_recipient = gives and (form == "to" or (not form and word < direct.dependent))
        return Argument("recipient" if is_recipient else form or "complement", marker, part)

    def _take_particles(self, limit: int | None) -> None:
        """Those right after the verb, up to the first word of an argument."""
        words, last = self.words, self.verb
        adverbs = {a.marker: a for a in self.arguments if a.marker == a.part.last}
        while words.forms[last + 1] in english.PARTICLES and words.forms[last + 1] != "to":
            if last + 1 in adverbs:  # "edged up"
                self.arguments.remove(adverbs[last + 1])
            elif last + 1 == limit or not words.is_free(last + 1):
                break
            self.relation.append(last := last + 1)
        self.predicate = Part(self.verb, last, self.verb)

    def _take_marker(self, argument: Argument) -> None:
        """The object's preposition joins the relation, with any adverb that stands before it."""
        start = self.predicate.last + 1
        adverbs = [a for a in self.arguments if a.role == "manner" and a.marker == start]
        if adverbs and adverbs[0].part.last + 1 == argument.marker < argument.part.first:
            self.arguments.remove(adverbs[0])
            self.relation += range(start, argument.marker)
        self.relation += range(argument.marker, argument.part.first)

    def _describe(self) -> None:
        """An adjective that has no object is itself the object of "be"."""
        words, adjective = self.words, self.verb
        copula = max(w for w in self.group.words if words.forms[w] in english.COPULAS)
        first = copula + 1
        while words.forms[first] in english.NEGATIONS | english.QUOTES:
            first += 1
        is_own = self.group.words[-2:-1] == [adjective - 1] and copula + 8 > adjective
        own = [w for w in words.below(adjective) if copula < w <= adjective] if is_own else []
        first = min([w for w in own if words.forms[w] not in english.NEGATIONS], default=adjective)
        self.relation = [word for word in self.group.words if word < first]
        self.object, self.predicate = (
            Part(first, adjective, adjective),
            Part(copula, copula, copula),
        )

    def _promote(self) -> None:
        """With no object, the first phrase after the verb is one: "lives in | a cottage"."""
        words = self.words
        after = [a for a in self.arguments if a.part.first > self.verb and a.role != "manner"]
        nouns = [a for a in after if not words.is_clause(a.part.head)]
        if not (chosen := min(nouns, key=lambda a: a.role == "time", default=None)):
            return
        self.object = chosen.part
        if chosen.role not in ("time", "place"):
            self.arguments.remove(chosen)
        self._take_marker(chosen)
        incoming = words.incoming[chosen.part.head]
        self.target = next(
            (a for a in incoming if chosen.marker <= a.head < chosen.part.first), None
        )
