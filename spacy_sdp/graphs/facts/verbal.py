"""The facts of clauses: a verb, or "be" with an adjective or a preposition, and its arguments."""

from itertools import islice, product

from spacy_sdp.core import Arc
from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.complements import Predication
from spacy_sdp.graphs.facts.draft import Argument, Draft, Part
from spacy_sdp.graphs.facts.expletives import existence, find_there
from spacy_sdp.graphs.facts.groups import find_group
from spacy_sdp.graphs.facts.moods import OPENERS, clause_stance, follows_denial, opened
from spacy_sdp.graphs.facts.phrases import BARE, FULL, Conjunct, Phrases, Size
from spacy_sdp.graphs.facts.words import VERB

_MAX_COPIES = 100  # of one clause, for its coordinated subjects and objects
_HALF = ["and", "a", "half"]
_REACH = 30  # words either way, in which to look for a tense

Choice = tuple[Part | None, bool]  # a conjunct, and whether it is negated


def clause_facts(words: Phrases, size: Size, said: dict[int, range]) -> list[Draft]:
    """From the last predicate to the first, so that "wants to" is part of the verb after it."""
    # A participle may have no argument at all, as in "Born in Lima, she" and "after resting".
    kinds, arguments = words.kinds, words.arguments
    verbs = words.predicates.copy()
    for word in words.parents:
        if kinds[word] is VERB and not arguments[word] and words.tags[word] in ("VBG", "VBN"):
            verbs.add(word)
    drafts = []
    taken: set[int] = set()
    for word in sorted(verbs, reverse=True):
        if word not in taken and (group := find_group(words, word)):
            taken |= group.members
            drafts += _Clause(words, group, size).facts(said.get(word))
    return drafts


class _Clause(Predication):
    def facts(self, said: range | None) -> list[Draft]:
        words, group = self.words, self.group
        there = find_there(words, group) if "there" in words.used else None
        self.find_object(said, may_promote=there is None)
        stance = clause_stance(words, group)
        for each in self.arguments:
            if each.role in ("if", "unless") and self._is_condition(each):
                stance = stance._replace(mood="conditional")
        is_denied = stance.is_denied and english.DENYING.isdisjoint(group.forms[:-1])
        is_denied = is_denied or (words.may_deny and follows_denial(words, group))
        negated = group.is_negated != is_denied
        if self.size is FULL and self._is_bare_passive():
            self.relation.insert(0, self._copula())
        if negated and self.relation[-1] == self.verb and words.forms[self.verb + 1] == "n't":
            self.relation.append(self.verb + 1)  # "there aren't"
        if negated and not self._shows_denial():
            has_more = len(self.relation) > 1 and self.relation[0] != self.verb
            self.relation.insert(has_more or group.forms[0] in english.COPULAS, "not")
        for each in self.arguments:
            negated = negated or (each.role == "recipient" and words.is_negative(each.part.head))
        subjects, objects = self._subjects(), self._objects()
        if first := subjects[0][0]:
            opener = (first.first if there is None else there) - 1
            if words.forms[opener] in OPENERS:
                stance = opened(words, group, stance, opener)
        is_conjunct, drafts = len(subjects) * len(objects) > 1, []
        pairs = (
            islice(product(subjects, objects), _MAX_COPIES)
            if is_conjunct
            else [(subjects[0], objects[0])]
        )
        for (doer, no_doer), (thing, no_thing) in pairs:
            draft = Draft(
                group.kind,
                doer,
                self.relation,
                thing,
                self.predicate,
                self.arguments,
                negated or no_doer or no_thing,
                stance,
                is_conjunct,
                self.noun,
            )
            drafts.append(draft if there is None else existence(words, draft, there))
        return drafts

    def _is_condition(self, argument: Argument) -> bool:
        """Unlike "as if", "even if" and "most, if not all"."""
        before, first, after = (self.words.forms[argument.marker + step] for step in (-1, 0, 1))
        return before not in ("as", "even", "than") and first != "even" and after != "not"

    def _is_bare_passive(self) -> bool:
        """Whether it would read as an active, with no "was" before it."""
        group, tag = self.group, self.words.tags[self.verb]
        if (
            group.kind == "verb"
            and tag != "VBN"
            and group.subject
            and group.subject.label == "ARG1"
        ):
            return False
        is_top = self.words.parents[self.verb] is None
        if not group.subject or (tag == "VBD" and is_top and group.subject.label != "ARG3"):
            return False
        if group.subject.label == "ARG1" and group.kind != "implied":  # "found him shot in the leg"
            has_object = self.target is not None and self.target.head == self.verb
            if tag != "VBN" or has_object or is_top or self.verb in self.words.earlier:
                return False
        elif group.kind == "implied" and tag != "VBN":
            return False
        has_own = not english.AUXILIARIES.isdisjoint(group.forms)
        has_own = has_own or any(self.words.kinds[word] is VERB for word in group.words[:-1])
        return not (has_own or group.forms[-1].endswith("ing") or group.kind == "infinitive")

    def _copula(self) -> str:
        """In the past, unless the rest of the sentence is in the present."""
        words, subject, sentence = self.words, self.group.subject, self.words.sentence(self.verb)
        start, stop = (
            max(sentence.start, self.verb - _REACH),
            min(sentence.stop, self.verb + _REACH),
        )
        tags = words.tags[start:stop]
        is_present = "VBD" not in tags and ("VBZ" in tags or "VBP" in tags or "MD" in tags)
        is_present = is_present and all(each.role != "time" for each in self.arguments)
        doer = subject.dependent if subject else -1
        is_plural = words.is_plural(doer) or (
            words.tags[doer] == "CD" and words.forms[doer] in english.SEVERAL
        )
        return (("was", "were"), ("is", "are"))[is_present][is_plural]

    def _shows_denial(self) -> bool:
        forms = [self.words.forms[word] for word in self.relation if isinstance(word, int)]
        return "yet" in forms or not english.DENIALS.isdisjoint(forms + self.group.forms)

    def _subjects(self) -> list[Choice]:
        if not (arc := self.group.subject):
            return [(None, False)]
        start = self.group.words[0]
        if start < arc.dependent:  # "Did Ann leave?", "said Ann"
            start = next((word for word in self.group.words if word > arc.dependent), self.verb)
        words, word = self.words, arc.dependent
        if words.tags[word] == "PRP" and not words.children[word] and word not in words.continued:
            return [(Part(word, word, word, arc.score), False)]  # the commonest case
        return self._choices(arc, start, words.conjuncts(arc))

    def _objects(self) -> list[Choice]:
        arc, part = self.target, self.object
        if not (arc and part) or self.words.is_clause(part.head):
            return [(part, False)]
        is_plain = arc.dependent == part.head > self.verb and part.head not in self.words.continued
        if is_plain and not self.words.is_negative(part.head):
            return [(part, False)]
        found = self.words.conjuncts(arc)
        if len(found) == 1 and found[0].word == part.head > self.verb:
            return [(part, found[0].negated)]
        if self.group.is_negated and "but" in (
            between := self.words.forms[part.head : found[-1].word]
        ):
            found = [
                each for each in found if each.word < part.head + between.index("but")
            ] or found
        is_past_verb = arc.dependent > arc.head and self.verb > arc.head
        return self._choices(arc, self.verb if is_past_verb else arc.head, found)

    def _choices(self, arc: Arc, boundary: int, found: list[Conjunct]) -> list[Choice]:
        words = self.words
        is_joint = len(found) > 1 and self._is_joint(arc, found)
        size = BARE if self.noun == arc.dependent else self.size
        choices: list[Choice] = []
        for each in found[:1] if is_joint else found:
            word = each.word
            first, last = words.phrase(word, boundary, size, is_joint)
            if words.forms[first - 1] == "whose" and (owners := words.determiners(word)):
                first = min(first, words.leftmost(owners[0], -1))  # "the man whose son | left"
            elif words.forms[word + 2] in ("which", "whom") and (whole := words.edge(word, "part")):
                first = min(first, words.leftmost(whole.dependent, -1))  # "men, two of whom | left"
                last = max(last, word + 2)
            elif word == self.noun and words.forms[first - 1] == "of":
                first = _with_quantity(words, first)
            if word == self.noun and last > word + 1 and words.tags[word + 1] in ("WDT", "WP"):
                last = word  # not "a virus that last year | struck"
            is_negative = each.negated and word != self.noun  # "nor those who left"
            choices.append((Part(first, last, word, each.score), is_negative))
        return choices

    def _is_summed(self, arc: Arc) -> bool:
        """As in "fees and rents rose 5%" and "won gold and silver respectively"."""
        forms, is_subject = self.words.forms, arc is self.group.subject
        if is_subject and self.object and forms[self.object.head] in english.MEASURES:
            return True
        near = forms[self.verb : self.verb + _REACH] if "respectively" in self.words.used else ()
        return "respectively" in near

    def _is_joint(self, arc: Arc, found: list[Conjunct]) -> bool:
        """Whether the conjuncts would say something else, or lose a shared word, if taken apart."""
        words, first, last = self.words, found[0].word, found[-1].word
        between, verb = words.forms[first:last], words.forms[self.verb]
        is_range = "between" in (words.forms[arc.head], words.forms[words.leftmost(first, -1) - 1])
        if is_range or verb in english.JOINT or "&" in between or self._is_summed(arc):
            return True
        if words.forms[last] in ("anything", "something", "whatever") and between[-1:] == ["or"]:
            return True
        is_quoted = words.tags[first - 1] == "``" and "''" not in words.tags[first:last]
        if (is_quoted and words.is_name(first)) or words.forms[last - 2 : last + 1] == _HALF:
            return True
        if self.size is BARE or any(each.negated for each in found):
            return False
        is_class = arc is self.group.subject and verb in ("are", "were")  # "A and B are friends"
        if is_class or "/" in between or ("or" in between and not self.group.is_negated):
            return True
        if words.is_name(last) or words.determiners(last) or words.forms[last] in english.PRONOUNS:
            return False
        is_followed = words.forms[first + 1] in english.CONJUNCTIONS and any(
            child > last for child, _ in words.children[first] + words.children[last]
        )
        is_counted = "CD" in words.tags[max(first - 2, 0) : first]  # "30 pupils and teachers"
        is_counted = is_counted and words.is_plural(last) and "CD" not in words.tags[first:last]
        is_shared = is_counted or (bool(words.determiners(first)) and not words.is_name(first))
        is_described = (
            words.tags[first - 1] in ("JJ", "JJR")
            and all(  # "different skills and interests"
                words.is_plural(each.word) and words.leftmost(each.word, first) == each.word
                for each in found[1:]
            )
        )
        return is_followed or is_shared or is_described


def _with_quantity(words: Phrases, first: int) -> int:
    """Where "dozens of lawyers" starts: it is they who called, and not lawyers at large."""
    is_bare = words.tags[first] not in ("DT", "PRP$", "CD") and first - 2 in words.parents
    is_counted = is_bare and words.forms[first - 2] in english.QUANTITIES
    if not is_counted:
        return first
    first = words.leftmost(first - 2, -1)
    return first - (words.tags[first - 1] == "$")
