"""The objective that contrasts heads, and its file of weights."""

from itertools import islice, permutations

import networkx
import numpy
import pytest
import spacy
import torch

from spacy_sdp import SdpError
from spacy_sdp.graphs import formats
from spacy_sdp.graphs.parser.batch import ParserInput, score_segments
from spacy_sdp.graphs.parser.network import NO_EDGE, to_graph
from spacy_sdp.graphs.pretraining.heads import set_target, short_paths
from spacy_sdp.graphs.pretraining.imitation import imitation_loss
from spacy_sdp.graphs.pretraining.loop import Pretraining
from spacy_sdp.ml.encoders.encoding import Segment
from spacy_sdp.ml.layers.embedding import FixedVectors
from spacy_sdp.ml.parser_model import get_network
from spacy_sdp.ml.transformer_tensor import store_tensor
from spacy_sdp.training.syntax import write_shards
from tests.graphs.pretraining.helpers import make_config, parser_settings
from tests.helpers import bilstm, tiny_examples, train

pytestmark = pytest.mark.filterwarnings("ignore:Pre-training on the")
HEADS = {"objective": "heads", "checkpoint_steps": 1000}
FAST = {"optimizer": {"@optimizers": "Adam.v1", "learn_rate": 0.02, "use_averages": False}}
TYPED = {"typed_edges": True, "path_width": 8}


def initialized(pretrained, nlp=None, **model):
    nlp = nlp or spacy.blank("en")
    parser = nlp.add_pipe("semantic_parser", config=parser_settings(**model))
    parser.initialize(lambda: tiny_examples(nlp, keep=["TAG", "DEP"]), pretrained=pretrained)
    return parser.model


def test_short_paths_are_those_that_a_search_finds():
    rng = numpy.random.default_rng(0)
    for n_words in range(2, 12):
        tree, graph = torch.zeros(1, n_words, n_words, dtype=torch.int64), networkx.DiGraph()
        for word in range(1, n_words):
            head = int(rng.integers(word))
            tree[0, head, word] = relation = int(rng.integers(1, 9))
            graph.add_edge(head, word, step=2 * relation)
            graph.add_edge(word, head, step=2 * relation - 1)
        expected = {}
        for pair in permutations(graph, 2):
            path = networkx.utils.pairwise(networkx.shortest_path(graph, *pair))
            if len(steps := [graph.edges[edge]["step"] for edge in path]) <= 2:
                expected[0, *pair] = [*steps, 0][:2]
        pairs, steps = short_paths(tree)
        assert dict(zip(map(tuple, pairs.tolist()), steps.tolist(), strict=True)) == expected


def test_a_hidden_word_has_no_edge():
    graph = to_graph(torch.tensor([[0, 4], [2, NO_EDGE]]), torch.ones(1, 2, dtype=torch.bool))
    assert graph.nonzero().tolist() == [[0, 0, 1]]


@pytest.mark.parametrize("model", [TYPED, {"gnn_graph": "predicted"}])
def test_hidden_heads_are_learned(model, shards, tmp_path):
    config = make_config(HEADS | FAST | {"epochs": 40, "hiding": [1.0]}, **model)
    steps = list(Pretraining(config).run(shards, tmp_path))
    assert steps[0].accuracy < 0.6 and numpy.mean([step.accuracy for step in steps[-8:]]) > 0.9


def test_the_target_is_the_teachers_tree(shards, tmp_path):
    doc = next(formats.read_docs(next(shards.iterdir()), spacy.blank("en").vocab))
    words, chain = [token.text for token in doc], [0, *range(len(doc) - 1)]
    taught = spacy.tokens.Doc(doc.vocab, words, heads=chain, deps=["dep"] * len(doc))
    write_shards([set_target(doc, taught)], tmp_path / "taught")
    run = Pretraining(make_config(HEADS | FAST | {"epochs": 100, "hiding": [0.0]}))
    list(run.run(tmp_path / "taught", tmp_path))
    (logits,), _ = score_segments(
        run.model, ParserInput([doc], [Segment(0, numpy.arange(len(doc)))])
    )
    numpy.fill_diagonal(logits.edges[0], -numpy.inf)
    assert logits.edges[0].argmax(axis=0)[1:].tolist() == list(range(len(doc)))
    assert [token.head.i for token in doc] != chain


def test_a_parser_reads_the_teachers_tree_through_its_repairer(shards, tmp_path):
    nlp = spacy.blank("en")
    doc = next(formats.read_docs(next(shards.iterdir()), nlp.vocab))
    words, chain = [token.text for token in doc], [0, *range(len(doc) - 1)]
    deps = [next(doc.sents).root.dep_, *(["odd", "even"] * len(doc))][: len(doc)]
    taught = spacy.tokens.Doc(doc.vocab, words, heads=chain, deps=deps, tags=[t.tag_ for t in doc])
    write_shards([set_target(doc.copy(), taught), taught], tmp_path / "taught")
    config = make_config(HEADS | FAST | {"epochs": 150, "hiding": [0.0]}, **TYPED)
    list(Pretraining(config).run(tmp_path / "taught", tmp_path))
    initialized(tmp_path, nlp, repair_trees=True, **TYPED)
    train(nlp, tiny_examples(nlp, keep=["TAG", "DEP"]), 5, initialize=False)
    nlp.to_disk(tmp_path / "parser")
    segments = [Segment(0, numpy.arange(len(doc))), Segment(0, numpy.arange(1))]

    def edges(doc, **options):
        model = spacy.load(tmp_path / "parser", **options).get_pipe("semantic_parser").model
        return score_segments(model, ParserInput([doc], segments))[0][0].edges

    off = {"components.semantic_parser.model.repair_trees": False}
    assert edges(doc) == pytest.approx(edges(taught, config=off))
    assert edges(doc) != pytest.approx(edges(doc, config=off))
    assert [token.head.i for token in doc] != chain


def test_repairing_needs_the_main_network_of_pre_training(shards, tmp_path):
    list(Pretraining(make_config(HEADS | {"variants": [TYPED]})).run(shards, tmp_path))
    with pytest.raises(SdpError, match="can't repair trees"):
        initialized(tmp_path, repair_trees=True, **TYPED)
    with pytest.raises(SdpError, match="repair_trees needs pre-trained weights"):
        initialized(None, repair_trees=True, **TYPED)
    with pytest.raises(SdpError, match="repair_trees needs typed_edges"):
        initialized(tmp_path, repair_trees=True)


@pytest.mark.parametrize("scorers", ["distances", "diagonal_labels"])
def test_repairing_needs_the_scorers_of_pre_training(scorers, shards, tmp_path):
    list(Pretraining(make_config(HEADS, **TYPED)).run(shards, tmp_path))
    with pytest.raises(SdpError, match="with the same scorers"):
        initialized(tmp_path, repair_trees=True, **TYPED, **{scorers: False})


def taught_states(shards, folder):
    """Shards in which a word's state tells its length, beside a feature that is huge."""
    docs = list(formats.read_docs(next(shards.iterdir()), spacy.blank("en").vocab))
    for doc in docs:
        states = numpy.array([[len(token) > 3, len(token) % 2, 900] for token in doc], "float32")
        set_target(doc, store_tensor(doc.copy(), states))
    write_shards(docs, folder)
    return docs


def test_the_encoder_learns_the_teachers_states(shards, tmp_path):
    docs = taught_states(shards, tmp_path / "taught")
    run = Pretraining(make_config(HEADS | FAST | {"epochs": 60, "batch_words": 1000}))
    list(run.run(tmp_path / "taught", tmp_path))
    words = torch.tensor(numpy.concatenate(run.model.get_ref("tok2vec").predict(docs)))
    assert imitation_loss(run.readout, words, docs) < 0.05
    assert get_network(initialized(tmp_path)).gnn


def test_a_run_with_states_resumes_exactly_and_can_ignore_them(shards, tmp_path):
    taught_states(shards, taught := tmp_path / "taught")
    config = make_config(HEADS | FAST | {"checkpoint_steps": 2, "epochs": 4})
    whole = list(Pretraining(config).run(taught, tmp_path / "whole"))
    list(islice(Pretraining(config).run(taught, tmp_path / "parts"), 5))
    assert list(Pretraining(config).run(taught, tmp_path / "parts")) == whole[4:]
    config["contrastive"]["imitation"] = 0
    ignored = list(Pretraining(config).run(taught, tmp_path / "ignored"))
    assert ignored == list(Pretraining(config).run(shards, tmp_path / "plain")) != whole


def test_each_variant_takes_its_own_network_and_the_shared_encoder(shards, tmp_path):
    variants = [{"gnn": "gcn"}, {}, TYPED]
    run = Pretraining(make_config(HEADS | {"variants": variants}))
    list(run.run(shards, tmp_path))
    for changes, trained in zip(variants, run.models[1:], strict=True):
        loaded = initialized(tmp_path, **changes)
        own, theirs = (get_network(model).state_dict() for model in (loaded, trained))
        taken = {k for k in own if torch.equal(own[k], theirs[k].half().float())}
        assert {k for k in own if k.startswith("gnn.") or "scorer.head." in k} <= taken
        assert "edge_scorer.bilinear.weight" not in taken
        docs = [run.nlp("The dog fell")]
        vectors = (model.get_ref("tok2vec").predict(docs)[0] for model in (loaded, run.model))
        assert numpy.allclose(*vectors, atol=0.02)
    with pytest.raises(SdpError, match="don't fit the model: the GNN is"):
        initialized(tmp_path, gnn="sage")


def test_a_run_with_variants_resumes_exactly_and_another_starts_from_it(shards, tmp_path):
    settings = HEADS | FAST | {"variants": [TYPED], "checkpoint_steps": 2, "epochs": 20}
    whole = list(Pretraining(make_config(settings)).run(shards, tmp_path / "whole"))
    list(islice(Pretraining(make_config(settings)).run(shards, tmp_path / "parts"), 5))
    assert list(Pretraining(make_config(settings)).run(shards, tmp_path / "parts")) == whole[4:]
    again = Pretraining(make_config(settings | {"start": str(tmp_path / "whole")}))
    losses = [step.loss for step in islice(again.run(shards, tmp_path / "again"), 12)]
    assert sum(losses) < sum(step.loss for step in whole[:12])


def save_vectors(folder, seed):
    nlp = spacy.blank("en")
    for number, vector in enumerate(numpy.random.default_rng(seed).normal(size=(600, 8))):
        nlp.vocab.set_vector("dog" if number == 599 else f"w{number}", vector.astype("float32"))
    nlp.to_disk(folder)
    return nlp


def test_word_vectors_stay_in_their_pipeline_and_others_are_refused(shards, tmp_path):
    nlp, tok2vec = save_vectors(tmp_path / "vectors", 0), bilstm(["LOWER", "TAG"], vectors_width=4)
    config = make_config(HEADS, tok2vec=tok2vec)
    config["paths"]["vectors"] = str(tmp_path / "vectors")
    list((run := Pretraining(config)).run(shards, tmp_path))
    models = initialized(tmp_path, nlp, tok2vec=tok2vec), run.model
    assert numpy.allclose(
        *(m.get_ref("tok2vec").predict([nlp.make_doc("dog")])[0] for m in models), atol=0.02
    )
    with pytest.raises(SdpError, match="other word vectors"):
        initialized(tmp_path, save_vectors(tmp_path / "others", 1), tok2vec=tok2vec)


def test_vectors_with_other_signs_are_turned_back():
    vectors = FixedVectors(0, 600, 4)
    table = vectors.table.normal_(generator=torch.Generator().manual_seed(0)).clone()
    sample = vectors.sample()
    vectors.table[:, 1] *= -1
    assert vectors.turn_to(sample) and torch.allclose(vectors.table, table, atol=0.01)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"variants": [{}]}, "need objective"),
        (HEADS | {"hiding": [2]}, "hiding"),
        (HEADS | {"variants": [{"tok2vec": {}}]}, "share the tok2vec"),
    ],
)
def test_bad_settings_are_named(settings, cause):
    with pytest.raises(SdpError, match=cause):
        Pretraining(make_config(settings))
