"""A bidirectional LSTM whose output doesn't depend on padding."""

import torch
from torch import Tensor, nn

from spacy_sdp.ml.layers.batching import length_batches, length_mask


class SharedDropout(nn.Dropout1d):
    """Drops the same features at every step of a sequence: (batch, length, width)."""

    def forward(self, states: Tensor) -> Tensor:
        return super().forward(states.transpose(1, 2)).transpose(1, 2)


class BiLSTMLayer(nn.Module):
    """Two LSTMs, one a direction.

    Each sequence is reversed within its own length, so padding always comes last. That keeps
    PyTorch's fused CPU kernel, which packed sequences don't use.
    """

    def __init__(self, input_width: int, width: int) -> None:
        super().__init__()
        self.rightward = nn.LSTM(input_width, width // 2, batch_first=True)
        self.leftward = nn.LSTM(input_width, width // 2, batch_first=True)

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        """(batch, length, input_width) to (batch, length, width)."""
        batch_size, length, _ = states.shape
        steps = (lengths[:, None] - 1 - torch.arange(length, device=lengths.device)) % length
        order = (steps + length * torch.arange(batch_size, device=lengths.device)[:, None]).ravel()

        def reverse(sequences: Tensor) -> Tensor:
            return sequences.flatten(0, 1).index_select(0, order).view(batch_size, length, -1)

        leftward = reverse(self.leftward(reverse(states))[0])
        return torch.cat([self.rightward(states)[0], leftward], dim=-1)


class BiLSTM(nn.Module):
    """Stacked layers. With `residual`, each adds to its normalized input, which trains faster."""

    def __init__(
        self, input_width: int, *, width: int, depth: int, dropout: float, residual: bool
    ) -> None:
        super().__init__()
        widths = [input_width] + [width] * (depth - 1)
        self.layers = nn.ModuleList(BiLSTMLayer(each, width) for each in widths)
        self.norms = nn.ModuleList(
            nn.LayerNorm(width) if residual else nn.Identity() for _ in widths
        )
        self.dropout = SharedDropout(dropout)
        self.width = width
        self.residual = residual

    def forward(self, words: Tensor, lengths: list[int]) -> Tensor:
        """Encode concatenated sequences: (words, input_width) to (words, width)."""
        sizes = torch.tensor(lengths, device=words.device)
        starts = sizes.cumsum(0) - sizes
        encoded = words.new_zeros(len(words), self.width)
        for batch in length_batches(lengths):
            mask = length_mask(sizes[batch], lengths[batch[-1]])
            rows = (starts[batch, None] + torch.arange(mask.shape[1], device=words.device)) * mask
            states = self._encode(nn.functional.embedding(rows, words), sizes[batch])
            encoded.index_copy_(0, rows[mask], states.flatten(0, 1)[mask.ravel()].float())
        return encoded

    def _encode(self, states: Tensor, lengths: Tensor) -> Tensor:
        for layer, norm in zip(self.layers, self.norms, strict=True):
            output = self.dropout(layer(states, lengths))
            adds = self.residual and states.shape == output.shape
            states = norm(states + output if adds else output)
        return states
