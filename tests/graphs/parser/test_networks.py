import math
from functools import partial
from itertools import permutations
from random import Random

import networkx
import numpy
import pytest
import spacy
import torch

from spacy_sdp import SdpError
from spacy_sdp.graphs.parser.gnn import GNN
from spacy_sdp.graphs.parser.paths import find_ancestors, find_paths
from spacy_sdp.graphs.parser.second_pass import SecondPass
from spacy_sdp.graphs.pretraining.contrast import Contrast
from spacy_sdp.ml.layers.biaffine import EdgeScorer
from tests.helpers import add_parser, bilstm, numbered, tiny_examples, train


@pytest.mark.parametrize("seed", range(10))
def test_paths_agree_with_networkx(seed):
    rng = Random(seed)
    heads = [0, *(rng.randrange(max(0, node - 3), node) for node in range(1, 12))]
    tree = networkx.DiGraph((head, node) for node, head in enumerate(heads) if node)
    paths = find_paths(find_ancestors(torch.tensor([heads])))
    for pair in permutations(tree, 2):
        peak = networkx.lowest_common_ancestor(tree, *pair)
        steps = [networkx.shortest_path_length(tree, peak, node) for node in pair]
        expected = [*steps, True] if max(steps) <= 3 and sum(steps) <= 4 else [0, 0, False]
        assert [each[0][pair].item() for each in paths] == expected


@pytest.mark.parametrize("kind", ["gcn", "gat", "sage", "ggnn"])
@pytest.mark.parametrize("typed", [False, True])
def test_only_typed_edges_tell_labels_and_directions_apart(kind, typed):
    torch.manual_seed(0)
    gnn = GNN(4, kind=kind, width=6, depth=2, dropout=0, n_heads=2, typed_edges=typed)
    nodes, graph = torch.randn(1, 3, 4), torch.tensor([[[0, 1, 0], [0, 0, 2], [0, 0, 0]]])
    for other in (graph.mT, 2 * graph):
        assert torch.allclose(gnn(nodes, graph), gnn(nodes, other)) != typed
        assert gnn.sees_change(graph, other).any() == typed


@pytest.mark.parametrize(
    "model", [{"path_width": 8}, {"path_width": 8, "gnn": "gat", "typed_edges": True}]
)
def test_paths_and_typed_edges_learn_and_load(model, tmp_path):
    nlp = spacy.blank("en")
    add_parser(nlp, model=model)
    examples = tiny_examples(nlp, keep=["DEP"])
    train(nlp, examples)
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    together = list(loaded.pipe(example.predicted.copy() for example in examples))
    assert list(map(numbered, together)) == [numbered(example.reference) for example in examples]
    alone = nlp(examples[2].predicted.copy())._.semantic_graph.confidence
    assert alone == pytest.approx(together[2]._.semantic_graph.confidence, abs=1e-3)


def test_the_parser_reads_the_docs_tensor():
    nlp = spacy.blank("en")
    add_parser(nlp, model={"doc_tensor": True})
    examples, rng = tiny_examples(nlp), numpy.random.default_rng(0)
    with pytest.raises(SdpError, match="needs Doc.tensor"):
        nlp.initialize(lambda: examples)
    for example in examples:
        example.predicted.tensor = rng.normal(size=(len(example), 24)).astype("float32")
    train(nlp, examples)
    doc, other = (examples[2].predicted.copy() for _ in range(2))
    assert numbered(nlp(doc)) == numbered(examples[2].reference)
    other.tensor = -other.tensor
    assert nlp(other)._.semantic_graph.confidence != doc._.semantic_graph.confidence
    other.tensor = other.tensor[:, :5]
    with pytest.raises(SdpError, match="width 24, not 5"):
        nlp(other)


def test_info_nce_by_hand():
    """Each item is like its positive, at right angles to the other, and opposite its negative."""
    views = torch.stack([torch.eye(2), 3 * torch.eye(2), -torch.eye(2)])
    groups, differs = torch.arange(2), torch.tensor([[True, True]])
    for in_batch, counts, rest in [
        (False, differs, math.exp(-4)),
        (True, differs, math.exp(-4) + math.exp(-2)),
        (True, ~differs, math.exp(-2)),
    ]:
        loss, accuracy = Contrast("sentence", in_batch, 0.5).info_nce(views, groups, counts)
        assert (loss.item(), accuracy) == (pytest.approx(math.log(1 + rest), rel=1e-4), 1)


def test_a_second_pass_over_an_lstm_learns_and_parses_alike_in_any_batch(tmp_path):
    nlp = spacy.blank("en")
    add_parser(nlp, bilstm()["embed"], model={"lstm_depth": 1, "second_pass": True})
    examples = tiny_examples(nlp)
    train(nlp, examples)
    nlp.to_disk(tmp_path)
    together = list(spacy.load(tmp_path).pipe(example.predicted.copy() for example in examples))
    assert list(map(numbered, together)) == [numbered(example.reference) for example in examples]
    for example, doc in zip(examples, together, strict=True):
        alone = nlp(example.predicted.copy())._.semantic_graph.confidence
        assert alone == pytest.approx(doc._.semantic_graph.confidence, abs=1e-3)


def test_in_the_second_pass_a_word_hears_only_its_likely_neighbours():
    torch.manual_seed(0)
    second = SecondPass(4, partial(EdgeScorer, width=4, dropout=0, distances=False))
    nodes, draft = torch.randn(1, 3, 4), torch.full((1, 3, 3), -50.0)
    linked, is_scored = draft.clone(), torch.ones(1, 3, 3, dtype=torch.bool)
    linked[0, 1, 2] = 50
    changed = second(nodes, draft, is_scored)[0] != second(nodes, linked, is_scored)[0]
    assert changed.any(-1).tolist() == [[False, True, True]]
