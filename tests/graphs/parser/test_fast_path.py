"""Parsing with programs, beside parsing with PyTorch."""

import copy
import sys
from functools import cache

import numpy
import pytest
import spacy
import torch
from spacy.util import ignore_error
from thinc.api import fix_random_seed

from spacy_sdp import SdpError, SdpWarning
from spacy_sdp.core import sentence_words
from spacy_sdp.graphs.parser import programs
from spacy_sdp.graphs.parser.batch import ParserInput, score_segments
from spacy_sdp.graphs.parser.candidates import join, start_scoring
from spacy_sdp.graphs.parser.network import MAX_EDGES_PER_WORD
from spacy_sdp.ml.encoders.encoding import Segment, find_recurrent
from spacy_sdp.ml.inference import compiling
from spacy_sdp.ml.inference.compiling import SWITCH
from spacy_sdp.ml.parser_model import get_network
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
    docs, parser = list(map(nlp.make_doc, texts)), nlp.get_pipe("semantic_parser")
    segments = [Segment(n, *sentence_words(doc)) for n, doc in enumerate(docs)]
    (fast,), _ = start_scoring(parser.model, parser.classes, docs, segments, floor)
    exact, _ = score_segments(parser.model, ParserInput(docs, segments, threshold=floor))
    return fast, join(exact, parser.classes)


@pytest.mark.parametrize("model", [{}, {"distances": False}, {"class_width": 4}])
def test_programs_score_as_the_network_does(model):
    nlp = trained(steps=5, model=model, annotations=["tag"] if "class_width" in model else [])
    fast, exact = scores(nlp, ["The dog barked.", "No", "A cat wants to sleep now."], floor=0)
    assert fast.lengths == exact.lengths
    assert fast.pairs.tolist() == exact.pairs.tolist()
    assert not numpy.array_equal(fast.edges, exact.edges)
    for own, theirs in zip(fast[2:-1], exact[2:-1], strict=True):
        assert own == pytest.approx(theirs, abs=0.02 * float(abs(theirs).max(initial=0)))
    assert fast.classes.tolist() == exact.classes.tolist()


def test_a_low_threshold_keeps_only_the_best_pairs_of_a_long_sentence(en_dm):
    fast, exact = scores(en_dm, [TEXTS[2], "Dogs bark", TEXTS[1]], floor=0)
    assert len(fast.pairs) == len(exact.pairs) == 2 + MAX_EDGES_PER_WORD * (sum(fast.lengths) - 2)
    shared = set(map(tuple, fast.pairs.tolist())) & set(map(tuple, exact.pairs.tolist()))
    assert len(shared) > 0.95 * len(fast.pairs)


@pytest.mark.parametrize("floor", [0.05, 1])
def test_blocks_of_pairs_change_no_label(en_dm, floor, monkeypatch):
    whole, _ = scores(en_dm, TEXTS[:3], floor)
    monkeypatch.setattr(programs, "_BLOCK_PAIRS", 7)
    cut, _ = scores(en_dm, TEXTS[:3], floor)
    assert cut.labels.shape == (len(cut.pairs), len(en_dm.get_pipe("semantic_parser").labels))
    assert cut.labels == pytest.approx(whole.labels, abs=1e-5)


def test_a_sentence_has_the_same_logits_beside_a_slightly_longer_one(en_dm):
    words = " ".join(TEXTS[:9]).replace(",", "").replace(".", "").split()
    for length in (16, 32, 64):
        texts = [" ".join(words[:length]), " ".join(words[: length + 1])]
        alone, both = (scores(en_dm, own, floor=0.05)[0] for own in (texts[:1], texts))
        assert alone.lengths == [length]
        assert alone.edges.tolist() == both.edges[: len(alone.edges)].tolist()


def test_en_dm_parses_nearly_as_in_float(en_dm, monkeypatch):
    def edges():
        graphs = enumerate(doc._.semantic_graph for doc in en_dm.pipe(TEXTS))
        return {(n, e.head.i, e.dependent.i, e.label): e.score for n, g in graphs for e in g.edges}

    fast = edges()
    monkeypatch.setenv(SWITCH, "0")
    exact = edges()
    changed = [(fast | exact)[edge] for edge in fast.keys() ^ exact.keys()]
    assert len(changed) < 0.02 * len(fast) and max(changed, default=0) < 0.6


@pytest.mark.parametrize("batch_size", [40, 1000])
def test_batches_and_threads_change_nothing(en_dm, batch_size, two_threads):
    assert stored(en_dm.pipe(TEXTS, batch_size=batch_size)) == stored(map(en_dm, TEXTS))


@pytest.mark.parametrize(("n_copies", "batch_size"), [(1, 2), (1, 70), (50, 1), (2, None)])
def test_a_source_may_wait_for_the_results_of_a_batch(en_dm, n_copies, batch_size, two_threads):
    size, parsed = batch_size or en_dm.batch_size, []

    def source():
        for number in range(size + 1):
            assert len(parsed) >= number // size * size
            yield " ".join([TEXTS[number % 9]] * n_copies if number % size < 50 else ["Hi."])

    for doc in en_dm.pipe(source(), batch_size=batch_size):
        parsed.append(doc)
    assert len(parsed) == size + 1


def test_the_first_docs_come_before_the_batch_is_read_and_a_reader_may_stop(en_dm, two_threads):
    texts = iter(TEXTS * 3)
    with en_dm.memory_zone():
        assert next(en_dm.pipe(texts))._.semantic_graph.edges
    assert list(texts)


def test_pytorch_gets_whole_batches_after_the_first_part(en_dm, two_threads, monkeypatch):
    monkeypatch.setenv(SWITCH, "0")
    sizes, parser = [], en_dm.get_pipe("semantic_parser")
    monkeypatch.setattr(parser, "set_annotations", lambda docs, _: sizes.append(len(docs)))
    list(en_dm.pipe(TEXTS[:110], batch_size=50))
    assert [sum(sizes[:2]), *sizes[2:]] == [50, 50, 10]


def test_caches_hold_no_string_past_a_memory_zone(en_dm):
    text, found = "The “zorbles” were quaxing Blims’ frobs.", []
    for _ in range(2):
        with en_dm.memory_zone():
            found.append(stored([en_dm(text)]))
    assert found[0] == found[1] and ("NNS", "zorble") in found[0][0][1]


def test_a_layer_of_the_users_own_stays_in_pytorch():
    nlp = trained(steps=1)
    network = get_network(nlp.get_pipe("semantic_parser").model)
    network.edge_scorer.head[1] = torch.nn.GELU()
    fast, exact = scores(nlp, ["The dog barked."], floor=0)
    assert numpy.array_equal(fast.edges, exact.edges)


def test_pytorch_predicts_if_the_runtime_fails(monkeypatch):
    nlp = trained(steps=1)
    with monkeypatch.context() as patch:
        patch.setenv(SWITCH, "0")
        exact = stored([nlp("The dog barked.")])
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    monkeypatch.setattr(compiling, "_runtime_works", cache(compiling._runtime_works.__wrapped__))
    with pytest.warns(SdpWarning, match="ONNX Runtime doesn't work here") as caught:
        assert stored([nlp("The dog barked.")]) == exact
    assert len(caught) == 1


def test_a_change_to_the_encoder_alone_shows_in_the_next_prediction():
    nlp = trained(steps=1)
    before, _ = scores(nlp, ["The dog barked."], floor=0)
    lstm = find_recurrent(nlp.get_pipe("semantic_parser").model.get_ref("tok2vec")).lstm
    lstm.norms[-1].weight.detach().neg_()
    after, exact = scores(nlp, ["The dog barked."], floor=0)
    assert abs(after.edges - exact.edges).max() < 0.1 * abs(after.edges - before.edges).max()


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


def test_a_parse_is_a_pair_and_keeps_its_tags_when_it_is_changed(en_dm):
    parser, doc = en_dm.get_pipe("semantic_parser"), en_dm.make_doc("The dog barked.")
    (parse,) = parser.predict([doc])
    arcs, tops = parse
    assert (len(arcs), tops) == (2, [2])
    parser.set_annotations([doc], [copy.deepcopy(parse)._replace(arcs=arcs[:1])])
    assert (len(doc._.semantic_graph.edges), doc[2].lemma_) == (1, "bark")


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
