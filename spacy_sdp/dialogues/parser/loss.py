"""The dialogue parser's loss, over whatever part of the trees is annotated."""

import torch
from torch import Tensor

from spacy_sdp.dialogues.parser.batch import Batch
from spacy_sdp.dialogues.parser.gold import Gold
from spacy_sdp.dialogues.parser.links import Turns
from spacy_sdp.dialogues.parser.network import TreeScorer

_ROOT = -1
# How often training hides a dialogue's speakers, or a turn's signals, so that both are optional.
_HIDING_RATE = 0.15


def turn_loss(
    scorer: TreeScorer, words: Tensor, signals: Tensor, batch: Batch, gold: Gold
) -> tuple[Tensor, list[int]]:
    """The summed loss of arcs and labels inside turns, and each turn's gold or likeliest root."""
    loss = 0 * words.sum()
    rootness = gold.is_root.float() * 1e6
    for _, rows, scores in scorer.arcs(words, batch.lengths):
        is_word = rows >= 0
        heads = torch.where(gold.is_root[rows], _ROOT, gold.heads[rows] - rows[:, :1])
        inside = (heads >= 0) & (heads < is_word.sum(dim=1, keepdim=True))
        known = is_word & (gold.is_root[rows] | inside)
        loss = loss - scores.gather(1, ((heads + 1) * known)[:, None])[:, 0][known].sum()
        rootness[rows[is_word]] += scores.detach()[:, 0][is_word]
    (dependents,) = ((gold.heads >= 0) & ~gold.is_root).nonzero().T
    pairs = torch.stack([gold.heads[dependents], dependents], dim=1)
    labels = scorer.labels(scorer.with_signals(words, signals), pairs)
    loss = loss - labels.gather(1, gold.labels[dependents, None]).sum()
    scored = rootness.tolist()
    return loss, [max(turn.rows, key=scored.__getitem__) for turn in batch.turns]


def link_loss(
    scorer: TreeScorer, words: Tensor, signals: Tensor, turns: Turns, gold: Gold
) -> Tensor:
    """The summed loss of the links whose head is among the candidates."""
    dialogues = (turns.positions == 0).cumsum(0) - 1
    hides = (torch.rand(len(dialogues), device=words.device) < _HIDING_RATE)[dialogues]
    turns = turns._replace(speakers=turns.speakers.masked_fill(hides, -1))
    candidates = scorer.links(words, signals, turns)
    dependents = turns.roots[candidates.turns]
    is_gold = gold.heads[dependents] == candidates.heads
    labels = candidates.labels.gather(1, gold.labels[dependents, None])[:, 0]
    return -(candidates.scores + labels * (candidates.heads != dependents))[is_gold].sum()


def hide_signals(signals: Tensor, batch: Batch) -> Tensor:
    """Without those of some turns."""
    sizes = torch.tensor([len(turn.rows) for turn in batch.turns], device=signals.device)
    stays = torch.rand(len(sizes), 1, device=signals.device) >= _HIDING_RATE
    return signals * stays.repeat_interleave(sizes, dim=0)
