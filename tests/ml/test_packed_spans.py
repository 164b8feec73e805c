"""Against spacy-curated-transformers' own spans, with a small RoBERTa of random weights."""

import numpy
import pytest
import torch
from spacy import registry
from thinc.api import Ragged

from spacy_sdp.ml import low_precision, packed_spans, precision
from spacy_sdp.ml.low_precision import low_precision_linear

pytest.importorskip("spacy_curated_transformers")

SPANS = {"stride": 12, "window": 16, "batch_size": 5}
LENGTHS = [3, 40, 13, 2, 16, 7]
needs_int8 = pytest.mark.skipif(not low_precision.has_int8(), reason="needs AVX2")


def curated(name):
    return registry.architectures.get(f"spacy-curated-transformers.{name}.v1")


def roberta(with_spans):
    torch.manual_seed(0)
    sizes = {"hidden_width": 64, "intermediate_width": 128, "num_attention_heads": 4}
    parts = {"with_spans": with_spans, "piece_encoder": curated("ByteBpeEncoder")()}
    model = curated("RobertaTransformer")(vocab_size=50, num_hidden_layers=2, **sizes, **parts)
    return next(node for node in model.walk() if node.name == "with_strided_spans")


def packed(**options):
    return roberta(packed_spans.build_packed_spans(**SPANS, **options))


def texts():
    pieces = numpy.random.default_rng(0).integers(2, 50, max(LENGTHS), "int32")
    return [Ragged(pieces[-length:], numpy.ones(length, "int32")) for length in LENGTHS]


def states(model, inputs=None):
    """(layers, pieces, width)"""
    outputs = model.predict(inputs or texts()).all_outputs
    return numpy.concatenate([[layer.dataXd for layer in text] for text in outputs], axis=1)


def error(found, expected):
    return float(numpy.linalg.norm(found - expected) / numpy.linalg.norm(expected))


@pytest.fixture
def int8(monkeypatch):
    monkeypatch.setattr(precision, "has_bfloat16", lambda device: False)


@pytest.mark.parametrize("all_layers", [True, False])
def test_the_states_are_those_of_padded_spans(all_layers, monkeypatch):
    monkeypatch.setattr(packed_spans, "_CHUNK_PIECES", 20)
    padded = roberta(curated("WithStridedSpans")(**SPANS))
    padded.layers[0].attrs["_all_layer_outputs"] = all_layers
    found = states(packed().from_bytes(padded.to_bytes()))
    assert found.shape == (3 if all_layers else 1, sum(LENGTHS), 64)
    numpy.testing.assert_allclose(found, states(padded), atol=1e-5)


def test_bfloat16_is_close(monkeypatch):
    monkeypatch.setattr(precision, "has_bfloat16", lambda device: True)
    found = states(packed(low_precision=True))
    assert found.dtype == "float32" and 1e-5 < error(found, states(packed())) < 0.005


@needs_int8
def test_int8_is_close_and_alike_in_any_batch(int8):
    model = packed(low_precision=True)
    together = states(model)
    assert 1e-5 < error(together, states(packed())) < 0.02
    alone = numpy.concatenate([states(model, [text]) for text in texts()], axis=1)
    numpy.testing.assert_allclose(alone, together, atol=1e-6)


def test_another_cpu_stays_in_float32(int8, monkeypatch):
    monkeypatch.setattr(low_precision, "has_int8", lambda: False)
    assert numpy.array_equal(states(packed(low_precision=True)), states(packed()))


def test_training_reaches_the_low_precision_weights():
    model = packed(low_precision=True)
    before = states(model)
    output, backprop = model(texts(), is_train=True)
    backprop(output.all_outputs)
    model.finish_update(registry.optimizers.get("Adam.v1")(0.05))
    trained = states(packed().from_bytes(model.to_bytes()))
    assert error(states(model), trained) < 0.03 < error(before, trained) / 5


@needs_int8
@torch.no_grad()
def test_int8_survives_a_huge_feature_and_an_empty_row(int8):
    torch.manual_seed(0)
    layer, rows = torch.nn.Linear(128, 32), torch.randn(9, 128)
    rows[:, 5], layer.weight[:, 5], rows[0] = 30, 0.01, 0
    assert error(low_precision_linear(layer, rows), layer(rows)) < 0.05
