"""A sentence and its graph as plain values: what files hold and the scorer compares."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from spacy_sdp.core import Arc

DEFAULT_KEY = "default"  # that of a graph that has been given no name


@dataclass(slots=True)
class Word:
    """One word. A column that its source leaves empty is `None`."""

    form: str
    space_after: bool = True
    lemma: str | None = None
    tag: str | None = None  # fine-grained, as `Token.tag_`
    pos: str | None = None  # universal, as `Token.pos_`
    morph: str | None = None  # as in CoNLL-U's FEATS
    head: int | None = None  # index of the syntactic head; a root has its own index
    dep: str | None = None
    frame: str | None = None  # the frame or sense of SDP 2015
    misc: str | None = None  # CoNLL-U's MISC, less `SpaceAfter`


class EmptyNodes(NamedTuple):
    """CoNLL-U's empty nodes, which are no part of a graph but are written back with it."""

    rows: list[list[str]]  # their cells
    edges: list[tuple[str, int, str]]  # a node's id, the index of a word under it, and the label
    graph: str  # a fingerprint of the words and the graph that they came with


@dataclass(slots=True)
class Sentence:
    """Words, none of them whitespace, and the semantic graph over them."""

    words: list[Word]
    arcs: list[Arc] = field(default_factory=list)
    tops: list[int] = field(default_factory=list)
    id: str | None = None
    metadata: dict[str, str | None] = field(default_factory=dict)  # comments other than id and text
    empty_nodes: EmptyNodes | None = field(default=None, repr=False)

    @property
    def text(self) -> str:
        return "".join(word.form + " " * word.space_after for word in self.words).rstrip(" ")


def reaches(dependents: Mapping[int, Iterable[int]], source: int, target: int) -> bool:
    seen, stack = {source}, [source]
    while stack:
        node = stack.pop()
        if node == target:
            return True
        for dependent in dependents.get(node, ()):
            if dependent not in seen:
                seen.add(dependent)
                stack.append(dependent)
    return False
