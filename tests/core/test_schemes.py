import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example

import spacy_sdp
from spacy_sdp import SdpError
from spacy_sdp.core.schemes import CDDT, DM, GUM, recognize
from tests.helpers import add_parser


@pytest.mark.parametrize(
    ("labels", "tolerance", "expected"),
    [
        (["ARG1", "_after_c"], 0, DM),
        (["ARG1", "verb_ARG1"], 0, None),
        (["nsubj", "obj", "mine"], 0.4, GUM),
        (["obj"], 0, CDDT),
    ],
)
def test_data_that_names_no_scheme_is_recognized(labels, tolerance, expected):
    assert recognize(labels, [DM, CDDT, GUM], tolerance) is expected


def test_the_discourse_labels_are_the_papers_nineteen():
    assert (len(CDDT.relations), CDDT.relations[0], CDDT.relations[-1]) == (19, "attr", "req-proc")


def test_a_named_scheme_survives_saving_and_slicing():
    doc = spacy.blank("zh")("猫吃鱼")
    spacy_sdp.set_tree(doc, [(1, 2, "obj")], [1], scheme="gum")
    spacy_sdp.set_graph(doc, [(1, 2, "mine")], key="other", scheme="dm")
    for each in (Doc(doc.vocab).from_bytes(doc.to_bytes()), doc[1:].as_doc(copy_user_data=True)):
        assert (each._.dialogue_tree.scheme, each._.semantic_graph.scheme) == ("gum", "dm")
    with pytest.raises(SdpError, match="no scheme 'pds'"):
        spacy_sdp.set_graph(doc, [], scheme="pds")


def test_parsers_name_their_scheme(en_dm, zh_dialogue):
    assert en_dm("Dogs bark.")._.semantic_graph.named_scheme == "dm"
    assert zh_dialogue("你好")._.dialogue_tree.named_scheme == "cddt"


def test_a_parser_with_other_labels_says_that_its_graphs_have_no_known_scheme():
    nlp = spacy.blank("en")
    parser = add_parser(nlp, threshold=1.0)
    gold = nlp.make_doc("Cats purr")
    spacy_sdp.set_graph(gold, [(1, 0, "nsubj")])
    nlp.initialize(lambda: [Example(nlp.make_doc(gold.text), gold)])
    assert parser.scheme is nlp("Hi there")._.semantic_graph.scheme is None
