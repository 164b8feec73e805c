"""A pipeline's scores with gold words and sentences, beside those of simple rules."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import spacy
from spacy.language import Language

from spacy_sdp.core.edge import Arc
from spacy_sdp.dialogues.records import Dialogue
from spacy_sdp.dialogues.schemes import LabelCounts
from spacy_sdp.dialogues.scoring import score_dialogues
from spacy_sdp.training.dialogue.runs import parse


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
