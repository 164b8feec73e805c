"""A batch's whole turns, as the reply scorer takes them."""

from itertools import groupby
from typing import NamedTuple

import numpy
import torch
from torch import Tensor

from spacy_sdp.core.words import columns
from spacy_sdp.dialogues.parser.batch import Batch
from spacy_sdp.dialogues.parser.replies.cues import Cues, Message, find_cues
from spacy_sdp.dialogues.turns import place_turns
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
    units: list[range] = []
    messages: list[Message] = []
    given: list[int] = []
    arrays = []
    for index, own in groupby(enumerate(batch.turns), key=lambda unit: unit[1].doc):
        doc = batch.docs[index]
        placed, values, text = place_turns(doc), columns(doc, *_ATTRS).T, doc.text
        positions: dict[int, int] = {}
        for position, (number, group) in enumerate(groupby(own, key=lambda unit: unit[1].number)):
            places = [place for place, _ in group]
            units.append(range(places[0], places[-1] + 1))
            rows = slice(batch.turns[places[0]].rows.start, batch.turns[places[-1]].rows.stop)
            tokens, (_, speaker, details) = batch.tokens[rows], placed[number]
            arrays.append(words := values[tokens])
            content = words[~words[:, 2:].any(axis=1), 1].view("uint64").tolist()
            first, last = doc[tokens[0]], doc[tokens[-1]]
            said, forms = text[first.idx : last.idx + len(last)], doc.vocab.strings
            time = details.get("time")
            messages.append(
                Message(position, said, len(words), [forms[w] for w in content], speaker, time)
            )
            positions[number], head = position, batch.turns[places[0]].given_head
            given.append(NOT_GIVEN if head is None else position - positions[head])
    words = numpy.concatenate(arrays)
    spellings = torch.as_tensor(words[:, :2].copy(), device=device)
    vectors = fixed(spellings) if fixed else torch.zeros(len(words), 0, device=device)
    cues = find_cues(messages, vectors.numpy(force=True)[~words[:, 2:].any(axis=1)], window)
    return Chats(
        units,
        torch.tensor([message.n_words for message in messages], device=device),
        spellings[:, 1],
        vectors,
        torch.tensor(given, device=device),
        Cues(*(torch.as_tensor(each, device=device) for each in cues)),
    )
