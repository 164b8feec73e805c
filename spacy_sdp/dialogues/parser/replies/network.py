"""The reply scorer: a quick look at every turn in a window, then a close one at the likeliest.

The close look knows the quick one's guesses for all other turns, so it sees which questions are
open and who is talking to whom.
"""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn

from spacy_sdp.dialogues.parser.context import ContextLSTM
from spacy_sdp.dialogues.parser.replies.chats import NOT_GIVEN, Chats
from spacy_sdp.dialogues.parser.replies.cues import N_PAIR_CUES, N_TURN_CUES
from spacy_sdp.dialogues.parser.replies.structure import N_STRUCTURE_CUES, structure_cues
from spacy_sdp.ml.layers.batching import by_blocks

_N_CANDIDATES = 8
_N_DISTANCES = 10  # that have an embedding of their own
_QUICK_WIDTH, _FORM_WIDTH = 48, 32
_NEVER = -1e4


class Replies(NamedTuple):
    """Log-probabilities. The distance 0 stands for starting a thread."""

    quick: Tensor  # (turns, distances)
    quick_answers: Tensor  # (turns, distances): logits of the link being an answer
    distances: Tensor  # (turns, candidates)
    scores: Tensor  # (turns, candidates)
    labels: Tensor  # (turns, candidates, labels)
    anchors: Tensor  # (words, 2): logits of heading a link from another turn, and an answer

    def softened(self, temperature: float) -> "Replies":
        scores, labels = ((x / temperature).log_softmax(-1) for x in (self.scores, self.labels))
        return self._replace(scores=scores, labels=labels)


class TurnEncoder(nn.Module):
    """A vector for each word, and for each turn: alone, and among its neighbours."""

    def __init__(
        self, input_width: int, vectors_width: int, *, width: int, rows: int, dropout: float
    ) -> None:
        super().__init__()
        self.forms = nn.Embedding(rows, _FORM_WIDTH)
        nn.init.normal_(self.forms.weight, std=0.1)
        self.word = nn.Linear(input_width + vectors_width + _FORM_WIDTH + 1, width)
        self.turn = nn.Linear(4 * width, width)
        self.cues = nn.Linear(N_TURN_CUES, width)
        self.norm = nn.LayerNorm(width)
        self.context = ContextLSTM(width, dropout)
        self.dropout = nn.Dropout(dropout)
        self.word_dropout = nn.Dropout1d(dropout)

    def forward(self, words: Tensor, is_root: Tensor, chats: Chats) -> tuple[Tensor, Tensor]:
        words = by_blocks(self._read_words, words, chats.vectors, chats.forms, is_root)
        ends = chats.n_words.cumsum(0)
        pooled = [torch.segment_reduce(words, by, lengths=chats.n_words) for by in ("max", "mean")]
        text = torch.cat([*pooled, words[ends - chats.n_words], words[ends - 1]], dim=-1)
        turns = self.norm(torch.relu(self.turn(self.dropout(text)) + self.cues(chats.cues.turns)))
        positions = chats.cues.positions
        context = self.context(turns, (positions[positions.roll(-1) == 0] + 1).tolist())
        return words, torch.cat([self.dropout(torch.cat([turns, context], 1)), chats.cues.turns], 1)

    def _read_words(self, words: Tensor, vectors: Tensor, forms: Tensor, is_root: Tensor) -> Tensor:
        forms = self.forms(forms % self.forms.num_embeddings)
        parts = [*map(self.word_dropout, (words, vectors, forms)), is_root[:, None]]
        return self.word(torch.cat(parts, dim=-1)).relu_()


class PairLayer(nn.Module):
    """A hidden layer over two turns, their distance and their cues."""

    def __init__(self, turn_width: int, n_cues: int, width: int) -> None:
        super().__init__()
        self.dependent = nn.Linear(turn_width, width)
        self.head = nn.Linear(turn_width, width, bias=False)
        self.cues = nn.Linear(n_cues, width, bias=False)
        self.distance = nn.Embedding(_N_DISTANCES, width)
        nn.init.normal_(self.distance.weight, std=0.3)
        self.cues.weight.data *= 3  # few cues are beside many features of the text

    def forward(self, turns: Tensor) -> Callable[[Tensor, Tensor, Tensor], Tensor]:
        """The function that gives the layer for pairs of these turns."""
        as_dependent, as_head = self.dependent(turns), self.head(turns)

        def of_pairs(dependents: Tensor, distances: Tensor, cues: Tensor) -> Tensor:
            hidden = self.cues(cues) + self.distance(distances.clamp(max=_N_DISTANCES - 1))
            hidden += as_dependent.index_select(0, dependents)
            hidden += as_head.index_select(0, dependents - distances)
            return hidden.relu_()

        return of_pairs


class ReplyScorer(nn.Module):
    """Its cost is linear in the number of turns, each of which sees the `window` before it."""

    def __init__(
        self,
        input_width: int,
        vectors_width: int,
        n_labels: int,
        *,
        width: int,
        window: int,
        rows: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.window = window
        self.encoder = TurnEncoder(
            input_width, vectors_width, width=width, rows=rows, dropout=dropout
        )
        turn_width = 2 * width + N_TURN_CUES
        self.quick = PairLayer(turn_width, N_PAIR_CUES, _QUICK_WIDTH)
        self.quick_output = nn.Linear(_QUICK_WIDTH, 2)
        self.close = PairLayer(turn_width, N_PAIR_CUES + N_STRUCTURE_CUES + 2, 3 * width // 2)
        self.fit = nn.Linear(turn_width, width)  # half as a reply, and half as what is replied to
        self.hidden = nn.Linear(2 * width, width)
        self.link = nn.Linear(width, 1)
        self.label = nn.Linear(width, n_labels)
        self.anchor = nn.Linear(width, 2)
        self.dropout = nn.Dropout(dropout / 2)

    def forward(
        self, words: Tensor, is_root: Tensor, chats: Chats, wanted: Tensor | None = None
    ) -> Replies:
        """is_root: (words,), 1 on the root of each turn or sentence.
        wanted: (turns, distances), links of which the likeliest must be a candidate.
        """
        words, turns = self.encoder(words, is_root, chats)
        steps = torch.arange(self.window + 1, device=words.device)
        exists = steps <= chats.cues.positions[:, None]
        glance, pairs = self.quick(turns), (*exists.nonzero().T, chats.cues.pairs)
        logits = by_blocks(lambda *own: self.quick_output(glance(*own)), *pairs)
        table = logits.new_full((*exists.shape, 2), _NEVER).index_put((exists,), logits)
        quick, answers = table[..., 0].log_softmax(dim=1), table[..., 1]

        distances, cues = self._shortlist(quick.detach(), answers.detach(), chats, exists, wanted)
        is_real = distances <= chats.cues.positions[:, None]
        logits = self._look_closely(
            turns, is_real.nonzero()[:, 0], distances[is_real], cues[is_real]
        )
        table = logits.new_zeros(*is_real.shape, logits.shape[1]).index_put((is_real,), logits)
        prior = quick.detach().gather(1, distances.clamp(max=self.window))
        scores = (table[..., 0] + prior / 2).masked_fill(~is_real, _NEVER)
        is_ruled_out = (chats.given[:, None] != NOT_GIVEN) & (distances != chats.given[:, None])
        scores = scores.masked_fill(is_ruled_out, _NEVER).log_softmax(dim=1)
        labels = table[..., 1:].log_softmax(dim=-1)
        return Replies(quick, answers, distances, scores, labels, self.anchor(words))

    def _look_closely(self, turns: Tensor, *pairs: Tensor) -> Tensor:
        """Each pair's logit, and then its labels'."""
        look, (as_reply, as_head) = self.close(turns), self.fit(turns).chunk(2, dim=-1)

        def score(dependents: Tensor, steps: Tensor, cues: Tensor) -> Tensor:
            fit = as_reply.index_select(0, dependents) * as_head.index_select(0, dependents - steps)
            hidden = torch.cat([look(dependents, steps, cues), fit], dim=-1)
            hidden = torch.relu(self.hidden(self.dropout(hidden)))
            return torch.cat([self.link(hidden), self.label(hidden)], dim=-1)

        return by_blocks(score, *pairs)

    def _shortlist(
        self, quick: Tensor, answers: Tensor, chats: Chats, exists: Tensor, wanted: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        """Each turn's candidates and their cues. A given link is the first, however far it goes."""
        is_given, nearest = chats.given[:, None] != NOT_GIVEN, chats.given.clamp(0, self.window)
        links = torch.where(is_given, nn.functional.one_hot(nearest, self.window + 1), quick.exp())
        ranks = quick + 2 * -_NEVER * is_given * links
        if wanted is not None:
            best = quick.masked_fill(~wanted, -torch.inf).argmax(dim=1, keepdim=True)
            ranks = ranks.scatter_add(1, best, -_NEVER / 2 * wanted.gather(1, best))
        distances = ranks.topk(min(_N_CANDIDATES, self.window + 1)).indices
        near = distances * exists.gather(1, distances)
        answers = answers.sigmoid()
        n_pairs = exists.sum(dim=1)
        reach = int(n_pairs.max())  # short chats leave most of the window empty
        links, exists = links[:, :reach], exists[:, :reach]
        cues = [
            chats.cues.pairs[(n_pairs.cumsum(0) - n_pairs)[:, None] + near],
            structure_cues(links, links * answers[:, :reach], chats.cues.speakers, exists, near),
            torch.stack([each.gather(1, near) for each in (quick.exp(), answers)], dim=-1),
        ]
        distances[:, 0] = torch.where(is_given[:, 0], chats.given, distances[:, 0])
        return distances, torch.cat(cues, dim=-1)
