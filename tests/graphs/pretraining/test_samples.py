from random import Random

import numpy
import pytest
import spacy
from spacy.tokens import Doc

from spacy_sdp import FormatError
from spacy_sdp.graphs.pretraining.entities import Entities
from spacy_sdp.graphs.pretraining.negatives import NEGATIVES
from spacy_sdp.graphs.pretraining.samples import Sampler
from spacy_sdp.graphs.pretraining.synonyms import Synonyms


def sentence(vocab, name=("Ada", "Byron")):
    return Doc(
        vocab,
        words=[*name, "bought", "a", "car", "."],
        lemmas=[*name, "buy", "a", "car", "."],
        tags=["NNP", "NNP", "VBD", "DT", "NN", "."],
        heads=[1, 2, 2, 4, 2, 2],
        deps=["compound", "nsubj", "ROOT", "det", "dobj", "punct"],
        ents=["B-PERSON", "I-PERSON", "O", "O", "O", "O"],
    )


@pytest.fixture
def wordnet(data_dir, monkeypatch):
    nltk = pytest.importorskip("nltk")
    monkeypatch.setattr(nltk.data, "path", [str(data_dir / "nltk_data")])


@pytest.mark.parametrize(
    ("near", "expected"),
    [
        (["purchase", "automobile"], "Ada Byron purchased an automobile . "),
        (["bribe", "machine"], "Ada Byron bribed a machine . "),
    ],
)
def test_the_nearest_synonym_is_inflected_to_fit(wordnet, near, expected):
    vocab = spacy.blank("en").vocab
    for word in ["buy", "car", "purchase", "automobile", "bribe", "machine"]:
        is_near = word in ["buy", "car", *near]
        vocab.set_vector(word, numpy.array([1, 0 if is_near else 1], dtype="f"))
    original = sentence(vocab)
    positive = Sampler(Synonyms(vocab), Entities([]), [])(original, Random(0)).positive
    assert (positive.text, positive[2].lemma_) == (expected, near[0])
    assert (
        positive.to_array(["HEAD", "DEP", "TAG"]) == original.to_array(["HEAD", "DEP", "TAG"])
    ).all()


def test_an_entity_is_swapped_for_another_of_its_type_and_length(tmp_path):
    nlp = spacy.blank("en")
    docs = [sentence(nlp.vocab), sentence(nlp.vocab, ("Alan", "Turing"))]
    (path := tmp_path / "names.json").write_text(
        '{"PERSON": ["Bo", "Kim Lee"], "GPE": ["El Paso"]}'
    )
    for entities, name in [
        (Entities.gather(docs), "Alan Turing"),
        (Entities.read(path, nlp), "Kim Lee"),
    ]:
        sampler = Sampler(None, entities, [])
        assert {sampler(docs[0], Random(seed)).positive[:2].text for seed in range(9)} == {name}


@pytest.mark.parametrize(("content", "cause"), [("{\n,", "line 2"), ('{"GPE": "Peru"}', "lists")])
def test_bad_entity_lists(tmp_path, content, cause):
    (path := tmp_path / "names.json").write_text(content)
    with pytest.raises(FormatError, match=cause):
        Entities.read(path, spacy.blank("en"))


def test_a_seed_fixes_the_sample():
    sampler, doc = Sampler(None, Entities([]), list(NEGATIVES)), sentence(spacy.blank("en").vocab)
    first, again, other = (sampler(doc, Random(seed)).negatives for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("seed", range(30))
def test_negatives_have_the_same_nodes_and_as_many_edges(seed):
    rng = Random(seed)
    tree = [(rng.randrange(word > 1, word), word) for word in range(1, 4 + seed % 6)]
    found = {kind: make(tree, rng) for kind, make in NEGATIVES.items()}
    for edges in found.values():
        assert len(set(edges)) == len(tree)
        assert all(0 <= min(edge) < max(edge) <= len(tree) for edge in edges)
    assert not set(map(frozenset, found["random"])) & set(map(frozenset, tree))
    assert [edge[::-1] for edge in found["reversed"]] == tree
    assert all(a[0] == b[0] and a[1] != b[1] for a, b in zip(found["moved"], tree, strict=True))
    assert len(set(found["one_edge"]) - set(tree)) == 1
