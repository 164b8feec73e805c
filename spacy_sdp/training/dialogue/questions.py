"""Question-answer pairs scored by turn, beside a keyword rule."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import spacy
import srsly
from spacy.scorer import PRFScore
from spacy.tokens import Doc

from spacy_sdp.dialogues.conversion import dialogue_to_doc
from spacy_sdp.dialogues.records import Dialogue
from spacy_sdp.training.dialogue.runs import METRICS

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


def report(name: str, gold: list[Dialogue], parses: dict[str, list[Dialogue]]) -> None:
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
