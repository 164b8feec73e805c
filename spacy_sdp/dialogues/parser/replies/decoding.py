"""From the reply scorer's candidates to an arc for each turn but a dialogue's first."""

from collections.abc import Collection, Iterator, Sequence

import numpy
import torch

from spacy_sdp.core import Arc
from spacy_sdp.dialogues.parser.replies.chats import Chats
from spacy_sdp.dialogues.parser.replies.network import Replies
from spacy_sdp.dialogues.schemes import ANSWER, NEW_THREAD


def choose_replies(
    found: Replies,
    chats: Chats,
    roots: Sequence[int],
    edu_heads: Sequence[int],
    labels: Sequence[str],
    relations: Collection[str],
) -> Iterator[tuple[int, Arc]]:
    """Each turn's number in the batch, and its arc by rows, scored for both its turn and its label.

    roots: each turn's. edu_heads: in order, the words from which a later turn may hang.
    """
    scores, best = found.scores.max(dim=1)
    turns = torch.arange(len(best), device=best.device)
    allowed = [label in relations and label != NEW_THREAD for label in labels]
    chances = (found.labels[turns, best].exp().numpy(force=True) + 1e-9) * allowed
    chances /= chances.sum(axis=1, keepdims=True)
    heads = numpy.array(edu_heads)
    bounds = [0, *heads.searchsorted(chats.n_words.cumsum(0).tolist())]
    anchors = found.anchors.numpy(force=True)[heads]
    columns = (chats.cues.positions, found.distances[turns, best], scores.exp())
    rows = zip(*(column.tolist() for column in columns), strict=True)
    for turn, (position, distance, score) in enumerate(rows):
        if position and not distance:
            yield turn, Arc(roots[turn - 1], roots[turn], NEW_THREAD, score)
        elif position:
            label = int(chances[turn].argmax())
            first, end = bounds[turn - distance : turn - distance + 2]
            head = heads[first + anchors[first:end, int(labels[label] == ANSWER)].argmax()]
            yield (
                turn,
                Arc(int(head), roots[turn], labels[label], score * float(chances[turn, label])),
            )
