"""The programs of a CPU's fast path, beside the PyTorch and Thinc layers that they stand for."""

import gc
import os
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import numpy
import pytest
import spacy
import torch
from spacy.tokens import Doc
from thinc.api import fix_random_seed

from spacy_sdp import SdpError
from spacy_sdp.core import sentence_words
from spacy_sdp.ml.encoders.bilstm import compile_bilstm, run_program
from spacy_sdp.ml.encoders.clean_text import FORM_ATTRS, clean_docs, clean_values
from spacy_sdp.ml.inference import groups, threads, window_encoder, word_types
from spacy_sdp.ml.inference.compiling import SWITCH, compiled, forget
from spacy_sdp.ml.inference.groups import Words
from spacy_sdp.ml.inference.streaming import SENTENCE_PARTS, Parts
from spacy_sdp.ml.layers.batching import split_array
from spacy_sdp.ml.layers.lstm import BiLSTM
from tests.helpers import CNN, bilstm, run_python

TEXTS = [
    "The dog barked.",
    "",
    "“Well,”  she said —\n\nthat’s ``internationalization'' （maybe）. So it is ",
    "No",
]


@pytest.fixture(scope="module")
def docs():
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    return list(nlp.pipe(TEXTS))


@pytest.fixture
def n_threads(monkeypatch):
    monkeypatch.setattr(torch, "get_num_threads", lambda: 3)


def small_lstm(input_width=10, *, residual=True):
    torch.manual_seed(0)
    return BiLSTM(input_width, width=18, depth=2, dropout=0.5, residual=residual).eval()


def sequences(lengths, width=10):
    rng = numpy.random.default_rng(0)
    return [rng.normal(size=(n, width)).astype("float32") for n in lengths]


def run(program, X):
    lengths = list(map(len, X))
    return split_array(run_program(program, Words.of(numpy.concatenate(X)), lengths), lengths)


def build(config, docs):
    fix_random_seed(0)
    return spacy.registry.resolve({"model": config})["model"].initialize(X=docs)


@pytest.mark.parametrize("has_limit", [True, False])
@pytest.mark.parametrize(("input_width", "residual"), [(10, True), (18, True), (18, False)])
def test_int8_states_are_near_the_float_ones(input_width, residual, has_limit):
    lstm, X = small_lstm(input_width, residual=residual), sequences([7, 0, 1, 30], input_width)
    program = compile_bilstm(lstm, torch.nn.LayerNorm(input_width) if has_limit else None)
    found = numpy.concatenate(run(program, X))
    exact = lstm(torch.tensor(numpy.concatenate(X)), list(map(len, X))).numpy(force=True)
    assert 0 < abs(found - exact).mean() < 0.02 * abs(exact).mean()


def test_the_largest_weights_and_inputs_dont_overflow():
    lstm, X = small_lstm(residual=False), [numpy.ones((3, 10), "float32")]
    for weights in lstm.parameters():
        torch.nn.init.constant_(weights, 0.05)
    (found,) = run(compile_bilstm(lstm), X)
    assert found == pytest.approx(lstm(torch.tensor(X[0]), [3]).numpy(force=True), abs=0.005)


def test_a_sequence_has_the_same_bits_in_any_batch_and_thread(n_threads):
    program, X = compile_bilstm(small_lstm()), sequences([*range(1, 40)])
    X[3] *= 100
    for states, sequence in zip(run(program, X), X, strict=True):
        assert numpy.array_equal(states, run(program, [sequence])[0])


@pytest.mark.parametrize("residual", [True, False])
def test_a_sequence_has_the_same_bits_in_any_group(residual):
    lengths = [1, 1, 2, *range(3, 40), 9, 9, 70, 300]
    program = compile_bilstm(small_lstm(residual=residual), torch.nn.LayerNorm(10))
    X = sequences(lengths)
    X[5] *= 100  # past the limit
    X[6] *= 0.01
    assert max(map(len, groups._groups(dict(enumerate(lengths)), groups._MAX_WORDS))) > 4
    for states, sequence in zip(run(program, X), X, strict=True):
        assert numpy.array_equal(states, run(program, [sequence])[0])


def test_a_sequence_with_open_gates_doesnt_change_anothers_scale():
    lstm, X = small_lstm(residual=False), sequences([30, 30])
    for weights in lstm.layers[0].parameters():
        weights.data *= 300
    program = compile_bilstm(lstm, torch.nn.LayerNorm(10))
    X[0][:] = 5  # which holds the gates wide open
    assert numpy.array_equal(run(program, X)[1], run(program, X[1:])[0])


def test_groups_have_each_sequence_once_and_little_padding():
    lengths = numpy.random.default_rng(0).integers(1, 90, 200).tolist()
    found = list(groups._groups(dict(enumerate(lengths)), groups._MAX_WORDS))
    assert sorted(index for group in found for index in group) == list(range(200))
    assert sum(len(group) * lengths[group[-1]] for group in found) < 1.05 * sum(lengths)
    assert len(found) < 50


def test_copies_run_once_and_sequences_that_only_start_alike_dont():
    first, second = sequences([4, 4])
    second[:, 0] = first[:, 0]
    X = [first, first[:3], first, second, first[:3]]
    words = Words(numpy.concatenate(X)[::-1], numpy.arange(18)[::-1])
    assert groups._first_copies(words, [0, 4, 7, 11, 15, 18]) == [0, 1, 0, 3, 1]
    program = compile_bilstm(small_lstm(), torch.nn.LayerNorm(10))
    alone = [run(program, [sequence])[0] for sequence in X]
    assert numpy.array_equal(program(words, list(map(len, X)))[0], numpy.concatenate(alone))


@pytest.mark.parametrize("options", [{}, {"char_width": 0}, {"width": None, "vectors_width": 3}])
def test_types_embed_as_words_do_whatever_the_cache_holds(options, monkeypatch):
    nlp = spacy.blank("en")
    for number, word in enumerate(["dog", "the", "said", "No"]):
        nlp.vocab.set_vector(word, numpy.arange(4, dtype="float32") ** number)
    docs = list(nlp.pipe(TEXTS))
    embed = build(bilstm(["LOWER", "SHAPE"], **options)["embed"], docs)
    embed.begin_update(docs[:1])
    monkeypatch.setattr(word_types, "_MAX_BYTES", max_bytes := 3 * 4 * embed.get_dim("nO"))
    monkeypatch.setattr(word_types, "_BATCH_TYPES", 5)
    together = numpy.concatenate(embed.predict(docs))
    alone = [embed.predict([Doc(nlp.vocab, [token.text])])[0][0] for doc in docs for token in doc]
    assert numpy.array_equal(together, alone)
    cache = compiled(embed.shims[0].module, word_types.TypeEmbedder)._cache
    assert cache.vectors.nbytes == max_bytes
    monkeypatch.setenv(SWITCH, "0")
    assert together == pytest.approx(numpy.concatenate(embed.predict(docs)), abs=1e-5)


def test_threads_share_a_cache_that_keeps_filling(monkeypatch):
    nlp = spacy.blank("en")
    docs = [nlp(" ".join(f"w{(7 * n + i) % 90}" for i in range(9))) for n in range(200)]
    embed = build(bilstm(["LOWER", "SHAPE"])["embed"], docs)
    for _ in range(2):
        embed.begin_update(docs)
    expected = embed.predict(docs)
    monkeypatch.setattr(word_types, "_MAX_BYTES", 40 * 4 * embed.get_dim("nO"))
    forget(embed.shims[0].module)
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda doc: embed.predict([doc])[0], docs))
    assert numpy.array_equal(found, expected)


@pytest.mark.parametrize("options", [{}, {"window_size": 2, "depth": 1, "maxout_pieces": 3}])
@pytest.mark.parametrize("block", [1, 5, 100])
def test_spacys_encoder_gives_what_thinc_does(docs, options, block, monkeypatch):
    monkeypatch.setattr(window_encoder, "_BLOCK_WORDS", block)
    monkeypatch.setattr(window_encoder, "_MIN_SORTED", 10)
    model = build(CNN | options, docs)
    assert window_encoder.WindowEncoder.of(model)
    for _ in range(2):
        for found, exact in zip(
            window_encoder.predict(model, docs), model.predict(docs), strict=True
        ):
            assert found == pytest.approx(exact, abs=1e-4)
        for node in model.walk():
            if node.has_param("b"):
                node.get_param("b")[0] += 0.5


def test_spacys_encoder_follows_a_model_that_is_copied_loaded_or_rebuilt(docs):
    model, other = build(CNN, docs), build(CNN, docs)
    saved, first = model.to_bytes(), window_encoder.WindowEncoder.of(model)
    assert window_encoder.WindowEncoder.of(model) is first
    assert model.to_bytes() == saved
    copied, rebuilt = model.copy().from_bytes(other.to_bytes()), model.copy()
    window_encoder.predict(rebuilt, docs)
    old, new = (next(n for n in each.walk() if n.name == "hashembed") for each in (rebuilt, other))
    rebuilt.replace_node(old, new)
    for each in (model, copied, rebuilt, None):
        each = each or model.from_bytes(other.to_bytes())
        found, exact = window_encoder.predict(each, docs), each.predict(docs)
        assert numpy.concatenate(found) == pytest.approx(numpy.concatenate(exact), abs=1e-4)


def test_clean_values_are_those_of_clean_docs(docs):
    docs = [*docs, spacy.blank("en")("Another vocab’s 42nd …")]
    groups = [(n, words) for n, doc in enumerate(docs) for words in sentence_words(doc)]
    attrs = sorted(FORM_ATTRS)
    exact = [clean_docs(docs[n], [words])[0].to_array(attrs) for n, words in groups]
    assert clean_values(docs, groups, attrs).tolist() == numpy.concatenate(exact).tolist()


CHANGES = {
    "one value": lambda lstm: lstm.layers[1].leftward.weight_hh_l0.detach()[3, 2].add_(1),
    "data": lambda lstm: lstm.layers[0].rightward.weight_ih_l0.data.mul_(2),
    "one gate": lambda lstm: lstm.layers[0].rightward.bias_ih_l0.data.chunk(4)[1].fill_(1),
    "numpy": lambda lstm: lstm.norms[0].weight.detach().numpy().fill(3),
    "state": lambda lstm: lstm.load_state_dict({k: -v for k, v in lstm.state_dict().items()}),
    "first buffer": lambda lstm: lstm.norms[0].register_buffer("mask", torch.ones(1)),
    "layer": lambda lstm: lstm.norms.__setitem__(1, torch.nn.LayerNorm(18)),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_program_is_made_again_only_when_the_weights_change(change):
    lstm = small_lstm()
    first = compiled(lstm, compile_bilstm)
    assert compiled(lstm, compile_bilstm) is first
    CHANGES[change](lstm)
    assert compiled(lstm, compile_bilstm) not in (None, first)


def test_a_program_doesnt_keep_its_module_alive():
    with torch.inference_mode():  # whose tensors have no version
        lstm = small_lstm()
    assert compiled(lstm, compile_bilstm)
    lstm = weakref.ref(lstm)
    gc.collect()
    assert lstm() is None


def test_pytorch_keeps_other_devices_and_types_and_hooked_modules():
    hooked = small_lstm()
    hooked.norms[0].register_forward_hook(lambda *_: None)
    for lstm in (small_lstm().to("meta"), small_lstm().bfloat16(), hooked):
        assert compiled(lstm, compile_bilstm) is None


def test_the_switch(monkeypatch):
    monkeypatch.setenv(SWITCH, "0")
    assert compiled(small_lstm(), compile_bilstm) is None
    monkeypatch.setenv(SWITCH, "off")
    with pytest.raises(SdpError, match="SPACY_SDP_INT8 must be 0 or 1, not 'off'"):
        compiled(small_lstm(), compile_bilstm)


@pytest.mark.parametrize("lengths", [[], [5], [9000], [30] * 25, [1] * 5000, [3000, 1, 1, 3000]])
def test_shares_cover_the_sequences_in_order(lengths, n_threads):
    shares = threads.shares(lengths)
    assert [n for share in shares for n in share.lengths] == lengths
    assert [n for own, _ in shares for n in range(own.start, own.stop)] == [*range(sum(lengths))]
    assert all(own and sum(own[:-1]) < 5000 and len(own) <= 1000 for _, own in shares)


@pytest.mark.parametrize(
    ("size", "parts"),
    [(0, []), (5, [2, 3, 2, 1]), (numpy.int64(9), [2, 4, 2]), (count(1), [1, 2, 2, 1, 2])],
)
def test_parts_grow_within_each_of_spacys_batches(size, parts, n_threads):
    docs = [Doc(spacy.Vocab(), ["a"] * 250)] * 8
    assert [len(part.docs) for part in Parts(docs, size, SENTENCE_PARTS)] == parts


def test_a_busy_thread_gets_no_share(n_threads):
    with threads.keeping_busy(True):
        assert len(threads.shares([30] * 25)) == 2
    assert len(threads.shares([30] * 25)) == 3


def test_tasks_run_in_the_background_and_their_errors_come_in_turn(n_threads):
    results = threads.start([threading.get_ident, lambda: 1 / 0], 1000)
    assert next(results) != threading.get_ident()
    with pytest.raises(ZeroDivisionError):
        next(results)


def test_a_task_runs_in_place_when_no_thread_can_start(n_threads, monkeypatch):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert list(threads.start([threading.get_ident], 1000)) == [threading.get_ident()]


def test_programs_run_after_a_fork_and_after_the_main_thread_without_telemetry(tmp_path):
    (tmp_path / "run.py").write_text("""
import os, sys, threading, numpy, torch
def refuse_telemetry(event, details):
    if event == "import" and details[0] == "onnxruntime":
        assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
sys.addaudithook(refuse_telemetry)
from spacy_sdp.ml.encoders.bilstm import compile_bilstm, run_program
from spacy_sdp.ml.inference.groups import Words
from spacy_sdp.ml.layers.lstm import BiLSTM
print("onnxruntime" in sys.modules)
torch.get_num_threads = lambda: 2
program = compile_bilstm(BiLSTM(4, width=4, depth=1, dropout=0, residual=True))
X = Words.of(numpy.random.rand(800, 4)), [20] * 40
first = run_program(program, *X)
is_same = lambda: numpy.array_equal(first, run_program(program, *X))
if not (child := os.fork()):
    os._exit(not is_same())
print(os.environ["ORT_DISABLE_TELEMETRY"], os.waitpid(child, 0)[1])
threading.Thread(target=lambda: (threading.main_thread().join(), print(is_same()))).start()
""")
    env = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    assert run_python("run.py", cwd=tmp_path, env=env).split() == ["False", "1", "0", "True"]
