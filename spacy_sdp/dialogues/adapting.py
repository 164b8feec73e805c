"""Gold in one scheme, for a parser of another: GUM's trees can be put in `ud-cddt`."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from spacy_sdp.core import Arc, warn
from spacy_sdp.core.schemes import GUM, UD_CDDT, Scheme
from spacy_sdp.dialogues.records import Dialogue
from spacy_sdp.dialogues.schemes import DEFAULT_SIGNAL, corpus_scheme

# CDDT's relation for each of RST's, or for each of a group. The rest are elaborations.
_RELATIONS = {
    "adversative": "cont",
    "attribution": "attr",
    "causal": "cause",
    "context-background": "bckg",
    "context-circumstance": "temp",
    "contingency": "cond",
    "evaluation": "eval",
    "explanation-justify": "cause",
    "explanation-motivation": "cause",
    "joint-disjunction": "joint",
    "joint-list": "joint",
    "joint-sequence": "temp",
    "mode": "manner",
    "organization": "bckg",
    "purpose": "enbm",
    "restatement": "rstm",
    "same-unit": "same-unit",
    "topic": "bckg",  # inside a turn, a question is rhetorical
}


def adapt(
    gold: Iterable[Dialogue], scheme: Scheme | None, name: str, *, reshape: bool = False
) -> Iterator[Dialogue]:
    """The gold, mapped to a parser's scheme if it can be, and with `reshape` also `by_turns`.

    A warning at the end tells of the mapping, or of a mismatch that remains.
    """
    is_mapped = False
    unmapped: set[str] = set()
    for dialogue in gold:
        if needs_mapping(labels := {arc.label for arc in dialogue.arcs}, scheme):
            is_mapped, mapped = True, map_relations(dialogue)
            yield by_turns(mapped) if reshape else mapped
        else:
            unmapped |= labels
            yield dialogue
    if is_mapped:
        shape = ", and its trees cut into turns, without the links between them" * reshape
        warn(f"{name}: GUM's relations were mapped to the parser's scheme, ud-cddt{shape}")
    if scheme and (other := _other_scheme(unmapped, scheme)):
        schemes = f"the gold's scheme is {other.name} and the parser's is {scheme.name}"
        warn(f"{name}: {schemes}, so labels that mean the same may not match")


def needs_mapping(labels: Collection[str], scheme: Scheme | None) -> bool:
    return scheme is UD_CDDT and _other_scheme(labels, UD_CDDT) is GUM


def _other_scheme(labels: Collection[str], scheme: Scheme) -> Scheme | None:
    """The labels' own scheme, if it has more of them than this one does."""
    own = corpus_scheme(labels)
    return own if own and len(own.foreign(labels)) < len(scheme.foreign(labels)) else None


def map_relations(document: Dialogue) -> Dialogue:
    """RST's tree with CDDT's relations."""
    arcs = [arc._replace(label=_relation(arc.label)) for arc in document.arcs]
    return replace(document, arcs=arcs)


def _relation(label: str) -> str:
    group, is_relation, _ = label.partition("-")
    return _RELATIONS.get(label, _RELATIONS.get(group, DEFAULT_SIGNAL)) if is_relation else label


def by_turns(document: Dialogue) -> Dialogue:
    """RST's tree in a chat's shape: each sentence has one root, which hangs from an earlier
    sentence of its turn. The links between turns are left out."""
    turns = zip(document.turns, document.ranges, strict=True)
    firsts = [words.start + start for turn, words in turns for start in turn.sentences or [0]]
    turn_starts = {words.start for words in document.ranges}
    roots: dict[int, int] = {}  # by sentence
    earlier: dict[int, tuple[int, str]] = {}  # the nearest sentence with an arc to it, or from it
    arcs = []
    tops = set(document.turn_roots).difference(arc.dependent for arc in document.arcs)
    for arc in [*(Arc(-1, top, "") for top in tops), *document.arcs]:
        source, own = (bisect_right(firsts, end) - 1 for end in arc[:2])
        if source == own:
            arcs.append(arc)
        elif roots.setdefault(own, arc.dependent) != arc.dependent:
            arcs.append(arc._replace(head=roots[own]))
        elif source >= 0:
            first, second = sorted([source, own])
            earlier[second] = max(earlier.get(second, (-1, "")), (first, arc.label))
    turn_roots, opening = [], 0
    for number, root in sorted(roots.items()):
        if firsts[number] in turn_starts:
            turn_roots.append(root)
            opening = number
            continue
        source, label = earlier.get(number, (-1, ""))
        if source < opening:
            source, label = number - 1, DEFAULT_SIGNAL
        if source in roots:  # a partial tree may lack it
            arcs.append(Arc(roots[source], root, label))
    return replace(document, arcs=arcs, turn_roots=turn_roots)
