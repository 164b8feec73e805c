"""Word representations before any context (Li et al., 2024, eq. 1)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from spacy_sdp.ml.layers.batching import length_mask
from spacy_sdp.ml.layers.lstm import BiLSTMLayer

UNKNOWN = 0  # the row of a value that has none of its own
_N_SAMPLED = 512


class CharLSTM(nn.Module):
    """A word's vector from its characters: the last state of each direction."""

    def __init__(self, n_chars: int, width: int) -> None:
        super().__init__()
        self.embed = nn.Embedding(n_chars, width // 2)
        self.lstm = BiLSTMLayer(width // 2, width)

    def forward(self, chars: Tensor, lengths: Tensor) -> Tensor:
        """Concatenated characters, and each word's length, to (words, width)."""
        mask = length_mask(lengths, int(lengths.max()))
        padded = chars.new_zeros(mask.shape).masked_scatter(mask, chars)
        rightward, leftward = self.lstm(self.embed(padded), lengths).chunk(2, dim=-1)
        words = torch.arange(len(lengths), device=lengths.device)
        return torch.cat([rightward[words, lengths - 1], leftward[:, 0]], dim=-1)


class FixedVectors(nn.Module):
    """Pre-trained vectors that are never updated, found by 64-bit keys."""

    keys: Tensor
    rows: Tensor
    table: Tensor

    def __init__(self, n_keys: int, n_rows: int, width: int) -> None:
        super().__init__()
        self.register_buffer("keys", torch.zeros(n_keys, dtype=torch.int64))
        self.register_buffer("rows", torch.zeros(n_keys, dtype=torch.int32))
        self.register_buffer("table", torch.zeros(n_rows, width))

    def fill(self, keys: Tensor, rows: Tensor, vectors: Tensor) -> None:
        """Take in vectors, reduced to the table's width by their principal components."""
        vectors = nn.functional.normalize(vectors, dim=-1)
        vectors = vectors - vectors.mean(0)
        components = torch.linalg.svd(vectors, full_matrices=False).Vh[: self.table.shape[1]]
        reduced = vectors @ components.T
        self.table.copy_((reduced / reduced.std().clamp(min=1e-6)).half())
        order = keys.argsort()
        self.keys.copy_(keys[order])
        self.rows.copy_(rows[order])

    def sample(self) -> "FixedVectors":
        """The first rows, which are enough to recognize the table."""
        sample = FixedVectors(0, *self.table[:_N_SAMPLED].shape)
        sample.table.copy_(self.table[:_N_SAMPLED])
        return sample

    def turn_to(self, sample: "FixedVectors") -> bool:
        """Rotate the table onto a sample, and say whether that is a sample of it.

        The signs of principal components differ between machines.
        """
        own = self.table[: len(sample.table)]
        if own.shape != sample.table.shape:
            return False
        left, _, right = torch.linalg.svd(own.T @ sample.table)
        self.table.copy_((self.table @ left @ right).half())
        return bool((own - sample.table).norm() < 0.2 * sample.table.norm())

    def forward(self, spellings: Tensor) -> Tensor:
        """(words, keys) to the vector of each word's first known key, or zeros."""
        places = torch.searchsorted(self.keys, spellings).clamp(max=len(self.keys) - 1)
        found, first = (self.keys[places] == spellings).max(dim=1, keepdim=True)
        return self.table.index_select(0, self.rows[places.gather(1, first)[:, 0]]).mul_(found)


class FixedStates(nn.Sequential):
    """Projects the states of a model that isn't updated. Heavy dropout suits their great width."""

    def __init__(self, input_width: int, width: int, dropout: float = 0.4) -> None:
        super().__init__(
            nn.LayerNorm(input_width, elementwise_affine=False),
            nn.Dropout(dropout),
            nn.Linear(input_width, width),
            nn.LayerNorm(width),
        )


class WordEmbedding(nn.Module):
    """Concatenates a learned vector for each feature, a character LSTM and fixed vectors.

    Dropout removes whole parts of a word, so that the model learns to do without any one of them.

    extra_rows: those that each table, and then the characters', has been given since training.
    """

    def __init__(
        self,
        tables: Sequence[tuple[int, int]],
        *,
        n_chars: int,
        char_width: int,
        vectors_shape: tuple[int, int, int] | None,
        width: int | None,
        dropout: float,
        extra_rows: Sequence[int] | None = None,
    ) -> None:
        super().__init__()
        *extras, extra_chars = extra_rows or [0] * (len(tables) + 1)
        self.tables = nn.ModuleList(
            nn.Embedding(n_rows + extra, size)
            for (n_rows, size), extra in zip(tables, extras, strict=True)
        )
        for weight in self.tables.parameters():
            nn.init.normal_(weight, std=0.1)
        self.chars = CharLSTM(n_chars + extra_chars, char_width) if char_width else None
        self.vectors = FixedVectors(*vectors_shape) if vectors_shape else None
        self.dropout = nn.Dropout1d(dropout)
        total = sum(shape[1] for shape in tables) + char_width
        total += vectors_shape[2] if vectors_shape else 0
        self.project = (
            nn.Sequential(nn.Linear(total, width), nn.LayerNorm(width)) if width else nn.Identity()
        )
        self.width = width or total

    def forward(
        self, rows: Tensor, spellings: Tensor, forms: Tensor, chars: Tensor, form_lengths: Tensor
    ) -> Tensor:
        """Embed words as (words, width).

        rows: (words, features), in each feature's table.
        spellings: (words, keys), for the fixed vectors.
        forms: (words,), which of the distinct forms each word has.
        chars, form_lengths: the distinct forms' characters, concatenated.
        """
        parts = [table(rows[:, feature]) for feature, table in enumerate(self.tables)]
        if self.chars:
            parts.append(self.chars(chars, form_lengths).index_select(0, forms))
        if self.vectors:
            parts.append(self.vectors(spellings))
        return self.project(torch.cat([self.dropout(part) for part in parts], dim=-1))
