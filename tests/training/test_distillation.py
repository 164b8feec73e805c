import pytest
import spacy
import torch
from spacy.tokens import DocBin

from spacy_sdp import SdpError
from spacy_sdp.graphs import formats
from spacy_sdp.ml.shim import get_shim
from spacy_sdp.training import distillation
from tests.helpers import TINY, add_parser, tiny_examples, train


def lstm_weights(nlp):
    encoder = nlp.get_pipe("semantic_parser").model.get_ref("tok2vec").get_ref("encode")
    return get_shim(encoder).module.layers[0].rightward.weight_hh_l0


def test_narrowing_keeps_the_same_units_of_every_gate(en_dm):
    wide = lstm_weights(en_dm).clone()
    n_units = wide.shape[1]
    slim = lstm_weights(distillation.narrow(en_dm, n_units))  # half the width
    assert torch.equal(slim.view(4, n_units // 2, -1), wide.view(4, n_units, -1)[:, ::2, ::2])
    assert torch.equal(lstm_weights(en_dm), wide)


def test_the_student_learns_and_is_saved(tmp_path):
    teacher = spacy.blank("en")
    add_parser(teacher)
    examples = tiny_examples(teacher)
    train(teacher, examples, 40)
    for split in ("train", "dev"):
        formats.write(formats.read(TINY), tmp_path / f"{split}.spacy")
    before = distillation.narrow(teacher, 16).evaluate(examples)["sdp_lf"]
    distillation.distil(teacher, tmp_path, tmp_path / "student", width=16, n_steps=200)
    student = spacy.load(tmp_path / "student")
    assert lstm_weights(student).shape == (32, 8)
    assert student.evaluate(tiny_examples(student))["sdp_lf"] > 0.9 > before


@pytest.mark.filterwarnings("ignore::spacy_sdp.SdpWarning")
def test_a_corpus_without_graphs_or_too_great_a_width_is_refused(en_dm, tmp_path):
    DocBin(docs=[en_dm.make_doc("Cats purr")]).to_disk(tmp_path / "train.spacy")
    with pytest.raises(SdpError, match="no graph"):
        distillation.distil(en_dm, tmp_path, tmp_path / "student", width=16, n_steps=1)
    with pytest.raises(SdpError, match="of 1000 or more"):
        distillation.narrow(en_dm, 1000)


def test_a_teacher_with_other_layers_is_refused():
    with_gnn = spacy.blank("en")
    add_parser(with_gnn, model={"gnn": "gcn"})
    for teacher in (with_gnn, spacy.blank("en")):
        with pytest.raises(SdpError, match="layers of configs/en_dm.cfg"):
            distillation.narrow(teacher, 16)
