"""Matching patterns of words and edges, as `DependencyMatcher` does for syntax trees."""

import re
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from functools import cache
from typing import Any, NamedTuple

from spacy.matcher import Matcher
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from spacy_sdp.core import Edge, SdpError
from spacy_sdp.core.words import columns, space_mask
from spacy_sdp.query.patterns import Pattern, Relation, compile_pattern
from spacy_sdp.query.walking import neighbours, search

Match = tuple[int, list[Any]]  # the key's hash, and a token index or None for each node
Words = tuple[int, ...]  # a token index for each node, or -1
Callback = Callable[[Any, Any, int, list[Match]], object]

_PREDICTED = ("LEMMA", "TAG", "POS", "MORPH", "DEP")
_COORDINATION = re.compile(r"conj(:.+)?|coo|coord_ARG\d|_(?!rather|instead).+_c")


class _Rule(NamedTuple):
    pattern: Pattern
    tokens: Matcher  # finds each node's candidates, under the node's number


class EdgeMatcher:
    """Finds patterns among the edges that a subclass reads from a text."""

    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab
        self._given: dict[int, tuple[Callback | None, list[Any]]] = {}
        self._rules: dict[int, list[_Rule]] = {}

    def add(
        self, key: str | int, patterns: Sequence[Any], *, on_match: Callback | None = None
    ) -> None:
        """Add patterns under a key, after any that it has. If one is bad, none is added."""
        if not isinstance(key, str | int):
            raise SdpError(f"A key is a string or its hash, not {key!r}.")
        if on_match is not None and not callable(on_match):
            raise SdpError(f"on_match must be a function or None, not {on_match!r}.")
        if not isinstance(patterns, list | tuple) or any(isinstance(p, dict) for p in patterns):
            raise SdpError(f"{key!r} needs a list of patterns, as in add({key!r}, [pattern]).")
        patterns, rules = deepcopy(list(patterns)), []
        for number, parts in enumerate(patterns):
            try:
                rules.append(self._compile(parts))
            except ValueError as error:
                raise SdpError(f"Pattern {number} of {key!r} is refused: {error}") from None
        match_id = self.vocab.strings.add(key) if isinstance(key, str) else key
        self._given[match_id] = on_match, self.get(key, (None, []))[1] + patterns
        self._rules.setdefault(match_id, []).extend(rules)

    def get(self, key: str | int, default: Any = None) -> Any:
        """A key's callback and patterns."""
        return self._given.get(self.vocab.strings.as_int(key), default)

    def remove(self, key: str | int) -> None:
        if key not in self:
            raise SdpError(f"The matcher has no patterns under {key!r}.")
        match_id = self.vocab.strings.as_int(key)
        del self._given[match_id], self._rules[match_id]

    def __contains__(self, key: str | int) -> bool:
        return self.get(key) is not None

    has_key = __contains__

    def __len__(self) -> int:
        return len(self._given)

    def __call__(self, text: Doc | Span) -> list[Match]:
        """Every match once, with a different word for each node. Indices count within a Span."""
        if not isinstance(text, Doc | Span):
            raise SdpError(f"The matcher takes a Doc or a Span, not {type(text).__name__}.")
        span, matches = text[:], []
        if span.text.strip():
            edges = self._edges(text)
            for match_id, rules in self._rules.items():
                found = {words for rule in rules for words in _Search(rule, span, edges)}
                matches += [
                    (match_id, [None if i < 0 else i - span.start for i in words])
                    for words in sorted(found)
                ]
        for index, (match_id, _) in enumerate(matches):
            if on_match := self._given[match_id][0]:
                on_match(self, text, index, matches)
        return matches

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_rules": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._rules = {key: [*map(self._compile, each)] for key, (_, each) in self._given.items()}

    def _compile(self, parts: Any) -> _Rule:
        rule = _Rule(compile_pattern(parts), Matcher(self.vocab))
        try:
            for node, attrs in enumerate(rule.pattern.nodes):
                rule.tokens.add(node, [[attrs]])
        except re.error as error:
            raise SdpError(f"the REGEX {error.pattern!r} is malformed: {error}") from None
        return rule

    def _edges(self, text: Doc | Span) -> list[Edge]:
        raise NotImplementedError


class _Search:
    """The matches of one pattern, built node by node."""

    def __init__(self, rule: _Rule, span: Span, edges: Sequence[Edge]) -> None:
        _require_annotations(rule.pattern, span.doc)
        self.relations = rule.pattern.relations
        self.candidates: list[set[int]] = [set() for _ in rule.pattern.nodes]
        for node, start, _ in rule.tokens(span):
            if not span[start].text.isspace():
                self.candidates[node].add(span.start + start)
        self.places = dict(enumerate((~space_mask(span)).cumsum().tolist(), span.start))
        self.related = [cache(_follow(relation, edges, span)) for relation in self.relations]

    def __iter__(self) -> Iterator[Words]:
        absent = (-1,) * (len(self.candidates) - 1)
        return iter(self._solve([(word, *absent) for word in self.candidates[0]], -1))

    def _solve(self, partial: list[Words], owner: int) -> list[Words]:
        """Add one part's required nodes, and then its optional ones, and drop what it forbids."""
        own = [(n, each.op) for n, each in enumerate(self.relations) if each.owner == owner]
        for number, op in sorted(own, key=lambda each: each[1] is not None):
            extended = []
            for words in partial:
                found = self._extend(words, number)
                found = self._solve(found, number) if op else found
                extended += ([] if found else [words]) if op == "!" else found or [words] * bool(op)
            partial = extended
        return partial

    def _extend(self, words: Words, number: int) -> list[Words]:
        relation, (node, right) = self.relations[number], self.relations[number][:2]
        if (left := words[node]) < 0:
            return []
        found = {w for w in self.related[number](left) if self._in_order(relation, left, w)}
        if any(right in earlier[:2] for earlier in self.relations[:number]) or not right:
            return [words] if words[right] in found else []
        fitting = (found & self.candidates[right]).difference(words)
        return [(*words[:right], word, *words[right + 1 :]) for word in fitting]

    def _in_order(self, relation: Relation, left: int, right: int) -> bool:
        return relation.order(self.places[left], self.places[right])


def _require_annotations(pattern: Pattern, doc: Doc) -> None:
    """spaCy's Matcher misses those that a pattern asks for with IN or REGEX. NOT_IN can match
    without them."""
    asked = {
        name.upper()
        for attrs in pattern.nodes
        for name, value in attrs.items()
        if not (isinstance(value, dict) and [*map(str.upper, value)] == ["NOT_IN"])
    }
    for attr in _PREDICTED:
        if attr in asked and not doc.has_annotation(attr):
            raise SdpError(
                f"A pattern asks for {attr}, which the Doc lacks. Match LOWER instead, or add the "
                f"parser to a pipeline that sets {attr}."
            )


def _follow(relation: Relation, edges: Sequence[Edge], span: Span) -> Callable[[int], Any]:
    """From a word to those that the relation's way reaches. With no way, that is its sentence."""
    sentences = (columns(span, "SENT_START")[0] == 1).cumsum()
    allowed = list(filter(relation.allows, edges))
    if (least := relation.conjunct_score) is not None:
        allowed = _with_conjuncts(allowed, [edge for edge in edges if edge.score >= least])
    down = neighbours(allowed, directed=True)
    up = neighbours((Edge(e.dependent, e.head, e.label, e.score) for e in allowed), directed=True)

    def related(word: int) -> Any:
        match relation.way:
            case ">>" | "<<":
                return search(down if relation.way == ">>" else up, [word])
            case "$":
                return [other for head, _ in up[word] for other, _ in down[head]]
            case None:
                own = sentences[word - span.start]
                return range(*span.start + sentences.searchsorted([own, own + 1]))
        steps = down[word] * (">" in relation.way) + up[word] * ("<" in relation.way)
        return [other for other, _ in steps]

    return related


def _with_conjuncts(allowed: Sequence[Edge], edges: Sequence[Edge]) -> list[Edge]:
    """Each edge, and a copy of it to each word that is coordinated with its dependent."""
    links = neighbours((e for e in edges if _COORDINATION.fullmatch(e.label)), directed=True)
    return [
        edge._replace(dependent=edge.head.doc[word])
        for edge in allowed
        for word in search(links, [edge.dependent.i])
    ]
