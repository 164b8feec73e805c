"""Lemmas and frames, read off the predicates."""

import re

from spacy_sdp.graphs.formats.redwoods.anchors import Anchors
from spacy_sdp.graphs.formats.redwoods.semantics import Node
from spacy_sdp.graphs.records import Word

_SURFACE = re.compile(r"_(?P<lemma>.+?)_(?P<category>[acnpqvxu](?:_[^_]+)?)")


def add_senses(words: list[Word], anchors: Anchors) -> None:
    """Give a frame to each word that has a predicate, and a lemma where the predicate spells it."""
    by_word: dict[int, list[Node]] = {}
    for node, span in anchors.words.items():
        by_word.setdefault(span[-1], []).append(node)
    for index, nodes in by_word.items():
        node = min(nodes, key=lambda node: (_is_prefix(node), node.is_quantifier))
        match = _SURFACE.fullmatch(node.predicate)
        name = re.sub(r"_\d+$", "", match["category"]) if match else node.predicate
        words[index].frame = f"{name}:{_signature(node)}"
        is_whole = len(anchors.words[node]) == 1 and not any(map(_is_prefix, nodes))
        if match and is_whole and name[0] not in "qu" and "+" not in match["lemma"]:
            words[index].lemma = match["lemma"]


def _is_prefix(node: Node) -> bool:
    return "-_" in node.predicate  # as in `_re-_a_again`


def _signature(node: Node) -> str:
    """The kinds of a predication's roles. Instances and events are both `i` after the first."""
    roles = sorted(role for role in node.variables if role not in ("ARG0", "CARG"))
    sorts = ["i" if node.is_quantifier else node.sort("ARG0")]
    sorts += ["h" if node.sort(role) == "h" else "i" for role in roles]
    return "-".join(sorts + ["c"] * ("CARG" in node.variables))
