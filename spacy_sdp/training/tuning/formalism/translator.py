"""A small network that turns one parser's reading of a sentence into a graph of another formalism.

It learns from paths in the base's graph, where a tuned parser learns from its states. The two make
different errors, so their mean is better than either.
"""

import random
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy
import torch
from thinc.api import warmup_linear
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, pad, relu
from torch.nn.utils.rnn import pad_sequence

from spacy_sdp.graphs.parser.loss import Target
from spacy_sdp.ml.layers.batching import length_batches
from spacy_sdp.ml.layers.biaffine import distance_buckets
from spacy_sdp.ml.layers.lstm import BiLSTM
from spacy_sdp.training.tuning.formalism.reading import Reading

_WIDTH, _PAIR_WIDTH, _PATH_WIDTH = 128, 64, 16
_N_FORMS, _N_DISTANCES = 2048, 26
_DROPOUT = 0.15
_PRIOR = -3.0  # most pairs have no edge
_BATCH_WORDS = 200
_LEARN_RATE = 0.01
_SMOOTHING = 0.05


class WordReader(nn.Module):
    """Each word's vector. Dropout is heaviest on the base's states, which are easy to memorize."""

    def __init__(self, sample: Reading) -> None:
        super().__init__()
        n_roles = 1 + 2 * sample.graph.chances.shape[1]
        self.forms = nn.Sequential(nn.Embedding(_N_FORMS, _WIDTH), nn.Dropout1d(0.5))
        self.states = nn.Sequential(nn.Dropout(0.7), nn.Linear(sample.states.shape[1], _WIDTH))
        self.symbols = nn.Linear(n_roles + sample.classes.shape[1], _WIDTH)
        self.norm = nn.LayerNorm(_WIDTH)
        self.lstm = BiLSTM(_WIDTH, width=_WIDTH, depth=1, dropout=_DROPOUT, residual=True)
        self.dropout = nn.Dropout(_DROPOUT)
        nn.init.zeros_(next(self.forms.parameters()))
        nn.init.normal_(self.symbols.weight, std=0.2)

    def forward(self, readings: Sequence[Reading]) -> Tensor:
        """(batch, words, width)."""
        forms, states, symbols = (
            torch.from_numpy(numpy.concatenate(each))
            for each in zip(*map(_word_features, readings), strict=True)
        )
        words = self.forms(forms) + self.states(states) + self.symbols(self.dropout(symbols))
        lengths = [len(each.forms) for each in readings]
        words = self.dropout(self.lstm(self.norm(words), lengths))
        return pad_sequence(list(words.split(lengths)), batch_first=True)


class Translator(nn.Module):
    """Scores a pair from its words, their distance, and the paths of one or two steps between them.

    A step goes along an edge of the base's graph or to the next word, in either direction.
    """

    def __init__(self, sample: Reading, n_labels: int) -> None:
        super().__init__()
        n_steps = 2 * (1 + sample.graph.chances.shape[1])
        self.reader = WordReader(sample)
        self.steps = nn.Linear(n_steps, _PAIR_WIDTH + 2 * _PATH_WIDTH, bias=False)
        self.paths = nn.Linear(_PATH_WIDTH, _PAIR_WIDTH, bias=False)
        self.distances = nn.Embedding(_N_DISTANCES, _PAIR_WIDTH)
        self.ends = nn.Linear(_WIDTH, 4 * _PAIR_WIDTH)
        self.hidden = nn.Linear(_PAIR_WIDTH, _PAIR_WIDTH)
        self.pair_scorer = nn.Linear(_PAIR_WIDTH, 1 + n_labels)
        self.word_scorer = nn.Linear(_WIDTH, 1 + n_labels)
        nn.init.normal_(self.steps.weight, std=0.6)
        nn.init.normal_(self.distances.weight, std=0.3)

    def forward(self, readings: Sequence[Reading]) -> tuple[Tensor, Tensor]:
        """Logits of edges (batch, head node, dependent node), and of all pairs of words' labels."""
        words = self.reader(readings)
        steps = self.steps(_steps(readings, n_words := words.shape[1]))
        direct, first, second = steps.split([_PAIR_WIDTH, _PATH_WIDTH, _PATH_WIDTH], dim=-1)
        heads, head_factors, dependents, factors = self.ends(words).chunk(4, dim=-1)
        pairs = relu(
            direct
            + self.paths(torch.einsum("bhvp,bvdp->bhdp", first, second))
            + self.distances(distance_buckets(1 + n_words, words.device)[1:, 1:])
            + (heads[:, :, None] + dependents[:, None])
            + head_factors[:, :, None] * factors[:, None]
        )
        of_pairs = self.pair_scorer(pairs + relu(self.hidden(pairs)))
        of_words = self.word_scorer(words)
        old_tops = pad_sequence([torch.tensor(r.graph.tops) for r in readings], batch_first=True)
        tops = of_words[..., 0] - _PRIOR * old_tops
        edges = _PRIOR + torch.cat([tops[:, None], of_pairs[..., 0]], dim=1)
        return pad(edges, (1, 0)), of_pairs[..., 1:] + of_words[:, :, None, 1:]


def train_translator(
    readings: Sequence[Reading], targets: Sequence[Target], n_labels: int, n_steps: int
) -> Translator:
    translator = Translator(readings[0], n_labels)
    weights = list(translator.parameters())
    optimizer = torch.optim.Adam(weights, betas=(0.9, 0.98), fused=True)
    rates = iter(warmup_linear(_LEARN_RATE, n_steps // 10, n_steps))
    lengths = [len(each.words) for each in targets]
    for batch in islice(endless_batches(lengths, _BATCH_WORDS), n_steps):
        _loss([targets[i] for i in batch], *translator([readings[i] for i in batch])).backward()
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


def _word_features(reading: Reading) -> tuple[numpy.ndarray, ...]:
    pairs, chances, tops = reading.graph
    roles = numpy.zeros((2, len(tops), chances.shape[1]), "float32")
    for own, words in zip(roles, pairs.T, strict=True):
        numpy.add.at(own, words, chances)
    symbols = numpy.column_stack([tops, *roles, reading.classes])
    return (reading.forms % _N_FORMS).astype("int64"), reading.states, symbols


def _steps(readings: Sequence[Reading], n_words: int) -> Tensor:
    """(batch, from, to, kinds of step)."""
    n_labels = readings[0].graph.chances.shape[1]
    steps = numpy.zeros((len(readings), n_words, n_words, 1 + n_labels), "float32")
    for own, (pairs, chances, tops) in zip(steps, (each.graph for each in readings), strict=True):
        own[pairs[:, 0], pairs[:, 1], 1:] = chances
        own[range(len(tops) - 1), range(1, len(tops)), 0] = 1
    return torch.from_numpy(numpy.concatenate([steps, steps.swapaxes(1, 2)], axis=-1))
