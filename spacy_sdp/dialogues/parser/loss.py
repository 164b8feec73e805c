"""The dialogue parser's loss, over whatever part of the trees is annotated."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from spacy.training import Example
from torch import Tensor

from spacy_sdp.dialogues.parser.batch import Batch
from spacy_sdp.dialogues.parser.network import TreeScorer
from spacy_sdp.dialogues.view import get_tree
from spacy_sdp.ml.checks import align_tokens, number_labels

_ROOT, _UNKNOWN = -1, -2
# How often training hides a dialogue's speakers, or its signals, so that both are optional.
_HIDING_RATE = 0.15


class Gold(NamedTuple):
    """For each row of a batch: its head's row and its label, and whether it is a unit's root.

    The dialogue's root is its own head.
    """

    heads: Tensor
    labels: Tensor
    is_root: Tensor


def read_gold(
    examples: Sequence[Example], batch: Batch, labels: Sequence[str], device: torch.device
) -> Gold:
    """Words that the gold splits otherwise, or gives no head, are unknown."""
    rows = {(t.doc, batch.tokens[row]): row for t in batch.turns for row in t.rows}
    unit_of = [number for number, turn in enumerate(batch.turns) for _ in turn.rows]
    gold = [[_UNKNOWN, 0, False] for _ in batch.tokens]
    for index, example in enumerate(examples):
        if tree := get_tree(example.reference):
            row_of = [
                rows.get((index, token), _UNKNOWN) for token in align_tokens(example).tolist()
            ]
            numbers = number_labels((edge.label for edge in tree.edges), labels)
            for edge, label in zip(tree.edges, numbers, strict=True):
                if (row := row_of[edge.dependent.i]) != _UNKNOWN:
                    head = row_of[edge.head.i]
                    gold[row] = [head, label, head != _UNKNOWN and unit_of[head] != unit_of[row]]
            for row in {row_of[root.i] for root in tree.turn_roots} - {_UNKNOWN}:
                gold[row][2] = True
            unlinked = {root.i for root in tree.turn_roots} - {e.dependent.i for e in tree.edges}
            if len(unlinked) == 1 and (row := row_of[unlinked.pop()]) != _UNKNOWN:
                gold[row][0] = row
    heads, numbered, is_root = torch.tensor(gold, device=device).T
    return Gold(heads, numbered, is_root.bool())


def turn_loss(
    scorer: TreeScorer, words: Tensor, batch: Batch, gold: Gold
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
    labels = scorer.labels(words, torch.stack([gold.heads[dependents], dependents], dim=1))
    loss = loss - labels.gather(1, gold.labels[dependents, None]).sum()
    scored = rootness.tolist()
    return loss, [max(turn.rows, key=scored.__getitem__) for turn in batch.turns]


def link_loss(
    scorer: TreeScorer,
    words: Tensor,
    batch: Batch,
    gold: Gold,
    roots: list[int],
    signal_names: Sequence[str],
) -> Tensor:
    """The summed loss of the links whose head is among the candidates."""
    signals, turns = batch.link_inputs(roots, signal_names, words.device)
    dialogues = (turns.positions == 0).cumsum(0) - 1
    hides = (torch.rand(2, len(batch.docs), device=words.device) < _HIDING_RATE)[:, dialogues]
    turns = turns._replace(speakers=turns.speakers.masked_fill(hides[0], -1))
    signals = signals * ~hides[1].repeat_interleave(turns.n_words)[:, None]
    candidates = scorer.links(words, signals, turns)
    dependents = turns.roots[candidates.turns]
    is_gold = gold.heads[dependents] == candidates.heads
    labels = candidates.labels.gather(1, gold.labels[dependents, None])[:, 0]
    return -(candidates.scores + labels * (candidates.heads != dependents))[is_gold].sum()
