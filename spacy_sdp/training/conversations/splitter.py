"""A sentence splitter for chats, where a line break ends a turn and a full stop may be missing."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from random import Random
from typing import Any

import spacy
from spacy.language import Language
from spacy.training import Example
from spacy.util import minibatch
from thinc.api import Adam, warmup_linear

from spacy_sdp.dialogues import Dialogue, Turn, dialogue_to_doc
from spacy_sdp.training.configs import read_config
from spacy_sdp.training.conversations.lessons import draw
from spacy_sdp.training.conversations.pieces import sentences
from spacy_sdp.training.conversations.typed import address, respell

_TURNS_IN_BATCH = 50
_STOPS = (".", "!", "?")


def as_turns(found: Sequence[Dialogue], rng: Random) -> Iterator[Dialogue]:
    """A treebank's sentences, a few to a turn."""
    for group in minibatch(found, iter(lambda: rng.randint(1, 4), 0)):
        yield Dialogue([_join([each.words for each in group])])


def train(dialogues: Sequence[Dialogue], names: Sequence[str], n_steps: int) -> Language:
    """It has en_dm's splitter's layers, but sees the line breaks."""
    model = read_config("en_dm_senter")["components"]["senter"]["model"]
    model["tok2vec"] = model["tok2vec"]["tok2vec"]
    model["tok2vec"]["embed"].update(attrs=["LOWER", "SUFFIX", "SHAPE"], rows=[4000, 1000, 500])
    nlp, rng = spacy.blank("en"), Random(0)
    nlp.add_pipe("senter", config={"model": model})
    turns = [turn for dialogue in dialogues for turn in dialogue.turns if turn.words]
    turns += [_typed(turn, names, rng) for turn in turns if rng.random() < 0.5]
    rng.shuffle(turns)
    examples = [_example(nlp, batch) for batch in minibatch(turns, _TURNS_IN_BATCH)]
    nlp.initialize(lambda: examples[:2])
    rates: Any = warmup_linear(0.005, n_steps // 20, n_steps)
    optimizer = Adam(rates)
    for example in islice(draw([(1, examples)]), n_steps):
        nlp.update([example], drop=0.1, sgd=optimizer)
        optimizer.step_schedules()
    return nlp


def _typed(turn: Turn, names: Sequence[str], rng: Random) -> Turn:
    """In lower case, and without its last stop. Without the others, the parser splits it."""
    parts = [respell(each.words, rng) for each in sentences([Dialogue([turn])])]
    if len(parts[-1]) > 1 and parts[-1][-1] in _STOPS:
        parts[-1].pop()
    # Sentences that only a capital set apart are now one.
    joined = [address(names, rng) * (rng.random() < 0.25) + parts[0]]
    for part in parts[1:]:
        joined += [[]] * (not joined[-1][-1].isalnum())
        joined[-1] = joined[-1] + part
    return _join(joined)


def _join(parts: Sequence[list[str]]) -> Turn:
    words = [word for part in parts for word in part]
    starts = list(accumulate(map(len, parts[:-1]), initial=0))
    return Turn(None, " ".join(words), words, sentences=starts)


def _example(nlp: Language, turns: list[Turn]) -> Example:
    for turn in turns:
        turn.sentences = turn.sentences or [0]
    doc = dialogue_to_doc(nlp, Dialogue(turns), annotated=False)
    return Example(doc.copy(), doc)
