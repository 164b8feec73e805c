"""The GPU is a mock."""

from contextvars import Context, ContextVar
from pathlib import Path

import pytest
import spacy
import torch

from spacy_sdp.graphs import formats
from spacy_sdp.graphs.parser.component import SemanticParser
from spacy_sdp.jobs import shards
from spacy_sdp.jobs.documents import Document
from spacy_sdp.pipelines import version
from tests.helpers import run

pytestmark = pytest.mark.usefixtures("texts")

CupyError = type("OutOfMemoryError", (MemoryError,), {"__module__": "cupy.cuda.memory"})
FULL = torch.cuda.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB.\nSee the docs")
ERRORS = [
    (FULL, "out of memory"),
    (CupyError("Out of memory allocating 512 bytes"), "out of memory"),
    (RuntimeError("CUDA error: device-side assert triggered\nFor debugging…"), "device-side"),
    (RuntimeError("cuDNN error: CUDNN_STATUS_EXECUTION_FAILED"), "EXECUTION_FAILED"),
]


def fail(monkeypatch, error, when):
    predict = SemanticParser.predict

    def predict_or_fail(parser, docs):
        if when(docs):
            raise error
        return predict(parser, docs)

    monkeypatch.setattr(SemanticParser, "predict", predict_or_fail)


@pytest.mark.parametrize(("error", "cause"), ERRORS)
def test_a_gpu_error_is_one_line_and_loses_no_document(tiny, texts, error, cause, monkeypatch):
    command = "parse", tiny, "in.txt", "--shard-size", 2, "-o", "out.conllu"
    with monkeypatch.context() as patch:
        fail(patch, error, lambda docs: docs[-1].text == texts[-1])
        result = run(*command)
    [line] = result.stderr.splitlines()
    assert result.exit_code == 1 and "GPU" in line and cause in line
    assert len(list(Path(".out.conllu.shards").iterdir())) == 1
    assert run(*command).exit_code == 0
    assert [sentence.text for sentence in formats.read("out.conllu")] == texts


@pytest.mark.parametrize(("error", "cause"), ERRORS)
def test_a_gpu_error_before_parsing_is_one_line(tiny, error, cause, monkeypatch):
    def require_gpu(gpu_id):
        raise error

    monkeypatch.setattr(spacy, "require_gpu", require_gpu)
    result = run("parse", tiny, "in.txt", "--gpu-id", 0)
    [line] = result.stderr.splitlines()
    assert result.exit_code == 1 and cause in line


def test_a_batch_that_does_not_fit_is_halved(tiny, texts, monkeypatch):
    fail(monkeypatch, FULL, lambda docs: len(docs) > 1)
    assert run("parse", tiny, "in.txt", "-o", "out.conllu").exit_code == 0
    assert [sentence.text for sentence in formats.read("out.conllu")] == texts


def test_the_gpu_is_chosen_for_every_shard(tiny, texts, monkeypatch):
    device = ContextVar("device", default=-1)  # as Thinc keeps its backend
    monkeypatch.setattr(spacy, "require_gpu", device.set)
    monkeypatch.setattr(shards, "parse_shard", lambda nlp, documents: device.get())
    pipeline = shards.Pipeline(tiny, version(tiny), gpu_id=1)
    for text in texts:
        assert Context().run(shards.parse_on_worker, pipeline, [Document("here", text)]) == 1
