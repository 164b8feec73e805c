"""A small network that turns one parser's reading of a sentence into a graph of another formalism.

It learns from paths in that parser's graph, where a tuned parser learns from its states. The two
make different errors, so their mean is better than either.
"""

import random
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy
import torch
from thinc.api import warmup_linear
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, pad, relu
from torch.nn.utils.rnn import pad_sequence

from spacy_sdp.graphs.parser.loss import Target
from spacy_sdp.ml.layers.batching import length_batches, length_mask
from spacy_sdp.ml.layers.biaffine import distance_buckets
from spacy_sdp.ml.layers.lstm import BiLSTM
from spacy_sdp.training.tuning.formalism.features import N_FORMS, Features

_WIDTH, _PAIR_WIDTH, _PATH_WIDTH = 128, 64, 16
_STEP_WIDTHS = [_PAIR_WIDTH, _PATH_WIDTH, _PATH_WIDTH]  # alone, first of two, and second of two
_N_DISTANCES = 26
_DROPOUT = 0.15
_PRIOR = -3.0  # most pairs have no edge
_NEVER = -1e4
_BATCH_WORDS = 200
_LEARN_RATE, _DECAY = 0.01, 0.1
_SMOOTHING = 0.05
_DRAFT_WEIGHT = 0.5


class Scores(NamedTuple):
    edges: Tensor  # (batch, head node, dependent node)
    labels: Tensor  # (batch, head word, dependent word, labels)


class WordReader(nn.Module):
    """Each word's vector. Dropout is heaviest on a parser's states, which are easy to memorize."""

    def __init__(self, sample: Features) -> None:
        super().__init__()
        self.forms = nn.Sequential(nn.Embedding(N_FORMS, _WIDTH), nn.Dropout1d(0.5))
        self.states = nn.Sequential(nn.Dropout(0.7), nn.Linear(sample.states.shape[1], _WIDTH))
        self.symbols = nn.Linear(sample.symbols.shape[1], _WIDTH)
        self.norm = nn.LayerNorm(_WIDTH)
        self.lstm = BiLSTM(_WIDTH, width=_WIDTH, depth=1, dropout=_DROPOUT, residual=True)
        self.dropout = nn.Dropout(_DROPOUT)
        nn.init.zeros_(next(self.forms.parameters()))
        nn.init.normal_(self.symbols.weight, std=0.2)

    def forward(self, joined: Features, lengths: list[int]) -> Tensor:
        """(batch, words, width)."""
        words = self.forms(joined.forms).sum(1) + self.states(joined.states)
        words = words + self.symbols(self.dropout(joined.symbols))
        words = self.dropout(self.lstm(self.norm(words), lengths))
        return pad_sequence(list(words.split(lengths)), batch_first=True)


class PairReader(nn.Module):
    """A pair's vector, from its words, their distance, and the paths of one or two steps between
    them. A step may be taken in either direction."""

    def __init__(self, sample: Features) -> None:
        super().__init__()
        self.steps = nn.Linear(sample.steps.shape[1], 2 * sum(_STEP_WIDTHS), bias=False)
        self.gate = nn.Linear(_WIDTH, _PATH_WIDTH)  # by the word that a path goes through
        self.paths = nn.Linear(_PATH_WIDTH, _PAIR_WIDTH, bias=False)
        self.distances = nn.Embedding(_N_DISTANCES, _PAIR_WIDTH)
        self.ends = nn.Linear(_WIDTH, 4 * _PAIR_WIDTH)
        self.hidden = nn.Linear(_PAIR_WIDTH, _PAIR_WIDTH)
        self.dropout = nn.Dropout(_DROPOUT)
        nn.init.normal_(self.steps.weight, std=0.4)
        nn.init.normal_(self.distances.weight, std=0.3)

    def forward(self, joined: Features, n_pairs: list[int], words: Tensor) -> Tensor:
        """(batch, head word, dependent word, width)."""
        size, n_words, _ = words.shape
        firsts = n_words * torch.repeat_interleave(torch.tensor(n_pairs))
        places = (firsts + joined.pairs.T) * n_words + joined.pairs.T.flip(0)  # there, and back
        vectors = torch.cat(self.steps(self.dropout(joined.steps)).chunk(2, dim=-1))
        steps = words.new_zeros(size * n_words**2, sum(_STEP_WIDTHS))
        steps = steps.index_add_(0, places.ravel(), vectors).view(size, n_words, n_words, -1)
        direct, first, second = steps.split(_STEP_WIDTHS, dim=-1)
        heads, head_factors, dependents, factors = self.ends(words).chunk(4, dim=-1)
        pairs = relu(
            direct
            + self.paths(_chain(first * (2 * self.gate(words).sigmoid())[:, None], second))
            + self.distances(distance_buckets(1 + n_words, words.device)[1:, 1:])
            + (heads[:, :, None] + dependents[:, None])
            + head_factors[:, :, None] * factors[:, None]
        )
        return pairs + relu(self.hidden(pairs))


class Reviser(nn.Module):
    """Shows a pair its rivals in a draft of the new graph, and the draft's paths of two edges."""

    def __init__(self) -> None:
        super().__init__()
        self.own = nn.Linear(_PAIR_WIDTH, _PAIR_WIDTH)
        self.rivals = nn.ModuleList(nn.Linear(_PAIR_WIDTH, _PAIR_WIDTH, bias=False) for _ in "hd")
        self.steps = nn.Linear(_PAIR_WIDTH, 4 * _PATH_WIDTH)
        self.paths = nn.Linear(2 * _PATH_WIDTH, _PAIR_WIDTH, bias=False)

    def forward(self, pairs: Tensor, draft: Tensor) -> Tensor:
        """`draft` has the pairs' logits."""
        of_heads = self.rivals[0](torch.einsum("bhd,bhdp->bhp", draft.softmax(2), pairs))
        of_dependents = self.rivals[1](torch.einsum("bhd,bhdp->bdp", draft.softmax(1), pairs))
        steps = (self.steps(pairs) * draft.sigmoid()[..., None]).chunk(8, dim=-1)
        back = [each.transpose(1, 2) for each in steps]
        first = torch.cat([steps[0], steps[1], back[2], back[3]], dim=-1)
        second = torch.cat([steps[4], back[5], steps[6], back[7]], dim=-1)
        rivals = of_heads[:, :, None] + of_dependents[:, None]
        return pairs + relu(self.own(pairs) + rivals + self.paths(_chain(first, second)))


class Translator(nn.Module):
    def __init__(self, sample: Features, n_labels: int) -> None:
        super().__init__()
        self.words, self.pairs, self.reviser = WordReader(sample), PairReader(sample), Reviser()
        self.pair_scorer = nn.Linear(_PAIR_WIDTH, 1 + n_labels)
        self.word_scorer = nn.Linear(_WIDTH, 1 + n_labels)

    def forward(self, batch: Sequence[Features]) -> tuple[Scores, Scores]:
        """The logits of the graphs, and of their drafts."""
        joined = Features(*map(torch.cat, zip(*batch, strict=True)))
        lengths = [len(each.tops) for each in batch]
        words = self.words(joined, lengths)
        pairs = self.pairs(joined, [len(each.pairs) for each in batch], words)
        of_words = self.word_scorer(words)
        tops = of_words[..., 0] - _PRIOR * pad_sequence([e.tops for e in batch], batch_first=True)

        def score(pairs: Tensor) -> Scores:
            of_pairs = self.pair_scorer(pairs)
            edges = _PRIOR + torch.cat([tops[:, None], of_pairs[..., 0]], dim=1)
            return Scores(pad(edges, (1, 0)), of_pairs[..., 1:] + of_words[:, :, None, 1:])

        is_word = length_mask(torch.tensor(lengths), max(lengths))
        is_pair = is_word[:, :, None] & is_word[:, None] & ~torch.eye(max(lengths)).bool()
        draft = score(pairs)
        revised = self.reviser(pairs, draft.edges[:, 1:, 1:].masked_fill(~is_pair, _NEVER))
        return score(revised), draft


def train_translator(
    inputs: Sequence[Features], targets: Sequence[Target], n_labels: int, n_steps: int
) -> Translator:
    translator = Translator(inputs[0], n_labels)
    weights = list(translator.parameters())
    optimizer = torch.optim.AdamW(weights, betas=(0.9, 0.98), weight_decay=_DECAY, fused=True)
    rates = iter(warmup_linear(_LEARN_RATE, n_steps // 10, n_steps))
    lengths = [len(each.words) for each in targets]
    for batch in islice(endless_batches(lengths, _BATCH_WORDS), n_steps):
        gold, (final, draft) = [targets[i] for i in batch], translator([inputs[i] for i in batch])
        (_loss(gold, *final) + _DRAFT_WEIGHT * _loss(gold, *draft)).backward()
        nn.utils.clip_grad_norm_(weights, 1.0)
        optimizer.param_groups[0]["lr"] = next(rates)
        optimizer.step()
        optimizer.zero_grad()
    return translator.eval().requires_grad_(False)


def endless_batches(lengths: Sequence[int], size: int) -> Iterator[list[int]]:
    """Indices of sequences of like length, in a new order for each epoch."""
    while True:
        order = random.sample(range(len(lengths)), len(lengths))
        batches = list(length_batches([lengths[i] for i in order], size))
        yield from ([order[i] for i in each] for each in random.sample(batches, len(batches)))


def _loss(targets: Sequence[Target], edges: Tensor, labels: Tensor) -> Tensor:
    present, known = numpy.zeros(edges.shape, "float32"), numpy.zeros(edges.shape, "float32")
    for index, target in enumerate(targets):
        nodes = slice(len(target.known))
        present[index, nodes, nodes], known[index, nodes, nodes] = target.present, target.known
    pairs = numpy.concatenate([numpy.insert(t.pairs, 0, i, axis=1) for i, t in enumerate(targets)])
    numbers = torch.tensor(numpy.concatenate([target.labels for target in targets]))
    chosen = labels[torch.tensor(pairs).unbind(1)]
    total = cross_entropy(chosen, numbers, reduction="sum", label_smoothing=_SMOOTHING)
    total += binary_cross_entropy_with_logits(
        edges, torch.tensor(present), torch.tensor(known), reduction="sum"
    )
    return total / sum(len(target.words) for target in targets)


def _chain(first: Tensor, second: Tensor) -> Tensor:
    """Steps (batch, from, to, width) to the paths that take one of each."""
    return torch.einsum("bhvp,bvdp->bhdp", first, second)
