"""Mixed precision. It is forced on here, so a CPU without bfloat16 emulates it."""

import pytest
import spacy
import torch

from spacy_sdp.dialogues.pre_transformation import rule_pipeline
from spacy_sdp.graphs.pretraining.loop import Pretraining
from spacy_sdp.ml import precision
from spacy_sdp.ml.shim import get_shim
from tests.dialogues import helpers as dialogue
from tests.graphs.pretraining.helpers import make_config, tiny_shards
from tests.helpers import add_parser, bilstm, save_bert, tiny_examples, train

MIXED = {"mixed_precision": True}


@pytest.fixture(autouse=True)
def bfloat16(monkeypatch):
    monkeypatch.setattr(precision, "has_bfloat16", lambda device: True)
    with torch.backends.mkldnn.flags(enabled=False, allow_tf32=None):
        yield


def product_types(model):
    """A set that gathers the types of what the model's linear layers give."""
    types = set()
    for layer in get_shim(model).module.modules():
        if isinstance(layer, torch.nn.Linear):
            layer.register_forward_hook(lambda _, __, output: types.add(output.dtype))
    return types


@pytest.mark.parametrize("gnn", [None, "gcn", "gat", "sage", "ggnn"])
def test_a_graph_parser_learns(gnn):
    nlp = spacy.blank("en")
    syntax = {"gnn": gnn, "typed_edges": True, "path_width": 8, "gnn_depth": 1} if gnn else {}
    add_parser(nlp, model=MIXED | syntax)
    examples = tiny_examples(nlp, keep=["DEP"])
    train(nlp, examples, 40)
    assert nlp.evaluate(examples)["sdp_lf"] > 0.9


@pytest.mark.parametrize(
    ("asked", "available", "expected"),
    [(True, True, torch.bfloat16), (True, False, torch.float32), (False, True, torch.float32)],
)
def test_it_needs_the_setting_and_the_hardware(asked, available, expected, monkeypatch):
    monkeypatch.setattr(precision, "has_bfloat16", lambda device: available)
    nlp = spacy.blank("en")
    parser = add_parser(nlp, model={"mixed_precision": asked})
    train(nlp, tiny_examples(nlp), 1)
    types = product_types(parser.model)
    nlp("Cats purr")
    assert types == {expected}


def test_a_dialogue_parser_learns():
    nlp = rule_pipeline()
    dialogue.add_parser(nlp, model=MIXED)
    examples = dialogue.chat_examples(nlp)
    train(nlp, examples, 60, annotates=dialogue.RULES)
    scores = nlp.evaluate(examples)
    assert min(scores["inner_las"], scores["inter_las"]) > 0.8


@pytest.mark.parametrize(("asked", "expected"), [(True, torch.bfloat16), (False, torch.float32)])
def test_a_segmenter_learns(asked, expected):
    nlp = spacy.blank("zh")
    model = {"@architectures": "spacy_sdp.BoundaryLSTM.v1", "tok2vec": bilstm(["LOWER"])}
    segmenter = nlp.add_pipe("edu_segmenter", config={"model": model | {"mixed_precision": asked}})
    examples = dialogue.chat_examples(nlp)
    train(nlp, examples, 40)
    types = product_types(segmenter.model.layers[1])
    assert nlp.evaluate(examples)["edu_f"] > 0.9
    assert types == {expected}


@pytest.mark.filterwarnings("ignore:Pre-training on the")
def test_pretraining_gives_nearly_the_same_loss(tmp_path):
    shards = tiny_shards(tmp_path / "sentences")
    full, mixed = (
        next(Pretraining(make_config(mixed_precision=on)).run(shards, tmp_path / str(on))).loss
        for on in (False, True)
    )
    assert full != mixed == pytest.approx(full, rel=0.05)


def test_a_transformer_learns_in_bfloat16(tmp_path):
    nlp = spacy.blank("en")
    words = {word.text.lower() for example in tiny_examples(nlp) for word in example.reference}
    encoder = {"@architectures": "spacy-transformers.Tok2VecTransformer.v3"}
    encoder |= save_bert(tmp_path, words) | {"pooling": {"@layers": "reduce_mean.v1"}}
    parser = add_parser(nlp, encoder, model=MIXED)
    first = train(nlp, tiny_examples(nlp), 1, rate=0.005)["semantic_parser"]
    (bert,) = (node.transformer for node in parser.model.walk() if hasattr(node, "transformer"))
    types = set()
    bert.pooler.dense.register_forward_hook(lambda _, __, output: types.add(output.dtype))
    losses = train(nlp, tiny_examples(nlp), 10, rate=0.005, initialize=False)
    assert losses["semantic_parser"] < first and types == {torch.bfloat16}
    assert not torch.is_autocast_enabled("cpu")
