"""What follows a verb: the rest of its relation, its object and its further arguments."""

from itertools import takewhile

from spacy_sdp.core import Arc
from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.adjuncts import find_adjuncts, opening, with_marker
from spacy_sdp.graphs.facts.draft import Argument, Part
from spacy_sdp.graphs.facts.groups import Group
from spacy_sdp.graphs.facts.phrases import Phrases, Size
from spacy_sdp.graphs.facts.words import ARGUMENTS, PREPOSITION, VERB

_IDLE = english.BOTH | english.FILLERS
_MARKERS = english.PREPOSITIONS | _IDLE
_DIRECTIONS = frozenset(("down", "out", "off", "forth", "fro"))
_OPENERS = english.CLAUSE_OPENERS | {"as", "who"}
_LIGHT = ("RB", "RBR", "RP", "IN", "TO")  # tags
_MAX_GAP = 3  # words between a verb and its object that may join the relation


class Predication:
    def __init__(self, words: Phrases, group: Group, size: Size) -> None:
        self.words, self.group, self.size, self.verb = words, group, size, group.verb
        self.relation: list[int | str] = [*group.words]
        self.predicate = Part(group.verb, group.verb, group.verb)
        self.noun = words.noun_above(group.verb)
        self.arguments = find_adjuncts(words, group, size)
        self.target: Arc | None = None  # the edge to the object
        self.object: Part | None = None

    def find_object(self, said: range | None, may_promote: bool) -> None:
        """said: the words that it quotes, if it is a verb of saying."""
        words, arcs, found = self.words, self._arcs(said or ()), []
        for arc in arcs:
            found.append(self._complement(arc, arcs[0]))
        if said:
            self.arguments = [each for each in self.arguments if each.part.head not in said]
            head = next((word for word in said if word in words.predicates), said[0])
            found.append(Argument("complement", said[0], Part(said[0], said[-1], head)))
        if found and words.forms[self.verb] in english.IDIOMS.get(words.forms[self.verb + 1], ()):
            if found[0].part.first == found[0].part.last == self.verb + 1:
                self.predicate.last += 1
                self.relation.append(self.predicate.last)
                arcs, found = arcs[1:], found[1:]
        elif words.forms[self.verb + 1] in english.PARTICLES:
            self._take_particles(found)
        if not found:
            self.arguments = _apart(words, self.arguments, None)
            if self.group.kind == "adjective":
                self._describe()
            elif may_promote and self.arguments:
                self._promote()
            return
        self.target, self.object = arcs[0] if arcs else None, found[0].part
        if self.arguments or found[1:]:
            heads = {each.part.head for each in found}
            others = [each for each in self.arguments if each.part.head not in heads]
            self.arguments = _apart(words, found[1:] + others, found[0])
        if self.target and self.target.dependent != self.object.head:
            self.target = words.edge(self.target.dependent, "ARG2")
        if words.forms[after := self.object.last + 1] in english.PARTICLES:
            self._take_late_particle(after)
        if found[0].part.first != self.predicate.last + 1 or found[0].marker < found[0].part.first:
            self._take_marker(found[0])

    def _take_late_particle(self, after: int) -> None:
        """One that follows the object."""
        words, between = self.words, range(self.predicate.last + 1, after)
        if between and words.is_stranded(after) and words.predicates.isdisjoint(between):
            self.relation.append(after)  # "picked them up"
        elif self.arguments and _is_particle(words, self.arguments[0], after):
            self.relation.append(self.arguments.pop(0).marker)

    def _arcs(self, said: range | tuple[()]) -> list[Arc]:
        """The direct object comes first, and a passive's doer last."""
        verb, taken = self.verb, self.group.subject and self.group.subject.dependent
        arcs, forms = [], self.words.forms
        for arc in self.words.outgoing[verb]:
            if (end := arc.dependent) == taken or end == verb or arc.label not in ARGUMENTS:
                continue
            is_said = said and (end in said or (end > said[-1] and self.words.is_clause(end)))
            if not is_said and (forms[end - 1] != "let" or forms[end] != "'s"):
                arcs.append(arc)
        if not arcs and self.words.earlier.get(verb + 2) == verb:  # "turned | and twisted | it"
            shared = self.words.edge(verb + 2, "ARG2")
            is_transitive = (
                self.words.frames[verb].endswith("-i-i") and self.words.tags[verb] != "VBN"
            )
            return [shared] if shared and is_transitive and shared.dependent > verb else []
        if len(arcs) > 1 and self.words.forms[verb] in english.DESCRIBING:  # "called | it | Rex"
            arcs.sort(key=lambda arc: (arc.label == "ARG1", arc.dependent))
        elif len(arcs) > 1:
            arcs.sort(key=lambda arc: (arc.label == "ARG1", arc.label))
        return arcs

    def _complement(self, arc: Arc, direct: Arc) -> Argument:
        words, word, verb = self.words, arc.dependent, self.verb
        inner = words.edge(word, "ARG2") if words.kinds[word] is PREPOSITION else None
        if inner and verb < word < inner.dependent:  # "put it on the shelf"
            is_said = words.arguments[word].get("ARG1", -1) < verb or arc is not direct
            link = Arc(word, verb, "ARG1", arc.score)
            if is_said and (found := with_marker(words, link, inner, verb, self.size)):
                return found
        first, last = words.phrase(word, verb, self.size, True)
        part = Part(first, last, word, arc.score)
        if words.is_clause(word):
            openers = english.CLAUSE_OPENERS if self.group.kind == "adjective" else _OPENERS
            part.first = opening(words, part, verb, openers)
            if part.first == word and arc is not direct and words.has_form(word, "VBG", "ing"):
                part.first = opening(words, part, verb, english.PREPOSITIONS)  # "from selling"
            return Argument("complement", part.first, part)
        is_fronted = word < verb and self.noun == word
        marker = first if is_fronted else opening(words, part, verb, _MARKERS)
        marker += marker < first and words.forms[marker] in english.BOTH
        form = words.forms[marker] if marker < first else ""
        gives = arc is not direct and arc.label == "ARG3" and not words.is_clause(direct.dependent)
        is_recipient = gives and (form == "to" or (not form and word < direct.dependent))
        return Argument("recipient" if is_recipient else form or "complement", marker, part)

    def _take_particles(self, complements: list[Argument]) -> None:
        """Those right after the verb, up to the first word of an argument."""
        words, word = self.words, self.verb + 1
        is_fronted = bool(complements) and complements[0].part.head < self.verb
        while words.forms[word] in english.PARTICLES:
            is_infinitive = words.kinds[word + 1] is VERB or words.forms[word + 1] == "be"
            if words.forms[word] == "to" and (is_infinitive or not is_fronted):
                break
            if words.forms[word + 1] == "and" and words.forms[word + 2] in _DIRECTIONS:
                self._take_pair(word)
                break
            opened = [each for each in complements + self.arguments if each.marker == word]
            is_left_behind = words.arguments[word].get("ARG2", word) < self.verb
            if opened and opened[0].part.last == word and opened[0] in self.arguments:
                self.arguments.remove(opened[0])  # "edged up"
            elif opened and words.tags[word] == "RP" and opened[0].part.first == word:
                if opened[0].part.head == word:
                    break
                opened[0].marker = opened[0].part.first = word + 1  # "grew up | watching it"
            elif opened or not (is_left_behind or words.is_free(word)):
                break
            self.relation.append(word)
            self.predicate.last = word
            word += 1

    def _take_pair(self, first: int) -> None:
        """As in "moved up and down"."""
        pair = range(first, first + 3)
        self.arguments = [each for each in self.arguments if each.part.last not in pair]
        if all(each.marker not in pair for each in self.arguments):
            self.relation += pair
            self.predicate.last = pair[-1]

    def _take_marker(self, argument: Argument) -> None:
        """The object's preposition joins the relation, with any adverb that stands before it."""
        start, marker, first = self.predicate.last + 1, argument.marker, argument.part.first
        for each in self.arguments if marker == first else ():
            if each.part.last == first - 1 and _is_lone_preposition(self.words, each):
                self.arguments.remove(each)
                marker -= 1
                break
        if start < marker and self._is_light(range(start, marker), marker < first):
            self.arguments = [each for each in self.arguments if not start <= each.marker < marker]
            marker = start
        if marker < first:
            forms, own = self.words.forms, self.relation
            own += [w for w in range(marker, first) if forms[w] not in _IDLE and w not in own]

    def _is_light(self, gap: range, has_marker: bool) -> bool:
        """Whether the words between a verb and its object are only adverbs and prepositions."""
        words, inside = self.words, [each for each in self.arguments if each.marker in gap]
        if has_marker and [(a.role, a.marker, a.part.last) for a in inside] == [
            ("manner", gap[0], gap[-1])
        ]:
            return True
        is_light = len(gap) <= _MAX_GAP and all(words.tags[word] in _LIGHT for word in gap)
        is_pair = words.forms[gap[0] : gap[0] + 2] == ["not", "only"]
        return is_light and not is_pair and all(each.part.last in gap for each in inside)

    def _describe(self) -> None:
        """An adjective that has no object is itself the object of "be"."""
        words, adjective = self.words, self.verb
        copula = max(w for w in self.group.words if words.forms[w] in english.COPULAS)
        is_own = self.group.words[-2:-1] == [adjective - 1] and copula + 8 > adjective
        own = [w for w in words.below(adjective) if copula < w <= adjective] if is_own else []
        first = min([w for w in own if words.forms[w] not in english.NEGATIONS], default=adjective)
        if first - 2 > copula and words.is_hyphen(first - 1):  # "mean-spirited"
            first -= 2
        while first - 1 > copula and words.forms[first - 1] in english.DEGREES:
            first -= 1
        first += words.forms[first - 1 : first + 1] == ["not", "only"]
        self.relation = [word for word in self.group.words if word < first]
        self.object = Part(first, adjective, adjective)
        if words.forms[adjective + 1] in ("than", "that", "as"):  # "more | useful than gold"
            self.object.last = max(
                [adjective, *(max(words.below(w)) for w in own if w != adjective)]
            )
            self.arguments = [
                each
                for each in self.arguments
                if each.marker not in range(first, self.object.last + 1)
            ]
        self.predicate = Part(copula, copula, copula)

    def _promote(self) -> None:
        """With no object, the first phrase after the verb is one: "lives in | a cottage"."""
        words = self.words
        after = [a for a in self.arguments if a.part.first > self.verb and a.role != "manner"]
        after = [a for a in after if not _is_set_phrase(words, a)]
        after = [a for a in after if words.forms[a.marker - 1] != ","] or after
        nouns = takewhile(lambda a: not words.is_clause(a.part.head) or _is_thing(words, a), after)
        if chosen := next((a for a in self.arguments if a.part.head == self.noun), None):
            marker = chosen.part.last + 1 + (words.forms[chosen.part.last + 1] == ",")
            if words.forms[marker] in english.PREPOSITIONS:  # "the town in which we met"
                self.relation.append(marker)
            elif words.forms[marker] in ("where", "when"):
                self.relation.append("in")
        elif not (chosen := min(nouns, key=lambda a: a.role == "time", default=None)):
            return
        self.object = chosen.part
        if chosen.role not in ("time", "place"):
            self.arguments.remove(chosen)
        self._take_marker(chosen)
        markers = range(chosen.marker, chosen.part.first)
        self.target = next((a for a in words.incoming[chosen.part.head] if a.head in markers), None)


def _is_particle(words: Phrases, argument: Argument, word: int) -> bool:
    """As in "wrote it down", where the parser makes "down" a modifier."""
    return argument.marker == argument.part.last == word and words.tags[word] == "RP"


def _is_thing(words: Phrases, argument: Argument) -> bool:
    """Whether a clause stands for a noun, as in "talked about what it means"."""
    return words.forms[argument.part.first] == "what" and argument.marker < argument.part.first


def _is_set_phrase(words: Phrases, argument: Argument) -> bool:
    """Or a comparison, such as "as well as it should"."""
    marker, first = words.forms[argument.marker], words.forms[argument.marker + 1]
    is_degree = marker == "as" and first in ("well", "much", "little", "many", "far", "long")
    return is_degree or (marker, first) in english.SET_PHRASES


def _is_lone_preposition(words: Phrases, argument: Argument) -> bool:
    """One that the parser parted from its object."""
    return argument.marker == argument.part.last and words.tags[argument.marker] in ("IN", "TO")


def _leads_to(words: Phrases, first: Argument, second: Argument) -> bool:
    """Whether two arguments are one phrase: "with | a key", "in line | with the law"."""
    if second.marker == second.part.first:
        return _is_lone_preposition(words, first) and words.tags[second.marker] != "IN"
    is_set = tuple(words.forms[first.marker : second.marker]) in english.SET_PHRASES
    return is_set and words.forms[second.marker] == "with"


def _apart(words: Phrases, arguments: list[Argument], target: Argument | None) -> list[Argument]:
    """In the order of the text, without those that are inside another or inside the object."""
    if len(arguments) > 1:
        arguments.sort(key=lambda each: (each.marker, -each.part.last))
    kept: list[Argument] = []
    for each in arguments:
        is_inside = target and target.marker <= each.marker and each.part.last <= target.part.last
        if not is_inside and not (kept and each.part.last <= kept[-1].part.last):
            if kept and each.marker <= (end := kept[-1].part.last) < each.part.head:
                each.marker, each.part.first = end + 1, max(each.part.first, end + 1)
            if kept and each.marker == kept[-1].part.last + 1 and _leads_to(words, kept[-1], each):
                each.marker = kept.pop().marker
                each.role = " ".join(words.forms[each.marker : each.part.first])
            kept.append(each)
    return kept
