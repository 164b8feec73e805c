import numpy
import pytest
import spacy
from spacy.tokens import Doc
from thinc.api import fix_random_seed

from spacy_sdp import SdpError
from spacy_sdp.ml.encoders.vocabulary import Vocabulary
from tests.helpers import (
    CNN,
    add_parser,
    bilstm,
    numbered,
    save_bert,
    tiny_examples,
    train,
    trained,
)

LISTENER = {"@architectures": "spacy.Tok2VecListener.v1", "width": 32}
TEXT = "The dog chased a cat."
GRAPH = ([(0, 1, "BV"), (2, 1, "ARG1"), (2, 4, "ARG2"), (3, 4, "BV")], [2])


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    words = {t.lower_ for example in tiny_examples(spacy.blank("en")) for t in example.reference}
    return save_bert(tmp_path_factory.mktemp("bert"), words)


@pytest.fixture(params=["bilstm", "cnn", "transformer"])
def encoder(request):
    """The name and model of a shared component, its listener, and the inline equivalent."""
    if request.param != "transformer":
        model = CNN if request.param == "cnn" else bilstm()
        return "tok2vec", model, LISTENER, model
    bert = request.getfixturevalue("bert")
    pooling = {"pooling": {"@layers": "reduce_mean.v1"}}
    return (
        "transformer",
        {"@architectures": "spacy-transformers.TransformerModel.v3", **bert},
        {"@architectures": "spacy-transformers.TransformerListener.v1", **pooling},
        {"@architectures": "spacy-transformers.Tok2VecTransformer.v3", **bert, **pooling},
    )


def reloaded(nlp, folder):
    nlp.to_disk(folder)
    return spacy.load(folder)


def sourced(source):
    nlp = spacy.blank("en")
    nlp.add_pipe("semantic_parser", source=source)
    return nlp


def test_inline(encoder, tmp_path):
    nlp = reloaded(sourced(trained(encoder[3], 150)), tmp_path)
    assert numbered(nlp(TEXT)) == numbered(nlp(" The  dog\nchased a\tcat.")) == GRAPH


def test_a_shared_encoder_learns_from_both_of_the_passes_for_consistency():
    def gradient(consistency):
        nlp = spacy.blank("en")
        tok2vec = nlp.add_pipe("tok2vec", config={"model": CNN})
        add_parser(nlp, LISTENER, consistency=consistency)
        examples = tiny_examples(nlp)
        fix_random_seed(0)
        nlp.initialize(lambda: examples)
        nlp.update(examples, sgd=False)
        return next(node.get_grad("W") for node in tok2vec.model.walk() if node.has_grad("W"))

    assert gradient(0.0).any()
    assert gradient(5.0) == pytest.approx(gradient(0.0), abs=1e-5)  # without dropout they agree


def test_listening(encoder, tmp_path):
    name, model, listener, _ = encoder
    nlp = spacy.blank("en")
    nlp.add_pipe(name, config={"model": model})
    add_parser(nlp, listener)
    train(nlp, tiny_examples(nlp), 150)
    nlp = reloaded(nlp, tmp_path / "shared")
    assert [numbered(doc) for doc in nlp.pipe(["", TEXT, " "])] == [None, GRAPH, None]
    with nlp.select_pipes(disable=name), pytest.raises(SdpError, match=f"listens to a {name}"):
        nlp(TEXT)
    nlp.replace_listeners(name, "semantic_parser", ["model.tok2vec"])
    assert numbered(reloaded(sourced(nlp), tmp_path / "alone")(TEXT)) == GRAPH


def test_frozen(encoder, tmp_path):
    name, model, listener, _ = encoder
    nlp = spacy.blank("en")
    nlp.add_pipe(name, config={"model": model})
    add_parser(nlp, listener)
    train(nlp, tiny_examples(nlp), 150)
    nlp = reloaded(nlp, tmp_path / "pretrained")
    examples = tiny_examples(nlp)
    nlp.get_pipe("semantic_parser").initialize(lambda: examples, nlp=nlp)
    assert nlp.evaluate(examples)["sdp_lf"] < 0.5
    before = nlp.get_pipe(name).model.to_bytes()
    train(nlp, examples, 150, initialize=False, exclude=[name], annotates=[name])
    assert nlp.get_pipe(name).model.to_bytes() == before
    assert reloaded(nlp, tmp_path / "frozen").evaluate(examples)["sdp_lf"] > 0.9


def test_a_shared_encoders_needs_are_checked():
    nlp = spacy.blank("en")
    nlp.add_pipe("tok2vec", config={"model": bilstm(["TAG"])})
    add_parser(nlp, LISTENER)
    train(nlp, tiny_examples(nlp, keep=["TAG"]), 1)
    with pytest.raises(SdpError, match="needs tags"):
        nlp(TEXT)
    with pytest.raises(SdpError, match="needs tags"):
        nlp(Doc(nlp.vocab, words=["He", "saw", "dogs"], tags=["PRP", "", ""]))


def test_word_vectors_travel_with_the_parser(tmp_path):
    nlp = spacy.blank("en")
    rng = numpy.random.default_rng(0)
    for word in ("the", "dog", "chased", "cat"):
        nlp.vocab.set_vector(word, rng.normal(size=6).astype("float32"))
    nlp.vocab.set_vector("hound", nlp.vocab.get_vector("dog"))
    parser = add_parser(nlp, bilstm(["IS_PUNCT"], char_width=0, vectors_width=4))
    train(nlp, tiny_examples(nlp), 1)
    alone = spacy.blank("en")
    copy = add_parser(alone, bilstm(["IS_PUNCT"], char_width=0, vectors_width=4))
    copy.from_bytes(parser.to_bytes(exclude=["vocab"]))
    docs = [alone.make_doc(word) for word in ("dog", "Hound", "cat")]
    dog, hound, cat = copy.model.get_ref("tok2vec").predict(docs)
    assert numpy.allclose(dog, hound, atol=1e-3)
    assert not numpy.allclose(dog, cat, atol=1e-3)


def test_a_vocabulary_counts_places_and_not_epochs():
    vocabulary = Vocabulary(n_rows=3, min_count=2)
    for _ in range(3):
        vocabulary.observe([7, 8, 7, 9, 9, 5, 5], range(7))
    assert vocabulary.look_up([7, 8, 9, 5]) == [1, 0, 2, 0]


@pytest.mark.parametrize("attr", ["NORM", "LOWER"])
def test_a_clean_doc_is_encoded_like_its_copy(attr):
    tok2vec = spacy.registry.resolve({"model": bilstm([attr])})["model"]
    model = spacy.registry.architectures.get("spacy_sdp.CleanText.v1")(tok2vec)
    docs = list(spacy.blank("en").pipe(["We're not gonna go", "We're not gonna go "]))
    model.initialize(X=docs)
    model.begin_update(docs)
    assert numpy.allclose(*model.predict(docs), atol=1e-5)
