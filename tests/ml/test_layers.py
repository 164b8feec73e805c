import numpy
import pytest
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from spacy_sdp.ml.layers.batching import length_batches
from spacy_sdp.ml.layers.biaffine import LabelScorer
from spacy_sdp.ml.layers.embedding import FixedVectors
from spacy_sdp.ml.layers.losses import edge_loss, label_loss
from spacy_sdp.ml.layers.lstm import BiLSTM


@pytest.fixture(autouse=True)
def seed():
    torch.manual_seed(0)


def test_bilstm_equals_pytorchs_on_each_sequence_alone():
    ours = BiLSTM(4, width=6, depth=1, dropout=0, residual=False)
    reference = nn.LSTM(4, 3, bidirectional=True)
    backward = ours.layers[0].leftward.state_dict()
    reference.load_state_dict(
        ours.layers[0].rightward.state_dict()
        | {f"{name}_reverse": weights for name, weights in backward.items()}
    )
    lengths = [5, 0, 1, 9]
    words = torch.randn(sum(lengths), 4)
    expected = torch.cat([reference(each)[0] for each in words.split(lengths) if len(each)])
    torch.testing.assert_close(ours(words, lengths), expected)


@pytest.mark.parametrize("diagonal", [True, False])
def test_label_scores_equal_a_bilinear_layers(diagonal):
    scorer = LabelScorer(5, 4, 3, dropout=0, diagonal=diagonal)
    nn.init.normal_(scorer.bilinear)
    nodes = torch.randn(2, 6, 5)
    head, dependent = scorer.head(nodes)[1, 2], scorer.dependent(nodes)[1, 5]
    weights = scorer.bilinear.diag_embed() if diagonal else scorer.bilinear * scorer.scale
    expected = nn.functional.bilinear(head, dependent, weights)
    expected += scorer.linear(torch.cat([head, dependent]))
    torch.testing.assert_close(scorer(nodes, torch.tensor([[1, 2, 5]]))[0], expected)


def test_losses_equal_pytorchs():
    logits = (30 * torch.randn(4, 4)).requires_grad_()
    present, known, labels = (
        torch.rand(4, 4) > 0.5,
        torch.rand(4, 4) > 0.3,
        torch.tensor([0, 3, 1, 1]),
    )
    values = logits.detach().numpy()
    for (loss, gradient), expected in [
        (
            edge_loss(values, present.numpy(), known.numpy()),
            binary_cross_entropy_with_logits(logits, present.float(), known, reduction="sum"),
        ),
        (label_loss(values, labels.numpy()), cross_entropy(logits, labels, reduction="sum")),
    ]:
        assert loss == pytest.approx(expected.item(), rel=1e-5)
        numpy.testing.assert_allclose(gradient, torch.autograd.grad(expected, logits)[0], atol=1e-5)


def test_fixed_vectors_take_the_first_known_spelling():
    vectors = FixedVectors(3, 3, 2)
    vectors.fill(torch.tensor([30, -10, 20]), torch.arange(3), torch.randn(3, 5))
    found = vectors(torch.tensor([[30, 20], [99, -10], [98, 1]]))
    torch.testing.assert_close(found, torch.cat([vectors.table[:2], torch.zeros(1, 2)]))


def test_batches_are_sorted_bounded_and_complete():
    lengths = numpy.random.default_rng(0).integers(0, 60, 300).tolist()
    batches = list(length_batches(lengths, 200))
    assert [lengths[i] for batch in batches for i in batch] == sorted(filter(None, lengths))
    assert all(len(batch) * lengths[batch[-1]] <= 200 for batch in batches)
