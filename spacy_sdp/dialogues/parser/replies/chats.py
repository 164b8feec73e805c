"""A batch's whole turns, as the reply scorer takes them."""

from itertools import groupby
from typing import NamedTuple

import numpy
import torch
from torch import Tensor

from spacy_sdp.core.words import columns
from spacy_sdp.dialogues.parser.batch import Batch
from spacy_sdp.dialogues.parser.replies.cues import Cues, Message, find_cues
from spacy_sdp.dialogues.turns import turn_places
from spacy_sdp.ml.layers.embedding import FixedVectors

NOT_GIVEN = -1
_ATTRS = ("ORTH", "LOWER", "IS_STOP", "IS_PUNCT")


class Chats(NamedTuple):
    units: list[range]  # each turn's places in `Batch.turns`
    n_words: Tensor
    forms: Tensor  # a hash of each word, in lower case
    vectors: Tensor  # (words, width): pre-trained, and 0 wide if the encoder has none
    given: Tensor  # how many turns back the input says that each replies, or NOT_GIVEN
    cues: Cues


def read_chats(
    batch: Batch, fixed: FixedVectors | None, window: int, device: torch.device
) -> Chats:
    units = batch.whole_turns()
    messages: list[Message] = []
    given: list[int] = []
    arrays = []
    for index, group in groupby(units, key=lambda own: batch.turns[own.start].doc):
        doc, turns = batch.docs[index], [batch.turns[own.start] for own in group]
        words, values = batch.words[index], columns(doc, *_ATTRS)
        arrays.append(values.T[numpy.concatenate(words)])
        places, strings = turn_places(doc, words), doc.vocab.strings
        lowered = numpy.where(values[2:].any(axis=0), 0, values[1]).view("uint64").tolist()
        positions = {turn.number: position for position, turn in enumerate(turns)}
        for position, turn in enumerate(turns):
            tokens, head = words[turn.number].tolist(), turn.given_head
            said = places[turn.number].values["text"]
            content = [strings[lowered[token]] for token in tokens if lowered[token]]
            messages.append(Message(position, said, len(tokens), content, turn.speaker, turn.time))
            given.append(NOT_GIVEN if head is None else position - positions[head])
    rows = numpy.concatenate(arrays)
    spellings = torch.as_tensor(rows[:, :2].copy(), device=device)
    vectors = fixed(spellings) if fixed else torch.zeros(len(rows), 0, device=device)
    cues = find_cues(messages, vectors.numpy(force=True)[~rows[:, 2:].any(axis=1)], window)
    return Chats(
        units,
        torch.tensor([message.n_words for message in messages], device=device),
        spellings[:, 1],
        vectors,
        torch.tensor(given, device=device),
        Cues(*(torch.as_tensor(each, device=device) for each in cues)),
    )
