"""The layer through which a turn or a sentence sees its neighbours."""

from functools import partial

import torch
from torch import Tensor

from spacy_sdp.ml.encoders.bilstm import compile_bilstm
from spacy_sdp.ml.inference.compiling import compiled
from spacy_sdp.ml.inference.groups import Words
from spacy_sdp.ml.layers.lstm import BiLSTM

_compile = partial(compile_bilstm, int8=False)


class ContextLSTM(BiLSTM):
    """It predicts as a program, since PyTorch takes longer to prepare for each new shape than to
    run so few steps. Its inputs' last bits depend on the batch, so it stays in float32."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__(width, width=width, depth=1, dropout=dropout, residual=True)

    def forward(self, words: Tensor, lengths: list[int]) -> Tensor:
        predicts = not (self.training or torch.is_grad_enabled()) and words.dtype == torch.float32
        if predicts and (program := compiled(self, _compile)):
            return torch.from_numpy(program(Words.of(words.numpy()), lengths)[0])
        return super().forward(words, lengths)
