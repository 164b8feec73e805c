"""The dialogue parser's network, from word vectors to scores for arcs, labels and links."""

from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch import Tensor, nn

from spacy_sdp.dialogues.parser.links import LinkScorer
from spacy_sdp.dialogues.parser.replies.network import ReplyScorer
from spacy_sdp.ml.layers.batching import length_batches, length_mask
from spacy_sdp.ml.layers.biaffine import EdgeScorer, LabelScorer

_BOUNDARY_WIDTH = 64
SIGNAL_SCALE = 4.0  # so that a rare signal is learned as fast as common words


class TreeScorer(nn.Module):
    """A biaffine parser for the words of a turn (Dozat and Manning, 2017), and a link scorer.

    Each method takes the words of all turns, one after another, as (words, input_width).
    """

    def __init__(
        self,
        input_width: int,
        n_labels: int,
        n_signals: int,
        *,
        edge_width: int,
        label_width: int,
        dropout: float,
        make_link_scorer: Callable[..., Any],
    ) -> None:
        super().__init__()
        self.root = nn.Parameter(torch.randn(1, 1, input_width))
        self.edge_scorer = EdgeScorer(input_width, edge_width, dropout=dropout, distances=True)
        self.label_scorer = LabelScorer(
            input_width, label_width, n_labels, dropout=dropout, diagonal=True
        )
        self.links: LinkScorer = make_link_scorer(input_width, n_labels, n_signals)

    def arcs(self, words: Tensor, lengths: list[int]) -> Iterator[tuple[list[int], Tensor, Tensor]]:
        """Batches of turns of similar length: their indices, their words' rows (batch, word) with
        -1 as padding, and each word's log-probabilities of heads (batch, head node, word)."""
        sizes = torch.tensor(lengths, device=words.device)
        starts = sizes.cumsum(0) - sizes
        for batch in length_batches(lengths):
            is_word = length_mask(sizes[batch], lengths[batch[-1]])
            positions = torch.arange(is_word.shape[1], device=words.device)
            rows = torch.where(is_word, starts[batch, None] + positions, -1)
            padded = nn.functional.embedding(rows.clamp(min=0), words)
            nodes = torch.cat([self.root.expand(len(batch), -1, -1), padded], dim=1)
            is_head = is_word[:, :, None] & (positions[:, None] != positions)
            is_head = nn.functional.pad(is_head, (0, 0, 1, 0), value=True)
            logits = self.edge_scorer(nodes)[:, :, 1:].masked_fill(~is_head, -torch.inf)
            yield batch, rows, logits.log_softmax(dim=1)

    def labels(self, words: Tensor, pairs: Tensor) -> Tensor:
        """Rows of (head, dependent) to log-probabilities (pairs, labels)."""
        # As sequences of one, the words each get their own dropout.
        return self.label_scorer(words[:, None], nn.functional.pad(pairs, (1, 0))).log_softmax(-1)

    def with_signals(self, words: Tensor, signals: Tensor) -> Tensor:
        """The words as the label scorer takes them."""
        return words


class ThreadedScorer(TreeScorer):
    """Also finds where EDUs start, labels arcs by the signals, and scores replies between turns.

    Its link scorer, if it has one, only joins the sentences of a turn.
    """

    def __init__(
        self,
        input_width: int,
        n_labels: int,
        n_signals: int,
        vectors_width: int,
        *,
        make_reply_scorer: Callable[..., ReplyScorer],
        mixed_precision: bool = False,
        **options: Any,
    ) -> None:
        super().__init__(input_width, n_labels, n_signals, **options)
        self.mixed_precision = mixed_precision
        self.signal = nn.Linear(n_signals, input_width, bias=False)
        nn.init.zeros_(self.signal.weight)
        self.boundary = nn.Sequential(
            nn.Dropout(options["dropout"]),
            nn.Linear(2 * input_width, _BOUNDARY_WIDTH),
            nn.ReLU(),
            nn.Linear(_BOUNDARY_WIDTH, 1),
        )
        self.replies = make_reply_scorer(input_width, vectors_width, n_labels)

    def with_signals(self, words: Tensor, signals: Tensor) -> Tensor:
        return words + SIGNAL_SCALE * self.signal(signals)

    def starts(self, words: Tensor) -> Tensor:
        """Each word's logit of starting an EDU. That of a turn's first word means nothing."""
        return self.boundary(torch.cat([words.roll(1, 0), words], dim=-1))[:, 0]
