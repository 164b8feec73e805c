import networkx
import pytest

import spacy_sdp
from spacy_sdp import SdpError, SdpWarning
from tests.query.helpers import graph_doc, support_chat, teaching


def test_networkx_has_every_word_and_both_labels_of_a_pair(tmp_path):
    doc = graph_doc("a  b c", "top 2; 2 ARG1 0 0.5; 2 ARG2 0")
    networkx.write_graphml(graph := doc._.semantic_graph.to_networkx(), tmp_path / "graph.xml")
    assert dict(graph.nodes(data="is_top")) == {0: False, 2: True, 3: False}
    assert list(graph[2][0].values()) == [
        {"label": "ARG1", "score": 0.5},
        {"label": "ARG2", "score": 1},
    ]
    assert networkx.is_arborescence(support_chat()._.dialogue_tree.to_networkx())


def test_pyg_counts_within_the_span_and_keeps_its_label_ids():
    data = teaching()[3:]._.semantic_graph.to_pyg()
    assert data.validate() and data.num_nodes == 5
    assert data.edge_index.tolist() == [[0, 0, 2], [1, 3, 3]]
    assert data.edge_type.tolist() == [2, 1, 0]
    assert support_chat()._.dialogue_tree.to_pyg().edge_type.tolist()[:3] == [15, 15, 37]
    assert graph_doc("Hi", "")._.semantic_graph.to_pyg().edge_index.shape == (2, 0)


def test_other_labels_need_a_list():
    graph = graph_doc("Dogs bark", "1 ACT-arg 0")._.semantic_graph
    with pytest.raises(SdpError, match="no id for ACT-arg"):
        graph.to_pyg()
    assert graph.to_pyg(["PAT-arg", "ACT-arg"]).edge_type.tolist() == [1]


@pytest.mark.parametrize(("name", "scheme"), [("en_dm", "dm"), ("zh_dialogue", "cddt")])
def test_every_bundled_label_is_explained(name, scheme, request):
    *_, (_, parser) = request.getfixturevalue(name).pipeline
    assert all(spacy_sdp.explain(label, scheme) for label in parser.labels)


def test_a_label_means_what_its_scheme_says():
    assert spacy_sdp.explain("expl", "cddt") == "explanation"
    with pytest.warns(SdpWarning, match="no label 'expl'"):
        assert spacy_sdp.explain("expl", "dm") is None
    with pytest.raises(SdpError, match="dm, cddt"):
        spacy_sdp.explain("ARG1", "amr")
