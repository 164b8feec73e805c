"""From the reply scorer's candidates to an arc for each turn but a dialogue's first."""

from collections.abc import Collection, Iterator, Sequence

import torch

from spacy_sdp.core import Arc, Indices
from spacy_sdp.dialogues.parser.replies.chats import Chats
from spacy_sdp.dialogues.parser.replies.network import Replies
from spacy_sdp.dialogues.schemes import ANSWER, NEW_THREAD


def choose_replies(
    found: Replies,
    chats: Chats,
    roots: Sequence[int],
    edu_heads: Indices,
    labels: Sequence[str],
    relations: Collection[str],
) -> Iterator[Arc]:
    """Each turn's arc by rows, scored for both its turn and its label.

    roots: each turn's. edu_heads: in order, the words from which a later turn may hang.
    """
    scores, best = found.scores.max(dim=1)
    turns = torch.arange(len(best), device=best.device)
    allowed = [label in relations and label != NEW_THREAD for label in labels]
    chances = (found.labels[turns, best].exp().numpy(force=True) + 1e-9) * allowed
    chances /= chances.sum(axis=1, keepdims=True)
    heads, bounds = (
        edu_heads.tolist(),
        [0, *edu_heads.searchsorted(chats.n_words.cumsum(0).tolist()).tolist()],
    )
    anchors = found.anchors.numpy(force=True)[edu_heads].T.tolist()
    columns = (
        chats.cues.positions,
        found.distances[turns, best],
        scores.exp(),
        chances.argmax(1),
        chances.max(1),
    )
    rows = zip(*(column.tolist() for column in columns), strict=True)
    for turn, (position, distance, score, label, chance) in enumerate(rows):
        if position and not distance:
            yield Arc(roots[turn - 1], roots[turn], NEW_THREAD, score)
        elif position:
            edus = range(bounds[turn - distance], bounds[turn - distance + 1])
            edu = max(edus, key=anchors[labels[label] == ANSWER].__getitem__)
            yield Arc(heads[edu], roots[turn], labels[label], score * chance)
