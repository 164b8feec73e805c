"""Training, pre-training and parsing under `spacy.require_gpu()`."""

import pytest
import spacy
from thinc.compat import has_cupy_gpu, has_torch_cuda_gpu

import spacy_sdp
from spacy_sdp.graphs.pretraining.loop import Pretraining
from spacy_sdp.ml.shim import get_shim
from tests.dialogues import helpers as dialogue
from tests.graphs.pretraining.helpers import make_config, tiny_shards
from tests.helpers import bilstm, named, train, trained

pytestmark = pytest.mark.skipif(
    not (has_cupy_gpu and has_torch_cuda_gpu), reason="needs a GPU, CuPy and PyTorch's CUDA build"
)
SENTENCE = "He wants to teach me English."
CHAT = "订单到了吗\n还没到"


@pytest.fixture(autouse=True, params=[False, True], ids=["full", "mixed"])
def precision(request):
    spacy.require_gpu()
    yield {"mixed_precision": request.param}
    spacy.require_cpu()


def on_cpu(nlp, folder):
    assert get_shim(nlp.pipeline[-1][1].model).device.type == "cuda"
    nlp.to_disk(folder)
    spacy.require_cpu()
    return spacy.load(folder)


@pytest.mark.parametrize("gnn", [None, "ggnn"])
def test_a_graph_parser_moves_to_the_cpu(gnn, precision, tmp_path):
    nlp = trained(model=precision | {"gnn": gnn, "gnn_graph": "predicted"})
    edges = named(nlp(SENTENCE)._.semantic_graph)
    assert "wants ARG1 He" in edges
    assert named(on_cpu(nlp, tmp_path)(SENTENCE)._.semantic_graph) == edges


def test_a_dialogue_parser_moves_to_the_cpu(precision, tmp_path):
    nlp = dialogue.trained(model=precision)
    turns = ["订单 到 了 吗", "还 没 到"]
    edges = dialogue.edges(nlp(dialogue.chat(nlp, *turns)))
    nlp = on_cpu(nlp, tmp_path)
    assert dialogue.edges(nlp(dialogue.chat(nlp, *turns))) == edges


def test_a_segmenter_moves_to_the_cpu(precision, tmp_path):
    nlp = spacy.blank("zh")
    model = {"@architectures": "spacy_sdp.BoundaryLSTM.v1", "tok2vec": bilstm(), **precision}
    segmenter = nlp.add_pipe("edu_segmenter", config={"model": model})
    train(nlp, dialogue.chat_examples(nlp), 60)
    assert get_shim(segmenter.model.layers[1]).device.type == "cuda"
    score = nlp.evaluate(dialogue.chat_examples(nlp))["edu_f"]
    nlp.to_disk(tmp_path)
    spacy.require_cpu()
    nlp = spacy.load(tmp_path)
    assert nlp.evaluate(dialogue.chat_examples(nlp))["edu_f"] == score > 0.9


def test_the_bundled_pipelines_parse(precision):
    nlp = spacy_sdp.load("en_dm", config={"components": {"semantic_parser": {"model": precision}}})
    assert "teach ARG1 He" in named(nlp(SENTENCE)._.semantic_graph)
    dialogue.assert_whole_tree(spacy_sdp.load("zh_dialogue")(CHAT))


@pytest.mark.filterwarnings("ignore:Pre-training on the")
def test_pretraining_lowers_the_loss(precision, tmp_path):
    optimizer = {"@optimizers": "Adam.v1", "learn_rate": 0.01}
    settings = {"epochs": 25, "batch_words": 500, "optimizer": optimizer}
    pretraining = Pretraining(make_config(settings, gnn_dropout=0.0, **precision))
    first, *_, last = pretraining.run(tiny_shards(tmp_path / "sentences"), tmp_path / "weights")
    assert last.loss < 0.85 * first.loss
