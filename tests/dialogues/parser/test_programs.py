import numpy
import pytest
import torch
from spacy.pipeline import SentenceRecognizer

from spacy_sdp import load, make_dialogue
from spacy_sdp.dialogues import doc_to_dialogue
from spacy_sdp.dialogues.parser import component, scores
from spacy_sdp.dialogues.parser.batch import Batch
from spacy_sdp.dialogues.parser.context import ContextLSTM
from spacy_sdp.dialogues.segmenter.network import BoundaryScorer, compile_scorer
from spacy_sdp.ml.inference import threads
from spacy_sdp.ml.inference.groups import Words
from spacy_sdp.ml.layers import batching

TURNS = [
    ("ann", "hi"),
    ("bob", "Hello. If it doesn't boot, try the old kernel, because that one works."),
    ("ann", "hi"),
    ("cy", "ann: which disk did you install it on?"),
    ("ann", "the second one, I think"),
]


@pytest.fixture(scope="module")
def nlp():
    return load("en_dialogue")


def test_the_programs_score_as_the_network_does(nlp):
    parser = nlp.get_pipe("dialogue_parser")
    batch = Batch.of([make_dialogue(nlp, TURNS * 2)], 250)
    signals = torch.rand(len(batch.tokens), len(parser.cfg["discourse_labels"]))
    signals[2:] = signals[0]  # so some equal turns have equal signals, and some don't
    signals[-3:] = 0
    with torch.no_grad():
        fast = scores.start_scoring(parser.model, batch, signals).finish()
        plain = scores._run_network(parser.model, batch, signals)
        rows = numpy.arange(len(signals))
        assert fast.labels(rows[::-1], rows) == pytest.approx(
            plain.labels(rows[::-1], rows), abs=1e-3
        )
        likeliest = numpy.concatenate(
            [t.rows.start + a[1:].argmax(0) for t, a in zip(batch.turns, fast.arcs, strict=True)]
        )
        assert fast.labels(likeliest, rows) == pytest.approx(
            plain.labels(likeliest, rows), abs=1e-3
        )
    assert torch.equal(fast.words, plain.words)
    for own, expected in zip(fast.arcs, plain.arcs, strict=True):
        assert numpy.exp(own) == pytest.approx(numpy.exp(expected), abs=1e-4)
    later = numpy.delete(rows, [turn.rows.start for turn in batch.turns])
    assert fast.start_odds[later] == pytest.approx(plain.start_odds[later], abs=1e-3)


def test_the_segmenters_program_scores_as_its_network_does():
    torch.manual_seed(0)
    scorer, words = BoundaryScorer(16, width=16, dropout=0.2).eval(), torch.randn(9, 16)
    (logits,) = compile_scorer(scorer)(Words.of(words.numpy()), [4, 1, 4])
    assert logits == pytest.approx(scorer(words, [4, 1, 4]).detach().numpy(), abs=1e-4)


def test_the_context_predicts_as_it_trains():
    context, turns = ContextLSTM(16, dropout=0.2).eval(), torch.randn(9, 16)
    expected = context(turns, [4, 1, 4])
    assert expected.requires_grad
    with torch.no_grad():
        assert torch.allclose(context(turns, [4, 1, 4]), expected, atol=1e-4)


def test_the_splitter_predicts_as_spacys_does(nlp):
    senter, docs = nlp.get_pipe("senter"), [make_dialogue(nlp, TURNS), nlp.make_doc("")]
    expected = SentenceRecognizer.predict(senter, docs)
    assert [each.tolist() for each in senter.predict(docs)] == [each.tolist() for each in expected]


def test_the_parser_gets_docs_before_their_batch_has_been_read(nlp, monkeypatch):
    monkeypatch.setattr(threads, "n_threads", lambda: 2)
    texts = iter(["\n".join(text for _, text in TURNS * 5)] * 60)
    assert next(nlp.pipe(texts, batch_size=60, disable=["dialogue_parser"]))._.edus
    assert len(list(texts)) > 20


def test_chunks_and_threads_change_no_parse(nlp, monkeypatch):
    def summary(doc):
        dialogue = doc_to_dialogue(doc)
        return dialogue.turns, [arc[:3] for arc in dialogue.arcs]

    texts = ["\n".join(text for _, text in (TURNS * 3)[start:]) for start in range(16)]
    alone = [summary(nlp(text)) for text in texts]
    monkeypatch.setattr(component, "_CHUNK_WORDS", 150)
    monkeypatch.setattr(threads, "_MIN_WORDS", 10)
    monkeypatch.setattr(threads, "n_threads", lambda: 2)
    counts = [2]
    monkeypatch.setattr(torch, "set_num_threads", counts.append)
    monkeypatch.setattr(torch, "get_num_threads", lambda: counts[-1])
    assert list(map(summary, nlp.pipe(texts, batch_size=8))) == alone
    assert 1 in counts and counts[-1] == 2  # PyTorch spares the cores, and gets them back


def test_replies_scored_in_blocks_are_those_scored_at_once(nlp, monkeypatch):
    def edges():
        tree = nlp(make_dialogue(nlp, TURNS * 3))._.dialogue_tree
        return {(e.head.i, e.dependent.i, e.label): e.score for e in tree.edges}

    whole = edges()
    monkeypatch.setattr(batching, "_CACHE_ROWS", 7)
    assert edges() == pytest.approx(whole, abs=2e-4)
