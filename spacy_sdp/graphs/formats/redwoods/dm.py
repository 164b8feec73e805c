"""The rules that turn predications into edges between words."""

from collections import defaultdict
from collections.abc import Iterator

from spacy_sdp.core import Arc
from spacy_sdp.graphs.formats.redwoods.anchors import RELATIONS, Anchors
from spacy_sdp.graphs.formats.redwoods.semantics import Node
from spacy_sdp.graphs.records import reaches

_Edge = tuple[int | None, int | None, str]

# Conjunctions with a label of their own. The rarer ones share `conj` with the comma.
_CONJUNCTIONS = (
    "_and_c", "_or_c", "_but_c", "_nor_c", "_then_c", "_as+well+as_c", "_rather+than_c",
)  # fmt: skip
# Constructions that become one edge, from their ARG1 to their ARG2, and its label.
_FORWARD = {
    "comp_equal": "ARG2",  # "as many as X"
    "ne_x": "discourse",  # a tag question
    "plus_c": "plus",  # hours and minutes
}
# Every label. Where edges compete for a pair of words or form a cycle, the earlier label wins.
LABELS = (
    "mwe", "neg", "BV", "poss", *_CONJUNCTIONS, "conj", "ARG1", "ARG2", "ARG3", "ARG4", "part",
    "times", "plus", "compound", "appos", "measure", "of", "loc", "manner", "subord", "paren",
    "discourse",
)  # fmt: skip


def make_arcs(nodes: list[Node], anchors: Anchors) -> list[Arc]:
    """The edges of an acyclic graph with one label for each pair of words."""
    candidates = {
        Arc(head, dependent, label)
        for node in nodes
        for head, dependent, label in _edges(node, anchors)
        if head is not None and dependent is not None and label in LABELS
    }
    arcs = []
    dependents: dict[int, set[int]] = defaultdict(set)
    for arc in sorted(candidates, key=_priority):
        is_taken = arc.dependent in dependents[arc.head]
        if not is_taken and not reaches(dependents, arc.dependent, arc.head):
            dependents[arc.head].add(arc.dependent)
            arcs.append(arc)
    return sorted(arcs)


def _edges(node: Node, anchors: Anchors) -> Iterator[_Edge]:
    """The edges that one predication gives. An end is `None` where no word stands for it."""
    predicate, word = node.predicate, anchors[node]
    ends = {role: anchors[_argument(node, role, anchors)] for role in node.arguments}
    first, second = ends.get("ARG1"), ends.get("ARG2")

    for other in anchors.words.get(node, [])[:-1]:
        yield word, other, "mwe"
    if node in anchors.auxiliaries:
        yield word, anchors.auxiliaries[node], "neg"

    if predicate in ("part_of", "generic_entity"):
        yield word, first, "part"
    elif predicate in ("mofy", "dofm"):  # the larger unit of a date heads the smaller
        is_month = first is not None and node.arguments["ARG1"].predicate == "mofy"
        yield first, word, "of" if is_month else "loc"
    elif node in anchors.words:
        for role, end in ends.items():
            yield word, end, "ARG1" if predicate == "interval_p_start" else role
    elif predicate in RELATIONS:
        yield second, first, RELATIONS[predicate]
    elif predicate in _FORWARD:
        yield first, second, _FORWARD[predicate]
    elif node.is_conjunction:
        label = predicate.removesuffix("_not")  # "not X but Y"
        yield first, second, label if label in _CONJUNCTIONS else "conj"
    elif predicate in ("times", "plus"):
        yield second, word, predicate
        yield word, first, "ARG1"


def _argument(node: Node, role: str, anchors: Anchors) -> Node:
    """A predication's argument, looking past the operators that DM doesn't attach it to."""
    argument = node.arguments[role]
    if argument in anchors.auxiliaries and anchors.auxiliaries[argument] == anchors[node]:
        return argument.arguments.get("ARG1", argument)  # "mustn't" outscopes its negation
    if role == "ARG1" and node.sort(role) == "e" and not node.is_conjunction:
        # A modifier belongs to the verb, under any negation or sentence adverb.
        seen = set()
        while argument not in seen and _is_operator(argument, anchors):
            seen.add(argument)
            argument = argument.arguments["ARG1"]
    return argument


def _is_operator(node: Node, anchors: Anchors) -> bool:
    """Whether a predication is a negation or an adverb that scopes over a clause."""
    if node.sort("ARG1") != "h" or node.arguments.keys() != {"ARG1"} or node not in anchors.words:
        return False
    tag = anchors.tokens[anchors.words[node][-1]].tag
    return node.predicate == "neg" or ("_a_" in node.predicate and tag == "RB")


def _priority(arc: Arc) -> tuple[int, int, Arc]:
    return LABELS.index(arc.label), abs(arc.head - arc.dependent), arc
