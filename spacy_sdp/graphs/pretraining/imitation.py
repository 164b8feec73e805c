"""A loss that has the encoder predict each word's state in the teacher's transformer."""

from collections.abc import Sequence
from typing import Any

import numpy
import torch
from spacy.tokens import Doc
from thinc.api import Model
from torch import Tensor, nn

from spacy_sdp.ml.shim import TorchShim, get_shim

_STATES = "spacy_sdp.teacher_states"


def set_states(sentence: Doc, states: Any) -> None:
    sentence.user_data[_STATES] = states


def make_readout(model: Model, sentence: Doc) -> Model | None:
    """The layer from a parser's encoder to the teacher's states, if the sentence has any."""
    if _STATES not in sentence.user_data:
        return None
    shim, width = TorchShim(nn.Linear), sentence.user_data[_STATES].shape[1]
    shim.build(in_features=get_shim(model).cfg["input_width"], out_features=width)
    return Model("readout", model, shims=[shim])


def imitation_loss(readout: Model, words: Tensor, sentences: Sequence[Doc]) -> Tensor:
    """The mean cosine distance. States are standardized, or their few huge features would rule."""
    states = numpy.concatenate([sentence.user_data[_STATES] for sentence in sentences])
    targets = torch.as_tensor(states, dtype=words.dtype, device=words.device)
    targets = nn.functional.batch_norm(targets, None, None, training=True)
    guesses = get_shim(readout).module(words)
    return 1 - nn.functional.cosine_similarity(guesses, targets).mean()
