"""The paper's objective: InfoNCE over sentences (Li et al., 2024, eq. 5), or over words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy
import torch
from thinc.api import Model
from torch import Tensor, nn

from spacy_sdp.graphs.parser.network import GraphScorer, to_graph
from spacy_sdp.graphs.parser.syntax import read_syntax
from spacy_sdp.graphs.pretraining.samples import Sample
from spacy_sdp.ml.encoders.encoding import Segment, Segmented
from spacy_sdp.ml.layers.batching import length_mask
from spacy_sdp.ml.precision import autocast
from spacy_sdp.ml.shim import get_shim


class Outcome(NamedTuple):
    loss: Tensor
    accuracy: float  # how often the positive is nearer than every negative


@dataclass(frozen=True)
class Contrast:
    """level: "word" also sets each word against the other words of its sentence.
    in_batch: the positives of the batch's other sentences are negatives too.
    """

    level: Literal["sentence", "word"]
    in_batch: bool
    temperature: float

    def __call__(
        self,
        scorer: GraphScorer,
        words: Tensor,
        positive_words: Tensor,
        lengths: Tensor,
        tree: Tensor,
        negatives: Sequence[Tensor],
    ) -> Outcome:
        """Words are as `GraphScorer` takes them, and graphs as `GNN` does.

        A scorer that predicts its graph learns to predict the tree, and its original is the draft.
        """
        nodes, is_word = scorer.pad(words, lengths)
        graph, tree_loss = tree, nodes.new_zeros(())
        if scorer.draft_scorer:
            logits, graph = scorer.draft(nodes, is_word)
            known = nn.functional.pad(is_word, (1, 0), value=True)[:, :, None] & is_word[:, None]
            tree_loss = nn.functional.binary_cross_entropy_with_logits(
                logits[:, :, 1:][known], (tree[:, :, 1:][known] > 0).float(), reduction="sum"
            ) / len(words)
        views = [(nodes, graph), (scorer.pad(positive_words, lengths)[0], tree)]
        views += ((nodes, negative) for negative in negatives)
        states = torch.stack([scorer.with_graph(*view)[:, 1:] for view in views])
        assert scorer.gnn
        # Without typed edges, the reversed tree is the same graph, and so no negative.
        changed = torch.stack([scorer.gnn.sees_change(tree, each) for each in negatives])[:, :, 1:]
        if self.level == "sentence":
            groups = torch.arange(len(lengths), device=lengths.device)
            loss, accuracy = self.info_nce(
                (states * is_word[..., None]).sum(2), groups, changed.any(2)
            )
        else:
            groups = torch.repeat_interleave(lengths)
            loss, accuracy = self.info_nce(states[:, is_word], groups, changed[:, is_word])
        return Outcome(loss + tree_loss, accuracy)

    def info_nce(self, views: Tensor, groups: Tensor, differs: Tensor) -> Outcome:
        """views: (2 + negatives, items, width), the originals, the positives and the negatives.
        groups: (items,), each item's sentence.
        differs: (negatives, items), whether that negative counts.
        """
        views = nn.functional.normalize(views.float(), dim=-1)
        originals, positives, negatives = views[0], views[1], views[2:]
        others = originals @ positives.T
        if not self.in_batch:
            others = others.masked_fill(groups[:, None] != groups, -torch.inf)
        paired = (originals * negatives).sum(-1).masked_fill(~differs, -torch.inf)
        logits = torch.cat([others, paired.T], dim=1) / self.temperature
        targets = torch.arange(len(logits), device=logits.device)
        accuracy = (logits.argmax(1) == targets).float().mean().item()
        return Outcome(nn.functional.cross_entropy(logits, targets), accuracy)


def contrast_samples(
    model: Model, samples: Sequence[Sample], contrast: Contrast
) -> tuple[float, float]:
    """Add a batch's gradients to the model's. Returns its loss and its accuracy."""
    shim = get_shim(model)
    docs = [sample.original for sample in samples] + [sample.positive for sample in samples]
    segments = [Segment(index, numpy.arange(len(doc))) for index, doc in enumerate(docs)]
    words, backprop = model.begin_update(Segmented(docs, segments))

    lengths = shim.tensor([len(sample.original) for sample in samples])
    is_word = length_mask(lengths, int(lengths.max()))
    syntax = numpy.concatenate(read_syntax(model, docs, segments[: len(samples)], True))
    negatives = []
    for kind in zip(*(sample.negatives for sample in samples), strict=True):
        heads, dependents = numpy.concatenate(kind).T
        edges = numpy.column_stack([heads, syntax[:, 1], dependents])
        negatives.append(to_graph(shim.tensor(edges), is_word))
    tree = to_graph(shim.tensor(syntax), is_word)

    originals, positives = words.chunk(2)
    with autocast(shim.device, shim.module.mixed_precision):
        loss, accuracy = contrast(shim.module, originals, positives, lengths, tree, negatives)
    loss.backward()
    backprop(words.grad)
    return loss.item(), accuracy
