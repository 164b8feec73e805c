"""The matcher's patterns, checked and compiled."""

import operator
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from spacy.schemas import validate_token_pattern
from spacy.tokens import Token

from spacy_sdp.core import Edge, SdpError

Order = Callable[[int, int], bool]  # of the left node's place among the words, and the right one's

_ORDERS: dict[str, Order] = {
    "+": lambda left, right: right == left + 1,
    "-": lambda left, right: right == left - 1,
    "++": operator.lt,
    "--": operator.gt,
}
# Each operator's way through the graph, if any, and the order that it asks of the two words.
OPERATORS: dict[str, tuple[str | None, Order]] = {
    **{way: (way, operator.ne) for way in (">", "<", "<>", ">>", "<<", "$")},
    **{way + sign: (way, order) for way in "><$" for sign, order in _ORDERS.items()},
    **{name: (None, _ORDERS[sign]) for name, sign in {".": "+", ".*": "++"}.items()},
    **{name: (None, _ORDERS[sign]) for name, sign in {";": "-", ";*": "--"}.items()},
}
_NODE_KEYS = ("RIGHT_ID", "RIGHT_ATTRS")
_EDGE_KEYS = ("LEFT_ID", "REL_OP", "EDGE_LABEL", "MIN_SCORE", "OP", "CONJUNCTS")


class Relation(NamedTuple):
    left: int  # the nodes' numbers
    right: int
    way: str | None
    order: Order
    allows: Callable[[Edge], bool]
    op: str | None  # "?" if it is optional, and "!" if it is forbidden
    conjunct_score: float | None  # the least for the coordinations that it follows, if it does
    owner: int  # the optional or forbidden relation that it is part of, or -1


class Pattern(NamedTuple):
    nodes: list[dict[str, Any]]  # each node's token attributes
    relations: list[Relation]
    owners: list[int]  # the optional or forbidden relation that each node is part of, or -1


def compile_pattern(parts: Any) -> Pattern:
    if not isinstance(parts, list | tuple) or not parts:
        raise SdpError(f"a pattern is a non-empty list of dicts, not {parts!r:.60}")
    pattern = Pattern([], [], [])
    names: dict[str, int] = {}
    for number, part in enumerate(parts):
        try:
            _add_part(part, pattern, names)
        except SdpError as error:
            raise SdpError(f"dict {number}: {error}") from None
    return pattern


def _add_part(part: Any, pattern: Pattern, names: dict[str, int]) -> None:
    if not isinstance(part, dict):
        raise SdpError(f"expected a dict, not {part!r:.60}")
    allowed = _NODE_KEYS + _EDGE_KEYS if names else _NODE_KEYS
    if unknown := [key for key in part if key not in allowed]:
        raise SdpError(f"it can't have {unknown[0]!r}, only {', '.join(allowed)}")
    for key in ("RIGHT_ID", "LEFT_ID", "REL_OP") if names else ("RIGHT_ID",):
        if not isinstance(part.get(key), str):
            raise SdpError(f"it needs a string as {key}")
    name = part["RIGHT_ID"]
    if names and (part["LEFT_ID"] not in names or part["LEFT_ID"] == name):
        raise SdpError(f"LEFT_ID {part['LEFT_ID']!r} must be the RIGHT_ID of another, earlier dict")
    is_new, op = name not in names, part.get("OP")
    if op not in (None, "?", "!") or (op == "?" and not is_new):
        raise SdpError(f"OP is '!' or, for a new node, '?', and not {op!r}")
    if not is_new and "RIGHT_ATTRS" in part:
        raise SdpError(f"{name!r} is defined already; to relate it again, leave out RIGHT_ATTRS")
    ends = [names[each] for each in (part.get("LEFT_ID"), name) if each in names]
    owner = max((pattern.owners[node] for node in ends), default=-1)
    if is_new:
        names[name] = len(names)
        pattern.nodes.append(_check_attrs(part.get("RIGHT_ATTRS")))
        pattern.owners.append(len(pattern.relations) if op else owner)
    if "LEFT_ID" in part:
        pattern.relations.append(_relation(part, names[part["LEFT_ID"]], names[name], owner))


def _check_attrs(attrs: Any) -> dict[str, Any]:
    if not isinstance(attrs, dict):
        raise SdpError("a new node needs a dict as RIGHT_ATTRS, which may be empty")
    if "OP" in map(str.upper, map(str, attrs)):
        raise SdpError(
            "a node is one token, so RIGHT_ATTRS can't have OP; put '?' or '!' beside RIGHT_ID"
        )
    if errors := validate_token_pattern([attrs]):
        raise SdpError(f"in RIGHT_ATTRS, {errors[0]}")
    if unknown := [name for name in attrs.get("_", ()) if not Token.has_extension(name)]:
        raise SdpError(f"there is no Token extension {unknown[0]!r}")
    return attrs


def _relation(part: dict[str, Any], left: int, right: int, owner: int) -> Relation:
    if part["REL_OP"] not in OPERATORS:
        raise SdpError(f"REL_OP is one of {' '.join(OPERATORS)}, not {part['REL_OP']!r}")
    way, order = OPERATORS[part["REL_OP"]]
    if way is None and part.keys() & {"EDGE_LABEL", "MIN_SCORE", "CONJUNCTS"}:
        raise SdpError(
            f"{part['REL_OP']!r} follows no edge, so it takes no label or score, and no CONJUNCTS"
        )
    if not isinstance(follows := part.get("CONJUNCTS", False), bool):
        raise SdpError(f"CONJUNCTS is True or False, not {follows!r}")
    min_score = part.get("MIN_SCORE", 0)
    if not isinstance(min_score, int | float) or not 0 <= min_score <= 1:
        raise SdpError(f"MIN_SCORE is from 0 to 1, not {min_score!r}")
    tests = _label_tests(part.get("EDGE_LABEL", {"NOT_IN": []}))

    def allows(edge: Edge) -> bool:
        return edge.score >= min_score and all(test(edge.label) for test in tests)

    return Relation(
        left, right, way, order, allows, part.get("OP"), min_score if follows else None, owner
    )


def _label_tests(wanted: Any) -> list[Callable[[str], object]]:
    conditions = {"IN": [wanted]} if isinstance(wanted, str) else wanted
    if not isinstance(conditions, dict) or not conditions:
        raise SdpError(f"EDGE_LABEL is a string, or a dict of IN, NOT_IN or REGEX, not {wanted!r}")
    return [_label_test(*condition) for condition in conditions.items()]


def _label_test(kind: str, value: Any) -> Callable[[str], object]:
    if kind == "REGEX" and isinstance(value, str):
        try:
            return re.compile(value).search
        except re.error as error:
            raise SdpError(f"the REGEX {value!r} is malformed: {error}") from None
    is_labels = isinstance(value, list | tuple | set) and all(isinstance(v, str) for v in value)
    if kind not in ("IN", "NOT_IN") or not is_labels:
        raise SdpError("in EDGE_LABEL, IN and NOT_IN take lists of strings, and REGEX a string")
    return lambda label: (label in value) == (kind == "IN")
