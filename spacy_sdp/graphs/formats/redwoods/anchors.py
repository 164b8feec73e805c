"""Which word stands for each predication."""

import re

from spacy_sdp.graphs.formats.redwoods.semantics import Node
from spacy_sdp.graphs.formats.redwoods.tokens import Token

# Constructions that become one edge, from their ARG2 to their ARG1, and its label.
RELATIONS = {
    "addressee": "discourse",
    "appos": "appos",
    "compound": "compound",
    "discourse": "discourse",
    "fw_seq": "compound",  # foreign or quoted words
    "loc_nonsp": "loc",
    "measure": "measure",
    "mod": "subord",
    "num_seq": "compound",
    "of_p": "of",
    "parenthetical": "paren",
    "poss": "poss",
    "relative_mod": "subord",
    "subord": "subord",
    "temp_loc_x": "loc",
    "unspec_manner": "manner",
    "with_p": "subord",
}
# Predications that never have a word of their own, and the roles that stand in, best first.
_STAND_INS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(RELATIONS, ("ARG2", "ARG1")),
    **dict.fromkeys(["comp_equal", "eventuality", "ne_x", "nominalization"], ("ARG1",)),
    **dict.fromkeys(["implicit_conj", "plus_c"], ("ARG1", "ARG2")),
    **dict.fromkeys(["plus", "times"], ("ARG3",)),
    **dict.fromkeys(["elliptical_n", "id", "minute_n"], ()),
    "unknown": ("ARG",),  # the unsaid verb of a fragment
}
# Nouns that may be left unsaid, as in "more than six" or "two thirty".
_UNSAID = ("elliptical_n", "generic_entity", "minute_n", "part_of")

_WORDLIKE = re.compile(r"[\w&%$#@+=<>]")
_CONTRACTED_NOT = re.compile(r"n[’']?t", re.IGNORECASE)
_TRAILING = ("’s", "’", "the")  # in "Moody's" and "March the"


class Anchors:
    """Maps the predications of a sentence to the indices of its tokens.

    `words` has the tokens of each predication that comes from a word or a fixed expression.
    `auxiliaries` has, for each contracted negation, the token that it leans on.
    """

    def __init__(self, nodes: list[Node], tokens: list[Token]) -> None:
        self.tokens = tokens
        self.words: dict[Node, list[int]] = {}
        self.auxiliaries: dict[Node, int] = {}

        spans = {place: self._span(*place) for place in {(node.start, node.end) for node in nodes}}
        covered = [set(span) for span in spans.values() if span]
        negated = {(node.start, node.end) for node in nodes if node.predicate == "neg"}
        for node in nodes:
            span = spans[node.start, node.end]
            if not span or _stand_ins(node) is not None or not self._is_spoken(node, span):
                continue
            if len(span) == 1:
                self.words[node] = span
            elif (node.start, node.end) in negated:
                self._split_negation(node, span)
            elif node.is_surface or not any(other < set(span) for other in covered):
                is_trailing = tokens[span[-1]].form in _TRAILING and node.predicate != "pron"
                self.words[node] = span[:-1] if is_trailing else span

    def __getitem__(self, node: Node | None) -> int | None:
        """A predication's last token, or else that of the predication that stands in for it."""
        return None if node is None else self._find(node, set())

    def _find(self, node: Node, seen: set[Node]) -> int | None:
        if node in self.words:
            return self.words[node][-1]
        seen.add(node)
        roles = _stand_ins(node) or ()
        candidates = [node.arguments[role] for role in roles if role in node.arguments]
        if node.predicate in _UNSAID:
            candidates += [other for other in node.scope if other.arguments.get("ARG1") is node]
        elif node.predicate == "unknown":
            candidates += node.scope
        for candidate in candidates:
            if candidate not in seen and (index := self._find(candidate, seen)) is not None:
                return index
        return None

    def _span(self, start: int, end: int) -> list[int]:
        """The tokens between two characters, less punctuation unless that is all there is."""
        span = [i for i, token in enumerate(self.tokens) if token.start < end and start < token.end]
        return [i for i in span if _WORDLIKE.search(self.tokens[i].form)] or span

    def _is_spoken(self, node: Node, span: list[int]) -> bool:
        if not _WORDLIKE.search(self.tokens[span[0]].form):
            # A mark counts only in the place of a word: a colon for "namely", a dash for "to".
            is_word = node.is_surface and "-pnct_" not in node.predicate
            return is_word or node.predicate.startswith("interval")
        # The subject of an imperative is silent, except in "let's".
        person = node.properties.get("PT"), node.properties.get("PERS")
        return node.predicate != "pron" or person != ("zero", "2")

    def _split_negation(self, node: Node, span: list[int]) -> None:
        """Share out "can't" or "must not", which the grammar treats as one word."""
        auxiliary, negation = span[:2]
        self.words[node] = [negation if node.predicate == "neg" else auxiliary]
        if node.predicate == "neg" and _CONTRACTED_NOT.fullmatch(self.tokens[negation].form):
            self.auxiliaries[node] = auxiliary


def _stand_ins(node: Node) -> tuple[str, ...] | None:
    """The roles that stand in for a predication, or `None` if it may have its own word."""
    if node.is_quantifier and not node.is_surface:
        return ("BV",)
    if node.is_conjunction and {"ARG1", "ARG2"} <= node.arguments.keys():
        return ("ARG1", "ARG2")
    if node.predicate == "temp_loc_x" and node.sort("ARG2") == "e":
        return None  # "when asked"
    return _STAND_INS.get(node.predicate)
