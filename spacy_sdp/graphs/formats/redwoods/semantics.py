"""An MRS as a graph of predications, with its variables and handles resolved."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from delphin.mrs import MRS

# Adjectives, adverbs, prepositions and degree words.
_MODIFIER = re.compile(r"_[^_]+_[apx](_.*)?|loc_nonsp|temp_loc_x|unspec_manner")


@dataclass(eq=False, slots=True)
class Node:
    """A predication. `variables` has all its roles, and `arguments` those that are filled."""

    predicate: str
    start: int
    end: int
    variables: dict[str, str]
    properties: dict[str, str]  # of its own variable, ARG0
    scope: list["Node"] = field(repr=False)  # the predications with its label, itself included
    arguments: dict[str, "Node"] = field(default_factory=dict, repr=False)

    @property
    def is_surface(self) -> bool:
        """Whether the predicate is a word's own, and not one of the grammar's abstract ones."""
        return self.predicate.startswith("_")

    @property
    def is_quantifier(self) -> bool:
        return "RSTR" in self.variables

    @property
    def is_conjunction(self) -> bool:
        return self.predicate.endswith(("_c", "_c_not", "implicit_conj"))

    @property
    def is_loose(self) -> bool:
        """Whether this is a modifier and the MRS doesn't say of what."""
        is_open = self.sort("ARG1") in ("e", "i", "u") and "ARG1" not in self.arguments
        return is_open and bool(_MODIFIER.fullmatch(self.predicate))

    def sort(self, role: str) -> str:
        """The kind of variable in a role: `x` instance, `e` event, `h` handle, and so on."""
        return self.variables.get(role, "")[:1]


def resolve(mrs: "MRS") -> tuple[list[Node], Node | None]:
    """The predications, linked to their arguments, and the top one."""
    nodes = []
    scopes: dict[str, list[Node]] = defaultdict(list)
    owners: dict[str, Node] = {}
    for ep in mrs.rels:
        own = ep.args.get("ARG0")
        properties = mrs.variables.get(own, {})
        node = Node(ep.predicate, ep.cfrom, ep.cto, ep.args, properties, scopes[ep.label])
        nodes.append(node)
        node.scope.append(node)
        if own and not node.is_quantifier and (own not in owners or node.is_conjunction):
            owners[own] = node
    _link(nodes, owners)

    index = owners.get(mrs.index)
    heads = {label: _head(scope, index) for label, scope in scopes.items()}
    for head in heads.values():
        _attach_loose_modifiers(head)
    heads |= {qeq.hi: heads[qeq.lo] for qeq in mrs.hcons if qeq.lo in heads}
    _link(nodes, heads)
    _widen_conjuncts(nodes)
    return nodes, heads.get(mrs.top, index)


def _link(nodes: list[Node], targets: dict[str, Node]) -> None:
    for node in nodes:
        for role, variable in node.variables.items():
            target = targets.get(variable, node)
            if target is node or not role.startswith("ARG"):
                continue
            if role != "ARG0":
                node.arguments[role] = target
            elif node.is_quantifier:
                node.arguments["BV"] = target


def _head(scope: list[Node], index: Node | None) -> Node:
    """Of the predications that share a label, the one that the others modify."""
    conjuncts = [part for node in scope if node.is_conjunction for part in node.arguments.values()]

    def modifies(node: Node) -> bool:
        if node.is_conjunction:  # a modifier only if what it joins are modifiers
            first = node.arguments.get("ARG1")
            return first in scope and not first.is_conjunction and modifies(first)
        return node.predicate == "relative_mod" or any(
            argument in scope for argument in node.arguments.values()
        )

    def rank(node: Node) -> tuple[bool, ...]:
        return (
            not node.is_quantifier,
            modifies(node),
            node in conjuncts,
            node is not index,
            node.sort("ARG0") != "x",
            node.is_loose,
            node.properties.get("TENSE", "untensed") == "untensed",
        )

    return scope[0] if len(scope) == 1 else min(scope, key=rank)


def _attach_loose_modifiers(head: Node) -> None:
    """Fill the argument that the MRS leaves open in "almost all", "even if" and "and then"."""
    complements = [
        argument
        for node in head.scope
        for role, argument in node.arguments.items()
        if role != "ARG1" or node.is_conjunction
    ]
    host = head
    for node in head.scope:
        if node.is_conjunction and node.sort("ARG2") == "e":
            host = node.arguments.get("ARG2", host)
        elif node is head or node is host or node in complements:
            continue
        elif node.is_loose or node.predicate == "relative_mod":  # a relative clause with no noun
            node.arguments["ARG1"] = host


def _widen_conjuncts(nodes: list[Node]) -> None:
    """Point conjunctions at the outermost operator of each clause, as handles do."""
    operators = {
        node.arguments["ARG1"]: node
        for node in nodes
        if node.sort("ARG1") == "h" and "ARG1" in node.arguments and not node.is_conjunction
    }
    for node in nodes:
        for role, part in node.arguments.items() if node.is_conjunction else ():
            while node.sort(role) == "e" and part not in node.scope and part in operators:
                part = node.arguments[role] = operators.pop(part)
