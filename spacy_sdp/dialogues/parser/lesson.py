"""A batch of examples as tensors, which a recipe may keep for many epochs, and its whole loss."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy
import torch
from spacy.training import Example
from thinc.api import Model
from torch import Tensor, nn

from spacy_sdp.dialogues.parser.batch import Batch
from spacy_sdp.dialogues.parser.gold import Gold, read_gold
from spacy_sdp.dialogues.parser.loss import hide_signals, link_loss, turn_loss
from spacy_sdp.dialogues.parser.model import fixed_vectors
from spacy_sdp.dialogues.parser.network import ThreadedScorer, TreeScorer
from spacy_sdp.dialogues.parser.replies.chats import Chats, read_chats
from spacy_sdp.dialogues.parser.replies.loss import GoldReplies, read_gold_replies, reply_loss
from spacy_sdp.dialogues.segmenter.component import gold_starts
from spacy_sdp.ml.encoders.encoding import Segmented
from spacy_sdp.ml.parser_model import get_network


@dataclass
class Lesson:
    batch: Batch
    gold: Gold
    signals: Tensor
    has_links: bool
    starts: Tensor | None = None  # for each row, 1 if it starts an EDU, 0 if not, or else -1
    replies: tuple[Chats, GoldReplies] | None = None

    @classmethod
    def of(
        cls,
        examples: Sequence[Example],
        batch: Batch,
        model: Model,
        labels: Sequence[str],
        signal_names: Sequence[str],
        with_links: bool,
    ) -> "Lesson":
        network = get_network(model)
        device = network.root.device
        gold = read_gold(examples, batch, labels, device)
        has_links = with_links and any(turn.position for turn in batch.turns)
        lesson = cls(batch, gold, batch.signal_scores(signal_names, device), has_links)
        if isinstance(network, ThreadedScorer):
            by_doc = list(map(gold_starts, examples))
            starts = [numpy.append(-1, by_doc[doc][words[1:]]) for doc, words in batch.segments]
            lesson.starts = torch.as_tensor(numpy.concatenate(starts), device=device)
            if has_links:
                window = network.replies.window
                chats = read_chats(batch, fixed_vectors(model), window, device)
                replies = read_gold_replies(examples, batch, chats, gold, labels, window)
                lesson.replies = chats, replies
        return lesson

    def backprop(self, model: Model) -> float:
        """Add the gradients of all that is annotated to the model's, and return the mean loss."""
        network = get_network(model)
        words, backprop = model.begin_update(Segmented(self.batch.docs, self.batch.segments))
        loss, roots = self.loss_in_turns(network, words)
        if self.has_links:
            loss = loss + self.loss_of_links(network, words, roots)
        loss = loss / len(words)
        loss.backward()
        backprop(words.grad)
        return loss.item()

    def loss_in_turns(self, network: TreeScorer, words: Tensor) -> tuple[Tensor, list[int]]:
        """With each unit's gold or likeliest root."""
        signals = hide_signals(self.signals, self.batch)
        loss, roots = turn_loss(network, words, signals, self.batch, self.gold)
        if isinstance(network, ThreadedScorer) and self.starts is not None:
            known = self.starts >= 0
            loss = loss + nn.functional.binary_cross_entropy_with_logits(
                network.starts(words)[known], self.starts[known].float(), reduction="sum"
            )
        return loss, roots

    def loss_of_links(self, network: TreeScorer, words: Tensor, roots: list[int]) -> Tensor:
        loss = words.new_zeros(())
        is_threaded = isinstance(network, ThreadedScorer)
        if network.links and (self.gold.is_root & (self.gold.heads >= 0)).any():
            units = self.batch.link_inputs(roots, words.device, within_turns=is_threaded)
            signals = hide_signals(self.signals, self.batch)
            loss = loss + link_loss(network, words, signals, units, self.gold)
        if isinstance(network, ThreadedScorer) and self.replies:
            rows = torch.tensor(roots, device=words.device)
            loss = loss + reply_loss(network.replies, words, rows, *self.replies)
        return loss
