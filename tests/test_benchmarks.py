import pytest
import spacy
import torch
from thinc.api import Linear

from benchmarks import arithmetic, inputs, stages, tables
from benchmarks.comparison import compare
from benchmarks.inputs import Inputs, Text
from benchmarks.scaling import parse_chats
from benchmarks.systems import System
from benchmarks.timing import measure_parsing
from spacy_sdp import SdpError
from tests.dialogues.helpers import CHATS
from tests.helpers import ROOT

TINY = ROOT / "tests" / "data" / "tiny.conllu"


def test_the_trees_of_a_corpus_of_chats_are_counted(capsys):
    parse_chats(CHATS)
    assert capsys.readouterr().out.startswith("2 whole trees of 2 dialogues")


def test_a_comparison_prints_every_stage_and_the_limit(capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    monkeypatch.setattr(arithmetic, "_N_TRIES", 1)
    compare(TINY, only=["en_dm"], n_sentences=1, n_runs=1)
    printed = capsys.readouterr().out
    for part in ("tokenizer", "; semantic_parser", "; storing", "; reading", "`facts()`", "Limit"):
        assert part in printed


def test_bad_choices_are_explained(tmp_path):
    with pytest.raises(SdpError, match="'SuPar'.* --only takes en_dm, en_core_web_sm"):
        compare(TINY, only=["SuPar"])
    with pytest.raises(SdpError, match="It needs 526: 500 for the first pass"):
        inputs.sentences(TINY, 500, tmp_path / "sentences.conllu")


def test_no_input_is_parsed_twice():
    batches = []
    measure_parsing(batches.append, ["a", "b", "c"], ["d", "e"])
    assert batches == [["a"], ["d", "e"], ["b"], ["c"]]


def test_each_stage_gets_its_own_time(monkeypatch):
    nlp, clock, found = spacy.blank("en"), [0], {}
    monkeypatch.setattr(stages, "perf_counter", lambda: sum(clock))
    tokenize, splitter = nlp.tokenizer, nlp.add_pipe("senter", "some_parser")
    nlp.tokenizer = lambda text: clock.append(1) or tokenize(text)
    splitter.predict = lambda docs: clock.append(10)
    splitter.set_annotations = lambda docs, starts: clock.append(100)
    with stages.watch(nlp, found):
        for _ in nlp.pipe(["a", "b", "c"], batch_size=2):
            clock.append(1000)  # the reader's
    assert found == {"tokenizer": 3, "some_parser": 20, "storing": 200}
    assert nlp.pipe_names == ["some_parser"]


@torch.no_grad()
def test_multiply_adds_follow_from_the_sizes():
    words, heads = torch.ones(2, 5, 3), torch.ones(1, 2, 5, 4)
    lstm, thincs = torch.nn.LSTM(3, 7), Linear(4, 3).initialize()
    assert arithmetic.count(lambda: lstm(words)) == 10 * 4 * 7 * (3 + 7)
    assert arithmetic.count(lambda: thincs.predict(words[0].numpy())) == 5 * 3 * 4
    attend = torch.nn.functional.scaled_dot_product_attention
    assert arithmetic.count(lambda: attend(heads, heads, heads)) == 2 * (2 * 5 * 5 * 4)


def test_ratios_are_of_medians_on_the_same_inputs():
    def result(kind, name, *seconds):
        runs = [{"seconds": each, "latency": 1} for each in seconds]
        return tables.Result(System(kind, name), Inputs([Text("", 1000)], []), runs)

    own = result("a", "en_dm", 1, 2, 9)
    table = tables.ratios([own, result("a", "SuPar", 60), result("b", "en_core_web_sm", 5)])
    assert table.splitlines()[2:] == ["| `en_dm` | SuPar | 30.00 | 1.00 |"]
    limits = tables.limits([own], {"en_dm": 2e6}, {"float32": 4e9})
    assert limits.endswith("| 2.00 million | 2,000.0 | 500.0 µs | 4.0 |")
