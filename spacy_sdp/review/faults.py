"""What is wrong, or odd, in one graph or one dialogue tree."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from enum import Enum
from itertools import accumulate, pairwise
from typing import NamedTuple

import networkx
from spacy.language import Language

from spacy_sdp.core.edge import cycles
from spacy_sdp.core.words import tokenize
from spacy_sdp.dialogues import Dialogue
from spacy_sdp.graphs import Sentence
from spacy_sdp.graphs.parser.gold import UNANNOTATED
from spacy_sdp.review.formalism import Formalism
from spacy_sdp.review.items import letters


class Kind(Enum):
    """The kinds of finding, in the report's order. The value is the heading."""

    UNREADABLE = "Can't be read"
    MALFORMED = "Malformed labels"
    CYCLE = "Cycles"
    MISTYPED = "Probably mistyped labels"
    FORBIDDEN = "Against the formalism"
    SLIP = "Rows that may be slips"
    RARE = "Rare or new labels"
    GAP = "Not annotated"
    REPEATED = "Texts that come again"
    UNFINISHED = "Not marked as reviewed, so left out"
    SPLIT = "Words that the tokenizer splits differently"


class Fault(NamedTuple):
    kind: Kind
    word: int
    message: str


def graph_faults(sentence: Sentence, formalism: Formalism) -> Iterator[Fault]:
    forms, arcs = [word.form for word in sentence.words], sentence.arcs
    if not formalism.allows_cycles:
        graph = networkx.DiGraph([arc[:2] for arc in arcs])
        for words in networkx.strongly_connected_components(graph):
            if len(words) > 1 or graph.has_edge(*words, *words):
                steps = networkx.find_cycle(graph.subgraph(words), min(words))
                yield _cycle([head for head, _ in steps], forms)
    for (head, dependent), n in Counter(arc[:2] for arc in arcs).items():
        if n > 1:
            message = f"{n} edges run from {forms[head]!r} to {forms[dependent]!r}"
            yield Fault(Kind.FORBIDDEN, dependent, message)
    for (head, label), n in Counter((arc.head, arc.label) for arc in arcs).items():
        if n > 1 and label in formalism.slots:
            yield Fault(Kind.FORBIDDEN, head, f"{forms[head]!r} has {label} {n} times")
    if len(sentence.tops) > 1 and not formalism.several_tops:
        second = sentence.tops[1]
        yield Fault(Kind.FORBIDDEN, second, f"{forms[second]!r} is a second top")
    if not sentence.tops:
        yield Fault(Kind.GAP, 0, "the sentence has no top" + ("" if arcs else " and no edges"))
    for number, word in enumerate(sentence.words):
        if UNANNOTATED in (word.misc or "").split("|"):
            message = f"{word.form!r} has {UNANNOTATED}, so no edge to it is learned"
            yield Fault(Kind.GAP, number, message)


def tree_faults(dialogue: Dialogue, formalism: Formalism) -> Iterator[Fault]:
    forms, heads = dialogue.words, {arc.dependent: arc.head for arc in dialogue.arcs}
    yield from (_cycle(cycle[::-1], forms) for cycle in cycles(heads))
    first = min(set(dialogue.turn_roots).difference(heads), default=None)
    given = set(dialogue.turn_roots)
    for number, words in enumerate(dialogue.ranges):
        roots = [w for w in words if w in given or heads.get(w, w) not in words]
        if len(roots) > 1 and not formalism.several_tops:
            yield Fault(Kind.FORBIDDEN, roots[1], f"turn {number} has {len(roots)} roots")
        for root in roots:
            if root not in heads and root != first:
                yield Fault(Kind.GAP, root, f"turn {number} hangs from no other")
            elif heads.get(root, 0) >= words.stop and not formalism.links_ahead:
                yield Fault(Kind.FORBIDDEN, root, f"turn {number} hangs from a later one")
        if loose := [w for w in words if w not in heads and w not in given]:
            yield Fault(Kind.GAP, loose[0], f"words with no head in turn {number}: {len(loose)}")
    yield from _edu_faults(dialogue, formalism)


def _edu_faults(dialogue: Dialogue, formalism: Formalism) -> Iterator[Fault]:
    """A turn without marked EDUs is not judged inside."""
    turns = list(zip(dialogue.turns, dialogue.ranges, strict=True))
    starts = [words.start + edu for turn, words in turns for edu in turn.edus or [0]]
    marked = {word for turn, words in turns if turn.edus for word in words}
    unlinked = set(dialogue.turn_roots).difference(arc.dependent for arc in dialogue.arcs)
    entered = {bisect_right(starts, root) for root in unlinked}
    for head, dependent, label, _ in dialogue.arcs if formalism.relations else []:
        edu, is_relation = bisect_right(starts, dependent), label in formalism.relations
        if edu == bisect_right(starts, head):
            if is_relation and dependent in marked:
                yield Fault(Kind.FORBIDDEN, dependent, f"{label} joins EDUs, but is inside one")
            continue
        if not is_relation and label in formalism.labels:
            yield Fault(Kind.FORBIDDEN, dependent, f"{label} is syntactic, but joins two EDUs")
        elif edu in entered and dependent in marked:
            yield Fault(Kind.FORBIDDEN, dependent, "this is a second root of one EDU")
        entered.add(edu)


def _cycle(words: list[int], forms: list[str]) -> Fault:
    steps = (f"{forms[word]} ({word + 1})" for word in [*words, words[0]])
    return Fault(Kind.CYCLE, min(words), " -> ".join(steps))


def split_faults(parse: Sentence | Dialogue, nlp: Language) -> Iterator[Fault]:
    if isinstance(parse, Sentence):
        yield from _splits([word.form for word in parse.words], parse.text, 0, nlp)
    else:
        for turn, words in zip(parse.turns, parse.ranges, strict=True):
            yield from _splits(turn.words or [], turn.text, words.start, nlp)


def _splits(words: list[str], text: str, first: int, nlp: Language) -> Iterator[Fault]:
    """Each shortest stretch that starts and ends alike on both sides, and differs inside."""
    tokens = [token.text for token in tokenize(nlp, text) if not token.text.isspace()]
    own, theirs = (
        {at: n for n, at in enumerate(accumulate(map(len, map(letters, side)), initial=0))}
        for side in (words, tokens)
    )
    for start, end in pairwise(at for at in own if at in theirs):
        gold, made = words[own[start] : own[end]], tokens[theirs[start] : theirs[end]]
        if len(gold) + len(made) > 2:
            message = f"[{'] ['.join(gold)}] becomes [{'] ['.join(made)}]"
            yield Fault(Kind.SPLIT, first + own[start], message)
