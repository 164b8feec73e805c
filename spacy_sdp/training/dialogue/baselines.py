"""A pipeline's EDUs, trees and question-answer pairs, scored beside those of simple rules."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

import spacy
import srsly
from spacy.language import Language
from spacy.scorer import PRFScore
from spacy.tokens import Doc

from spacy_sdp.core import Arc
from spacy_sdp.dialogues import Dialogue, dialogue_to_doc, score_dialogues
from spacy_sdp.dialogues.schemes import LabelCounts
from spacy_sdp.training.dialogue.runs import METRICS, parse


def score_edus(gold: Sequence[Dialogue], found: Sequence[Dialogue], lang: str) -> dict[str, float]:
    """`edu_f` counts boundaries inside turns. `edu_start_f` counts each turn's start too, as
    published results do."""
    rule = spacy.blank(lang)
    rule.add_pipe("edu_segmenter")
    n_turns = sum(bool(turn.edus) for dialogue in gold for turn in dialogue.turns)
    scores = {}
    for prefix, system in {"": found, "rule_": parse(rule, gold)}.items():
        edus = score_dialogues(gold, system).edus
        scores[f"{prefix}edu_f"] = edus.f
        scores[f"{prefix}edu_start_f"] = (edus.correct + n_turns) / (
            (edus.gold + edus.system) / 2 + n_turns
        )
    return scores


def score_trees(
    nlp: Language, gold: Sequence[Dialogue], found: Sequence[Dialogue], train: Sequence[Dialogue]
) -> dict[str, Any]:
    labels = LabelCounts(train).discourse_labels
    systems = {
        "": found,
        "raw_": parse(nlp, gold, raw=True),
        "chain_": [chain_edus(dialogue, labels) for dialogue in gold],
    }
    scores: dict[str, Any] = {}
    for prefix, system in systems.items():
        each = score_dialogues(gold, system, discourse_labels=labels).to_dict()
        kinds = ("inter",) if prefix == "chain_" else ("inner", "inter")
        scores |= {prefix + key: value for key, value in each.items() if key.startswith(kinds)}
    return scores


def chain_edus(gold: Dialogue, labels: Sequence[str]) -> Dialogue:
    """The baseline: each gold EDU's head word hangs from the one before, with the first label."""
    syntax = [arc for arc in gold.arcs if arc.label not in labels]
    tops = sorted(set(range(len(gold.words))).difference(arc.dependent for arc in syntax))
    return replace(gold, arcs=[*syntax, *(Arc(*pair, labels[0]) for pair in pairwise(tops))])


Pair = tuple[int, int]  # the question's turn, and the answer's first

_QUESTION = re.compile("[?？吗么哪几啥]|多少|多久|请问|是否|是不是|能不能|有没有|如何")


def parsed_pairs(doc: Doc) -> Iterator[Pair]:
    turn_of = {token.i: number for number, turn in enumerate(doc._.turns) for token in turn}
    for pair in doc._.dialogue_tree.qa_pairs():
        yield turn_of[pair.question.start], turn_of[pair.answer.start]


def keyword_pairs(doc: Doc) -> Iterator[Pair]:
    """A turn with a question word, and the next turn if that is another speaker's."""
    for number, (turn, reply) in enumerate(pairwise(doc._.turns)):
        if _QUESTION.search(turn.text) and reply._.speaker != turn._.speaker:
            yield number, number + 1


def report_pairs(name: str, gold: list[Dialogue], parses: dict[str, list[Dialogue]]) -> None:
    """Print and save the rule's scores, and those of each kind of parse."""
    to_doc = partial(dialogue_to_doc, spacy.blank("zh"))
    right = list(map(to_doc, gold))
    found = {kind: map(parsed_pairs, map(to_doc, each)) for kind, each in parses.items()}
    scores = {}
    for kind, pairs in (found | {"keyword_rule": map(keyword_pairs, right)}).items():
        score = PRFScore()
        for doc, own in zip(right, pairs, strict=True):
            score.score_set(set(own), set(parsed_pairs(doc)))
        scores[kind] = score.to_dict()
        print(f"{name}, {kind}: question-answer F1 {100 * score.fscore:.1f}")
    srsly.write_json(METRICS / f"{name}-questions.json", scores)
