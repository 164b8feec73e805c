"""From the reply scorer's candidates to an arc for each turn but a dialogue's first."""

from collections.abc import Collection, Iterator, Sequence

import numpy
import torch

from spacy_sdp.core import Arc
from spacy_sdp.dialogues.parser.batch import Batch
from spacy_sdp.dialogues.parser.forest import Forest, Mask
from spacy_sdp.dialogues.parser.replies.chats import Chats
from spacy_sdp.dialogues.parser.replies.network import Replies
from spacy_sdp.dialogues.questions import is_question
from spacy_sdp.dialogues.schemes import ANSWER, NEW_THREAD


class Edus:
    """A batch's, in order. A later turn may hang from the head word of any."""

    def __init__(self, batch: Batch, forest: Forest, starts: Mask) -> None:
        self.heads = numpy.flatnonzero(forest.heads_edu)
        self._bounds = [*numpy.flatnonzero(starts).tolist(), len(starts)]
        self._batch, self._segment_of = batch, forest.segment_of

    def asks(self, edu: int) -> bool:
        batch, (first, end) = self._batch, self._bounds[edu : edu + 2]
        doc = batch.docs[batch.segments[self._segment_of[first]].doc]
        return is_question(doc[batch.tokens[first] : batch.tokens[end - 1] + 1].text)


def choose_replies(
    found: Replies,
    chats: Chats,
    roots: Sequence[int],
    edus: Edus,
    labels: Sequence[str],
    relations: Collection[str],
) -> Iterator[Arc]:
    """Each turn's arc by rows, scored for both its turn and its label.

    roots: each turn's. An answer hangs from an EDU that asks, if its question has any.
    """
    scores, best = found.scores.max(dim=1)
    turns = torch.arange(len(best), device=best.device)
    allowed = [label in relations and label != NEW_THREAD for label in labels]
    chances = (found.labels[turns, best].exp().numpy(force=True) + 1e-9) * allowed
    chances /= chances.sum(axis=1, keepdims=True)
    bounds = [0, *edus.heads.searchsorted(chats.n_words.cumsum(0).tolist()).tolist()]
    anchors = found.anchors.numpy(force=True)[edus.heads].T.tolist()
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
            own: Sequence[int] = range(bounds[turn - distance], bounds[turn - distance + 1])
            if (is_answer := labels[label] == ANSWER) and len(own) > 1:
                own = list(filter(edus.asks, own)) or own
            edu = max(own, key=anchors[is_answer].__getitem__)
            yield Arc(int(edus.heads[edu]), roots[turn], labels[label], score * chance)
