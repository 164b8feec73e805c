import numpy
import pytest
import spacy
from spacy.training import Example
from thinc.api import Adam

import spacy_sdp
from spacy_sdp import SdpError, SdpWarning
from spacy_sdp.ml.anchoring import make_anchored_adam
from tests.helpers import add_parser, bilstm, named, tiny_examples, train, trained

TEXT = "The dog chased a cat."


def example(nlp, text, edges, tops):
    spacy_sdp.set_graph(gold := nlp.make_doc(text), edges, tops)
    return Example(nlp.make_doc(text), gold)


def parses(nlp, examples):
    return [named(nlp(each.predicted.copy())._.semantic_graph) for each in examples]


@pytest.mark.parametrize("model", [{}, {"diagonal_labels": False, "path_width": 8}])
def test_labels_come_and_go_without_changing_the_others(model, tmp_path):
    nlp = spacy.blank("en")
    parser = add_parser(nlp, model=model)
    train(nlp, examples := tiny_examples(nlp, keep=["DEP"]), 40)
    before, labels = parses(nlp, examples), parser.labels
    assert [parser.add_label("ARG1"), parser.add_label("AAA")] == [0, 1]
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path).get_pipe("semantic_parser").labels == (*labels, "AAA")
    assert parses(spacy.load(tmp_path), examples) == before
    parser.extend(examples[1:2], replace=True)
    assert parser.labels == ("ARG1", "ARG2", "BV")
    assert parses(nlp, examples[1:2]) == before[1:2]


def test_a_label_that_comes_in_the_middle_of_training_is_learned():
    nlp, optimizer = trained(steps=1), Adam(0.02)
    nlp.update(tiny_examples(nlp), sgd=optimizer)
    new = example(nlp, "Cats purr", [(1, 0, "new")], [1])
    with pytest.warns(SdpWarning, match="takes on new labels: 'new'"):
        for _ in range(30):
            nlp.update([new], sgd=optimizer)
    assert parses(nlp, [new]) == [{"purr new Cats", "top purr"}]


@pytest.mark.parametrize("n_rows", [5, 50], ids=["full", "with free rows"])
def test_new_words_start_as_unknown_ones_and_are_then_told_apart(n_rows, tmp_path):
    nlp = trained(bilstm(rows=[n_rows], char_width=0), steps=5)
    parser = nlp.get_pipe("semantic_parser")
    examples = 2 * [
        example(nlp, f"{word} x", [(0, 1, f"ARG{n}")], [0]) for n, word in ((1, "u"), (2, "v"))
    ]
    encoder, docs = parser.model.get_ref("tok2vec"), [nlp.make_doc(t) for t in ("u x", TEXT)]
    before = numpy.concatenate(encoder.predict(docs))
    parser.extend(examples)
    assert numpy.array_equal(numpy.concatenate(encoder.predict(docs)), before)
    train(nlp, examples, 40, initialize=False)
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    assert parses(loaded, examples[:2]) == [{"u ARG1 x", "top u"}, {"v ARG2 x", "top v"}]
    loaded.initialize(lambda: examples)  # as `spacy debug data` does


def test_new_characters_get_rows_too():
    nlp = trained(bilstm(char_rows=5), steps=1)
    parser = nlp.get_pipe("semantic_parser")
    parser.extend([example(nlp, "üü x", [(0, 1, "ARG1")], [0])])
    assert ord("ü") in parser.model.get_ref("tok2vec").get_ref("embed").attrs["characters"].rows
    assert nlp("üü x")._.semantic_graph.tops


@pytest.mark.parametrize(("pull", "drift"), [(0, 2.0), (10, 0.09)])
def test_under_a_steady_gradient_the_anchor_bounds_the_drift(pull, drift):
    optimizer, weights = make_anchored_adam(0.01, pull), numpy.full(3, 5, "float32")
    for _ in range(200):
        weights, _ = optimizer((0, "W"), weights, numpy.ones(3, "float32"))
    assert 5 - weights == pytest.approx([drift] * 3, rel=0.01)


def test_a_negative_pull_is_refused():
    with pytest.raises(SdpError, match="pull must be 0 or more"):
        make_anchored_adam(pull=-1)
