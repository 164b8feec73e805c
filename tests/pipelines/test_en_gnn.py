from typing import get_args

import numpy
import pytest
import spacy
import srsly
from spacy.training.initialize import init_nlp

from spacy_sdp import SdpError
from spacy_sdp.graphs.parser.gnn import GNNKind
from spacy_sdp.graphs.parser.pretrained import find_pretrained
from spacy_sdp.training.configs import read_config
from tests.helpers import TINY

MODEL = "components.semantic_parser.model"


def test_it_has_five_networks_within_ten_megabytes():
    path = find_pretrained("en_gnn")
    networks = srsly.msgpack_loads(path.read_bytes())["networks"]
    kinds = [each["layouts"]["gnn"]["the GNN"].split(" of ")[0] for each in networks]
    assert kinds == ["typed ggnn", "ggnn", "gcn", "gat", "sage"] and path.stat().st_size < 10e6
    assert len(networks[0]["repair"]["relations"]) > 40


def test_both_methods_have_one_encoder():
    configs = read_config("methods/best"), read_config("methods/paper")
    best, paper = (spacy.util.dot_to_object(each, f"{MODEL}.tok2vec") for each in configs)
    assert best == paper


@pytest.fixture(scope="module")
def other_vectors(tmp_path_factory):
    nlp, rng = spacy.blank("en"), numpy.random.default_rng(0)
    for number, vector in enumerate(rng.normal(size=(600, 128)).astype("float32")):
        nlp.vocab.set_vector(f"w{number}", vector)
    nlp.to_disk(folder := tmp_path_factory.mktemp("vectors"))
    return folder


def initialized(method, vectors, gnn="ggnn"):
    paths = {"train": TINY, "dev": TINY, "vectors": vectors, "pretrained": "en_gnn"}
    overrides = {f"paths.{name}": value for name, value in paths.items()}
    overrides |= {f"{MODEL}.gnn": gnn, f"{MODEL}.doc_tensor": False}
    return init_nlp(read_config(f"methods/{method}", overrides))


@pytest.mark.parametrize(
    ("method", "gnn"), [("best", "ggnn"), *(("paper", gnn) for gnn in get_args(GNNKind))]
)
def test_each_shipped_network_fits_and_needs_the_right_vectors(method, gnn, other_vectors):
    """The vectors are checked last, once every shape has agreed."""
    with pytest.raises(SdpError, match="other word vectors"):
        initialized(method, other_vectors, gnn)


@pytest.mark.skipif(not spacy.util.is_package("en_core_web_md"), reason="needs en_core_web_md")
def test_it_loads_with_its_own_vectors():
    model = initialized("best", "en_core_web_md").get_pipe("semantic_parser").model
    assert len(model.get_ref("tok2vec").get_ref("embed").attrs["LOWER"].rows) > 9000
