"""Parsing with programs, beside parsing with PyTorch."""

import numpy
import pytest
import spacy
import torch
from spacy.util import ignore_error
from thinc.api import fix_random_seed

from spacy_sdp import SdpError
from spacy_sdp.core import sentence_words
from spacy_sdp.graphs.parser.batch import ParserInput, score_segments
from spacy_sdp.graphs.parser.candidates import join, start_scoring
from spacy_sdp.graphs.parser.network import MAX_EDGES_PER_WORD
from spacy_sdp.ml.encoders.encoding import Segment
from spacy_sdp.ml.inference.compiling import SWITCH
from tests.helpers import add_parser, numbered, tiny_examples, train, trained

NOUNS = ["ferry", "committee", "old dog", "firm", "teacher", "second train", "Prime Minister"]
TEXTS = [
    f"The {first} said that a {second} wanted to buy {n + 2} boats{', and left' * (n % 3)}."
    for first in NOUNS
    for n, second in enumerate(NOUNS * 3)
]


@pytest.fixture
def two_threads(monkeypatch):
    monkeypatch.setattr(torch, "get_num_threads", lambda: 2)


def stored(docs):
    return [(doc._.sdp_data, [(token.tag_, token.lemma_) for token in doc]) for doc in docs]


def scores(nlp, texts, floor):
    """By programs, and by the PyTorch network over the same states."""
    docs, model = list(map(nlp.make_doc, texts)), nlp.get_pipe("semantic_parser").model
    segments = [Segment(n, *sentence_words(doc)) for n, doc in enumerate(docs)]
    (fast,), _ = start_scoring(model, docs, segments, floor)
    return fast, join(score_segments(model, ParserInput(docs, segments, threshold=floor))[0])


@pytest.mark.parametrize("model", [{}, {"distances": False}, {"class_width": 4}])
def test_programs_score_as_the_network_does(model):
    nlp = trained(steps=5, model=model, annotations=["tag"] if "class_width" in model else [])
    fast, exact = scores(nlp, ["The dog barked.", "No", "A cat wants to sleep now."], floor=0)
    assert fast.lengths == exact.lengths
    assert fast.pairs.tolist() == exact.pairs.tolist()
    assert not numpy.array_equal(fast.edges, exact.edges)
    for own, theirs in zip(fast[2:], exact[2:], strict=True):
        assert own == pytest.approx(theirs, abs=0.02 * float(abs(theirs).max(initial=0)))


def test_a_low_threshold_keeps_only_the_best_pairs_of_a_long_sentence(en_dm):
    fast, exact = scores(en_dm, [TEXTS[2], "Dogs bark", TEXTS[1]], floor=0)
    assert len(fast.pairs) == len(exact.pairs) == 2 + MAX_EDGES_PER_WORD * (sum(fast.lengths) - 2)
    shared = set(map(tuple, fast.pairs.tolist())) & set(map(tuple, exact.pairs.tolist()))
    assert len(shared) > 0.95 * len(fast.pairs)


def test_en_dm_parses_nearly_as_in_float(en_dm, monkeypatch):
    def edges():
        return {(n, e) for n, doc in enumerate(en_dm.pipe(TEXTS)) for e in numbered(doc)[0]}

    fast = edges()
    monkeypatch.setenv(SWITCH, "0")
    assert len(fast ^ edges()) < 0.01 * len(fast)


@pytest.mark.parametrize("batch_size", [40, 1000])
def test_batches_and_threads_change_nothing(en_dm, batch_size, two_threads):
    assert stored(en_dm.pipe(TEXTS, batch_size=batch_size)) == stored(map(en_dm, TEXTS))


@pytest.mark.parametrize(("batch_size", "n_read"), [(2, 2), (40, 80)])
def test_only_a_large_batch_waits_for_the_next(en_dm, batch_size, n_read, two_threads):
    texts = iter(TEXTS)
    next(en_dm.pipe(texts, batch_size=batch_size))
    assert len(TEXTS) - len(list(texts)) == n_read


@pytest.mark.parametrize("fault", ["source", "parser"])
def test_a_batch_is_given_out_before_the_next_ones_error(en_dm, fault, two_threads):
    def docs():
        yield from map(en_dm.make_doc, TEXTS[:40])
        if fault == "source":
            raise SdpError("The source broke.")
        yield spacy.tokens.Doc(spacy.Vocab(), ["bare"])

    parsed = []
    with pytest.raises(SdpError):
        for doc in en_dm.get_pipe("semantic_parser").pipe(docs(), batch_size=40):
            parsed.append(doc._.semantic_graph.edges)
    assert len(parsed) == 40 and all(parsed)


def test_an_error_handler_drops_only_the_failing_batch():
    nlp = trained(steps=1)
    nlp.set_error_handler(ignore_error)
    docs = [nlp.make_doc("One"), spacy.tokens.Doc(spacy.Vocab(), ["bare"]), nlp.make_doc("Two")]
    assert [doc.text for doc in nlp.pipe(docs, batch_size=1)] == ["One", "Two"]


def test_pipe_calls_a_users_own_predict():
    nlp = trained(steps=1)
    parser = nlp.get_pipe("semantic_parser")
    predict = parser.predict
    parser.predict = lambda docs: [each._replace(tops=[0, 1, 2]) for each in predict(docs)]
    assert numbered(next(nlp.pipe(["The dog barked."])))[1] == [0, 1, 2]


def test_each_kind_of_learning_shows_in_the_next_prediction():
    nlp, texts = spacy.blank("en"), ["The dog barked.", "A cat wants to sleep."]
    parser, examples = add_parser(nlp, threshold=0.0), tiny_examples(nlp)
    fix_random_seed(0)
    nlp.initialize(lambda: examples)
    steps = [
        lambda: nlp.update(examples, sgd=False),  # which only gives words their rows
        lambda: train(nlp, examples, 1, initialize=False),
        lambda: parser.add_label("new"),
    ]
    for step in steps:
        before, _ = scores(nlp, texts, floor=0)
        step()
        reloaded = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
        after, fresh = (scores(each, texts, floor=0)[0] for each in (nlp, reloaded))
        assert not numpy.array_equal(after.labels, before.labels) or step is steps[0]
        assert all(map(numpy.array_equal, after, fresh))
