"""The annotated part of a batch's trees, by rows."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from spacy.training import Example
from torch import Tensor

from spacy_sdp.dialogues.parser.batch import Batch
from spacy_sdp.dialogues.view import get_tree
from spacy_sdp.ml.checks import align_tokens, number_labels

_UNKNOWN = -2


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
