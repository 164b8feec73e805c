import numpy
import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.training import Example

import spacy_sdp
from spacy_sdp import SdpError, SdpWarning
from spacy_sdp.graphs.corpus import make_corpus
from spacy_sdp.graphs.parser.batch import GraphLogits
from spacy_sdp.graphs.parser.loss import graph_loss, make_targets
from tests.helpers import add_parser, bilstm, named, tiny_doc, tiny_examples, train, trained


@pytest.fixture
def nlp():
    return spacy.blank("en")


def example(nlp, gold_words, edges, tops=(), words=None, key="default"):
    reference = Doc(nlp.vocab, words=gold_words, spaces=[False] * len(gold_words))
    spacy_sdp.set_graph(reference, edges, tops, key=key)
    words = words or gold_words
    return Example(Doc(nlp.vocab, words=words, spaces=[False] * len(words)), reference)


def test_the_default_model_learns(nlp):
    nlp.add_pipe("semantic_parser")
    examples = tiny_examples(nlp)
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(120):
        nlp.update(examples, sgd=optimizer)
    assert nlp.get_pipe("semantic_parser").labels == ("ARG1", "ARG2", "ARG3", "BV", "compound")
    assert nlp.evaluate(examples)["sdp_lf"] == 1


@pytest.mark.parametrize("graph", ["syntax", "predicted"])
@pytest.mark.parametrize("gnn", ["gcn", "gat", "sage", "ggnn"])
def test_each_gnn_learns_and_loads(nlp, gnn, graph, tmp_path):
    add_parser(nlp, model={"gnn": gnn, "gnn_graph": graph, "diagonal_labels": False})
    examples = tiny_examples(nlp, keep=["DEP"] if graph == "syntax" else None)
    train(nlp, examples, 60)
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path).evaluate(examples)["sdp_lf"] == 1


def test_the_gradient_with_consistency_is_the_slope_of_the_loss(nlp):
    gold = example(nlp, ["a", "b", "c"], [(0, 1, "L"), (0, 2, "M")], [0])
    targets = 2 * list(make_targets(gold, gold.reference._.semantic_graph, ["L", "M"], 9))
    rng = numpy.random.default_rng(0)
    scores = [
        GraphLogits(rng.normal(size=(2, 4, 4)), rng.normal(size=(2, 2)), target.pairs)
        for target in targets
    ]
    loss, gradients = graph_loss(targets, scores, 0.4, consistency=3)
    assert loss > graph_loss(targets, scores, 0.4)[0]
    for logits, gradient in zip(scores, gradients, strict=True):
        for values, slopes in zip(logits[:2], gradient[:2], strict=True):
            for place in numpy.ndindex(values.shape):
                values[place] += 1e-6
                rise = graph_loss(targets, scores, 0.4, consistency=3)[0] - loss
                values[place] -= 1e-6
                assert slopes[place] == pytest.approx(rise / 1e-6, abs=1e-5)


def test_the_gnn_reads_the_tree(nlp):
    """The same words have opposite edges, and only the tree tells which."""
    add_parser(nlp, model={"gnn": "ggnn"})
    examples = [example(nlp, ["a", "b"], [(root, 1 - root, "L")], [root]) for root in (0, 1)]
    for root, each in enumerate(examples):
        each.predicted = Doc(nlp.vocab, ["a", "b"], [False] * 2, heads=[root] * 2, deps=["dep"] * 2)
    train(nlp, examples)
    assert nlp.evaluate(examples)["sdp_lf"] == 1


@pytest.mark.parametrize(
    ("attrs", "model", "missing"),
    [
        (["LOWER", "TAG"], {}, "needs tags"),
        (["LOWER", "LEMMA"], {}, "needs lemmas"),
        (["LOWER"], {"gnn": "gcn"}, "needs a syntax tree"),
    ],
)
def test_missing_input_is_named(nlp, attrs, model, missing):
    add_parser(nlp, bilstm(attrs), model=model)
    train(nlp, tiny_examples(nlp, keep=["TAG", "LEMMA", "DEP"]), 1)
    with pytest.raises(SdpError, match=missing):
        nlp("The dog barked.")
    with pytest.raises(SdpError, match=missing):
        nlp.update(tiny_examples(nlp))


@pytest.mark.parametrize(("allow_cycles", "n_edges"), [(True, 2), (False, 1)])
def test_cycles(nlp, allow_cycles, n_edges):
    add_parser(nlp, allow_cycles=allow_cycles)
    cyclic = example(nlp, ["a", "b"], [(0, 1, "acl"), (1, 0, "nsubj")], [0])
    train(nlp, [cyclic])
    assert len(nlp(cyclic.predicted)._.semantic_graph.edges) == n_edges


def test_several_tops_are_learned(nlp):
    add_parser(nlp)
    gold = example(nlp, ["run", "and", "hide"], [(1, 0, "CONJ")], [0, 2])
    train(nlp, [gold])
    assert named(nlp(gold.predicted)._.semantic_graph) == {"and CONJ run", "top run", "top hide"}


def test_two_parsers_keep_their_own_graphs(nlp):
    add_parser(nlp, name="dm", graph_key="dm")
    add_parser(nlp, name="psd", graph_key="psd")
    gold = example(nlp, ["Cats", "purr"], [(1, 0, "ARG1")], [1], key="dm")
    spacy_sdp.set_graph(gold.reference, [(1, 0, "ACT")], [1], key="psd")
    train(nlp, [gold])
    graphs = nlp(gold.predicted)._.semantic_graphs
    assert {key: graph.edges[0].label for key, graph in graphs.items()} == {
        "dm": "ARG1",
        "psd": "ACT",
    }


def test_gold_sentences_serve_where_the_input_has_none(nlp):
    gold = tiny_doc(nlp.vocab)
    labels = {edge.label: 0 for edge in gold._.semantic_graph.edges}
    targets = make_targets(Example(nlp(gold.text), gold), gold._.semantic_graph, labels, 250)
    assert [len(target.words) for target in targets] == [7, 6, 5, 5, 2]


def test_words_split_otherwise_are_masked(nlp):
    edges = [(1, 0, "Nmod"), (2, 1, "Exp"), (2, 3, "mTone")]
    gold = example(nlp, ["三峡", "工程", "开工", "了"], edges, [2], ["三峡工程", "开工", "了"])
    labels = {"Nmod": 0, "Exp": 1, "mTone": 2}
    (target,) = make_targets(gold, gold.reference._.semantic_graph, labels, 250)
    assert numpy.argwhere(target.known).tolist() == [[0, 2], [0, 3], [2, 3], [3, 2]]
    assert numpy.argwhere(target.present & target.known).tolist() == [[0, 2], [2, 3]]
    assert (target.pairs.tolist(), target.labels.tolist()) == ([[1, 2]], [2])


def test_an_unannotated_sentence_is_masked(nlp):
    gold = Doc.from_docs([tiny_examples(nlp)[1].reference, nlp("Not annotated.")])
    labels = {edge.label: 0 for edge in gold._.semantic_graph.edges}
    targets = make_targets(Example(nlp(gold.text), gold), gold._.semantic_graph, labels, 250)
    assert sum(target.known.any(axis=0).sum() for target in targets) == 6


def test_a_character_tokenizer_draws_warnings():
    nlp = spacy.blank("zh")
    add_parser(nlp)
    words = ["三峡", "工程", "开工"]
    train(nlp, [example(nlp, words, [(2, 1, "Exp")], [2])], 1)
    with pytest.warns(SdpWarning, match="trained on words"):
        nlp("三峡工程开工")
    with pytest.warns(SdpWarning, match="splits 100% of the gold words"):
        train(nlp, [example(nlp, words, [(2, 1, "Exp")], [2], list("三峡工程开工"))], 1)


def test_empty_docs_in_a_batch_change_nothing(nlp):
    add_parser(nlp)
    examples = tiny_examples(nlp)
    blank = [Example(nlp.make_doc(text), nlp.make_doc(text)) for text in ("", " ")]
    assert train(nlp, blank + examples, 2) == pytest.approx(train(nlp, examples, 2))
    assert nlp.update(blank) == {"semantic_parser": 0}


def test_a_corpus_without_edges_is_refused(nlp, tmp_path):
    add_parser(nlp)
    (tmp_path / "a.conllu").write_text("1\tHi\t_\t_\t_\t_\t0\troot\t_\t_\n")
    with pytest.raises(SdpError, match="no edges.*DEPS"):
        nlp.initialize(lambda: make_corpus(tmp_path / "a.conllu")(nlp))


def test_a_docbin_without_user_data_is_refused(tmp_path):
    nlp = trained(steps=1)
    DocBin(docs=[tiny_doc(nlp.vocab)]).to_disk(tmp_path / "a.spacy")
    examples = list(make_corpus(tmp_path / "a.spacy")(nlp))
    with pytest.raises(SdpError, match="store_user_data=True"):
        nlp.update(examples)
    with pytest.warns(SdpWarning, match="skips the examples"):
        nlp.update(examples + tiny_examples(nlp))
    with pytest.raises(SdpError, match="store_user_data=True"):
        nlp.initialize(lambda: examples)


def test_gold_under_another_key_is_refused(nlp):
    add_parser(nlp, graph_key="psd")
    with pytest.raises(SdpError, match="'psd', and the graphs are under dm"):
        nlp.initialize(lambda: [example(nlp, ["a", "b"], [(0, 1, "L")], key="dm")])
