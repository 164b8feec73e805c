"""The objective that contrasts each word's head with every other word of its sentence.

Part of the tree is hidden from the network, so it must learn syntax from the words. The critic is
the parser's own edge scorer, and its label scorer names the short paths between words.
"""

from collections.abc import Sequence

import numpy
import torch
from spacy.tokens import Doc
from thinc.api import Model
from torch import Tensor, nn

from spacy_sdp.core.words import Indices
from spacy_sdp.graphs.parser.network import NO_EDGE, BatchScores, possible_heads, to_graph
from spacy_sdp.graphs.parser.syntax import head_nodes, read_syntax
from spacy_sdp.graphs.pretraining.imitation import imitation_loss, set_states
from spacy_sdp.ml.encoders.encoding import Segment, Segmented
from spacy_sdp.ml.encoders.vocabulary import Vocabulary
from spacy_sdp.ml.layers.batching import length_mask
from spacy_sdp.ml.precision import autocast
from spacy_sdp.ml.shim import get_shim
from spacy_sdp.ml.transformer_tensor import stored_tensor

_N_RELATIONS = 56
_N_STEPS = 1 + 2 * _N_RELATIONS  # none, or a relation upward or downward
N_LABELS = 2 * _N_STEPS  # a path's first step, and its second
_TEACHER = "spacy_sdp.teacher"


def set_target(sentence: Doc, taught: Doc) -> Doc:
    """Have the network learn another parse of the words than the one that it is shown, and
    any transformer's states that the parse came from."""
    heads = head_nodes(taught, numpy.arange(len(taught))).tolist()
    sentence.user_data[_TEACHER] = [heads, [token.dep_ for token in taught]]
    if (states := stored_tensor(taught)) is not None:
        set_states(sentence, states)
    return sentence


def make_relations() -> Vocabulary:
    return Vocabulary(_N_RELATIONS, min_count=1)


def contrast_heads(
    model: Model,
    sentences: Sequence[Doc],
    hiding: float,
    relations: Vocabulary,
    readout: Model | None = None,
    imitation: float = 0.0,
) -> tuple[float, float]:
    """Add a batch's gradients to the model's. Returns its loss, and the share of right heads.

    readout, imitation: the layer that predicts the teacher's states, and the weight of its loss.
    """
    shim = get_shim(model)
    segments = [Segment(index, numpy.arange(len(doc))) for index, doc in enumerate(sentences)]
    words, backprop = model.begin_update(Segmented(sentences, segments))
    lengths = shim.tensor([len(doc) for doc in sentences])
    is_word = length_mask(lengths, int(lengths.max()))
    shown = shim.tensor(numpy.concatenate(read_syntax(model, sentences, segments, True)))
    own = is_word.nonzero()[:, 1] + 1
    hidden = torch.stack([own, torch.full_like(own, NO_EDGE)], dim=1)
    shown = torch.where(torch.rand(len(shown), 1, device=shim.device) < hiding, hidden, shown)
    targets = shim.tensor(numpy.concatenate([_target(doc, relations) for doc in sentences]))
    pairs, steps = short_paths(to_graph(targets, is_word)[:, 1:, 1:])
    scores = shim.module(words, lengths, shown, pairs, 0.5)
    loss, accuracy = _head_loss(scores, targets[:, 0], is_word)
    loss = loss + nn.functional.cross_entropy(scores.labels.view(-1, _N_STEPS), steps.ravel())
    if readout:
        with autocast(shim.device, shim.module.mixed_precision):
            loss = loss + imitation * imitation_loss(readout, words, sentences)
    loss.backward()
    backprop(words.grad)
    return loss.item(), accuracy


def short_paths(tree: Tensor) -> tuple[Tensor, Tensor]:
    """The rows (sentence, source, target) of words one or two steps apart, and both steps.

    tree: (batch, head, dependent), one more than each edge's relation, and 0 where there is none.
    """
    steps = (2 * tree + (2 * tree.mT - 1).clamp(min=0)).float()
    joined = (steps > 0).float()
    # A tree has one way between two words, so each product has at most one term.
    first, second = steps + steps @ joined, joined @ steps
    first.diagonal(dim1=1, dim2=2).zero_()
    return first.nonzero(), torch.stack([first, second], dim=-1)[first > 0].long()


def _target(sentence: Doc, relations: Vocabulary) -> Indices:
    """Rows of (head node, relation)."""
    if _TEACHER not in sentence.user_data:
        set_target(sentence, sentence)
    heads, names = sentence.user_data[_TEACHER]
    labels = [sentence.vocab.strings[name] for name in names]
    relations.observe(labels, labels)
    return numpy.column_stack([heads, relations.look_up(labels)])


def _head_loss(scores: BatchScores, heads: Tensor, is_word: Tensor) -> tuple[Tensor, float]:
    """InfoNCE for each word, in the final scores and in any draft's."""
    logits = possible_heads(scores.edges, is_word)
    logits = logits.permute(0, 3, 2, 1)[:, 1:][is_word]  # (words, head, layers)
    loss = nn.functional.cross_entropy(logits, heads[:, None].expand(-1, logits.shape[2]))
    return loss, (logits[:, :, 0].argmax(1) == heads).float().mean().item()
