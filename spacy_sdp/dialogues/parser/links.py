"""Links between turns: which word of an earlier turn heads a turn's root, and with what label."""

from math import log2
from typing import NamedTuple

import torch
from torch import Tensor, nn

from spacy_sdp.dialogues.parser.context import ContextLSTM

_UNKNOWN, _SAME, _OTHER = range(3)  # how two turns' speakers relate


class Turns(NamedTuple):
    """The turns of several dialogues, one after another. None is empty."""

    n_words: Tensor
    roots: Tensor  # each turn's root, as a row of the words
    speakers: Tensor  # a number for each name, and -1 if unknown
    positions: Tensor  # within the dialogue


class Candidates(NamedTuple):
    """Every word that may head a turn."""

    turns: Tensor  # the dependent
    heads: Tensor  # rows of the words
    scores: Tensor  # log-probabilities, over each turn's candidates
    labels: Tensor  # (candidates, labels): log-probabilities


class LinkScorer(nn.Module):
    """Scores the words of the `window` turns before each turn, so the cost is linear. A BiLSTM over
    the turns gives both ends their surroundings.

    Of turns up to `reach` back, or up to `ahead` forward, only the roots are candidates. With
    `ahead`, so is a turn's own root, which stands for having no head.
    """

    def __init__(
        self,
        input_width: int,
        n_labels: int,
        n_signals: int,
        *,
        width: int,
        window: int,
        dropout: float,
        reach: int = 0,
        ahead: int = 0,
    ) -> None:
        super().__init__()
        far, later = range(window + 1, reach + 1), range(0, -ahead - 1, -1) if ahead else range(0)
        self.distances = [*range(1, window + 1), *far, *later]
        self.buckets = [*range(window), *(window + int(2 * log2(d / window)) for d in far)]
        self.buckets += [self.buckets[-1] + 1 - distance for distance in later]
        self.word = nn.Linear(input_width, width)
        self.signal = nn.Linear(n_signals, width, bias=False)
        nn.init.zeros_(self.signal.weight)  # signals that training never saw change nothing
        self.turn = nn.Linear(3 * width, width)
        self.speaker_change = nn.Embedding(3, width)
        self.context = ContextLSTM(width, dropout)
        self.head = nn.Linear(2 * width, width)
        self.dependent = nn.Linear(2 * width, width)
        self.placement = nn.Embedding((self.buckets[-1] + 1) * 3 * 2, width)
        self.output = nn.Linear(2 * width, 1 + n_labels)
        self.dropout = nn.Dropout(dropout)
        self.window = window

    def forward(self, words: Tensor, signals: Tensor, turns: Turns) -> Candidates:
        """words: (words, input_width). signals: (words, signals), those of each word's EDU."""
        words = torch.tanh(self.word(self.dropout(words)) + self.signal(signals))
        ends = turns.n_words.cumsum(0)
        turn_of = torch.repeat_interleave(turns.n_words)
        context = self._encode_turns(words, turns, turn_of, ends)

        distances, buckets = torch.tensor([self.distances, self.buckets], device=words.device)
        others = torch.arange(len(ends), device=words.device)[:, None] - distances
        found = turns.positions[others.clamp(0, len(ends) - 1)]
        exists = (found == turns.positions[:, None] - distances) & (others < len(ends))
        dependents, steps = exists.nonzero().T
        sources, is_near = others[exists], steps < self.window
        sizes = torch.where(is_near, turns.n_words[sources], 1)
        stops = torch.where(is_near, ends[sources], turns.roots[sources] + 1)
        pair = torch.repeat_interleave(sizes)
        heads = torch.arange(len(pair), device=words.device) + (stops - sizes.cumsum(0))[pair]
        relations = _relate(turns.speakers[dependents], turns.speakers[sources])
        is_root = heads == turns.roots[sources][pair]
        placements = 2 * (3 * buckets[steps] + relations)[pair] + is_root
        dependents = dependents[pair]

        as_head = self.head(self.dropout(torch.cat([words, context[turn_of]], dim=-1)))
        as_root = self.dependent(self.dropout(torch.cat([words[turns.roots], context], dim=-1)))
        as_head, as_root = as_head[heads], as_root[dependents]
        placed = self.placement(placements)
        hidden = torch.cat([torch.relu(as_head + as_root + placed), as_head * placed], dim=-1)
        logits = self.output(self.dropout(hidden))
        scores = _log_softmax_by_group(logits[:, 0], dependents, len(ends))
        return Candidates(dependents, heads, scores, logits[:, 1:].log_softmax(dim=-1))

    def _encode_turns(self, words: Tensor, turns: Turns, turn_of: Tensor, ends: Tensor) -> Tensor:
        pooled = words.new_zeros(len(ends), words.shape[1]).scatter_reduce(
            0, turn_of[:, None].expand_as(words), words, "amax", include_self=False
        )
        states = self.turn(
            self.dropout(torch.cat([words[turns.roots], words[ends - 1], pooled], 1))
        )
        changes = _relate(turns.speakers, turns.speakers.roll(1)) * (turns.positions > 0)
        is_last = turns.positions.roll(-1) == 0
        lengths = (turns.positions[is_last] + 1).tolist()
        return self.context(states + self.speaker_change(changes), lengths)


def _relate(speakers: Tensor, others: Tensor) -> Tensor:
    known = torch.where(speakers == others, _SAME, _OTHER)
    return torch.where((speakers < 0) | (others < 0), _UNKNOWN, known)


def _log_softmax_by_group(logits: Tensor, groups: Tensor, n_groups: int) -> Tensor:
    peaks = logits.new_full((n_groups,), -torch.inf).scatter_reduce(
        0, groups, logits.detach(), "amax"
    )
    shifted = logits - peaks[groups]
    return shifted - logits.new_zeros(n_groups).index_add(0, groups, shifted.exp())[groups].log()
