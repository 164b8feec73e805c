"""Better trees than a teacher's own, for its student to learn from a second time."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

import numpy
from spacy.language import Language
from thinc.api import Model
from torch import Tensor

from spacy_sdp.dialogues.parser.batch import Batch
from spacy_sdp.dialogues.parser.scores import TurnScores
from spacy_sdp.dialogues.questions import is_question
from spacy_sdp.dialogues.records import Dialogue
from spacy_sdp.dialogues.schemes import ANSWER
from spacy_sdp.ml.inference.streaming import Started
from spacy_sdp.training.conversations.lessons import PARSER


@contextmanager
def advised(nlp: Language, adviser: Language) -> Iterator[None]:
    """Inside turns, the pipeline decodes the mean of its own and the adviser's log-probabilities.

    Both parsers must have the same labels and signals, in the same order.
    """
    parser: Any = nlp.get_pipe(PARSER)
    other: Any = adviser.get_pipe(PARSER)
    alone = parser._scoring

    def together(model: Model, batch: Batch, signals: Tensor) -> Started:
        both = [alone(each, batch, signals) for each in (model, other.model)]
        return Started(lambda: _mean(*(each.finish() for each in both)))

    parser._scoring = together
    try:
        yield
    finally:
        parser._scoring = alone


def _mean(own: TurnScores, other: TurnScores) -> TurnScores:
    odds: Any = [own.start_odds, other.start_odds]
    return TurnScores(
        own.words,
        [(first + second) / 2 for first, second in zip(own.arcs, other.arcs, strict=True)],
        numpy.mean(odds, axis=0),
        lambda *pairs: (own.labels(*pairs) + other.labels(*pairs)) / 2,
    )


def answer_questions(dialogues: list[Dialogue]) -> list[Dialogue]:
    """Hang each answer from the first EDU of its question that asks, or else from the root.

    That is what CDDT's annotators mostly do. The dialogues are changed in place.
    """
    for dialogue in dialogues:
        turn_of = [turn for turn, words in enumerate(dialogue.ranges) for _ in words]
        asking = list(_asking_words(dialogue))
        dialogue.arcs = [
            arc._replace(head=asking[turn_of[arc.head]])
            if arc.label == ANSWER and turn_of[arc.head] < turn_of[arc.dependent]
            else arc
            for arc in dialogue.arcs
        ]
    return dialogues


def _asking_words(dialogue: Dialogue) -> Iterator[int]:
    """One for each turn: the head word of its first EDU that asks, or else its root."""
    heads = {arc.dependent: arc.head for arc in dialogue.arcs}
    forms = dialogue.words
    for turn, words in zip(dialogue.turns, dialogue.ranges, strict=True):
        bounds = [words.start + edu for edu in (*(turn.edus or [0]), len(words))]
        edus = (range(*pair) for pair in pairwise(bounds))
        asks = (edu for edu in edus if is_question("".join(forms[i] for i in edu)))
        part = next(asks, words)
        yield next((word for word in part if heads.get(word, -1) not in part), -1)
