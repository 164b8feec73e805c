from pathlib import Path

import numpy
import pytest
import spacy
from spacy.language import Language

from spacy_sdp.core import SdpError
from spacy_sdp.graphs import formats
from spacy_sdp.jobs import shards, store, workers
from spacy_sdp.jobs.documents import Document
from spacy_sdp.jobs.running import Job, read_docs
from tests.helpers import run

pytestmark = pytest.mark.usefixtures("texts")


@pytest.mark.parametrize("name", ["out.conllu", "sub/../out.conllu", "link.conllu"])
def test_a_second_run_on_one_output_is_refused(tiny, name):
    Path("sub").mkdir()
    Path("link.conllu").symlink_to("out.conllu")
    with store.claim("out.conllu") as folder:
        (folder / "shard").touch()
        for _ in range(2):  # a refusal leaves the lock in place
            result = run("parse", tiny, "in.txt", "-o", name)
            assert result.exit_code == 1 and f"another run is writing {name}" in result.stderr
        assert (folder / "shard").exists() and not Path("out.conllu").exists()
        assert run("parse", tiny, "in.txt", "-o", "other.conllu").exit_code == 0
    assert run("parse", tiny, "in.txt", "-o", name).exit_code == 0
    assert not list(Path().glob(".*"))


def test_a_run_that_fails_with_no_shard_leaves_no_folder():
    with pytest.raises(SdpError), store.claim("out.conllu"):
        raise SdpError("too soon")
    assert not list(Path().glob(".*"))


DAMAGE = {
    "middle": lambda data: data[: len(data) // 2] + b"XXXX" + data[len(data) // 2 + 4 :],
    "start": lambda data: b"XXXX" + data[4:],
    "cut": lambda data: data[:-20],
    "empty": lambda data: b"",
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_damaged_shard_is_parsed_again(tiny, texts, kind, monkeypatch):
    command = "parse", tiny, "in.txt", "--shard-size", 1, "-o", "out.conllu"
    with monkeypatch.context() as patch:
        patch.setattr(Job, "clear", lambda job: None)
        run(*command)
    Path("out.conllu").unlink()
    shard = min(Path(".out.conllu.shards").iterdir())
    shard.write_bytes(DAMAGE[kind](shard.read_bytes()))
    with pytest.raises(SdpError, match=f"{shard.name} is damaged"):
        store.read(shard)
    parsed = []
    monkeypatch.setattr(
        workers, "parse_shard", lambda *shard: parsed.append(1) or shards.parse_shard(*shard)
    )
    result = run(*command)
    assert (result.exit_code, len(parsed)) == (0, 1) and shard.name in result.stderr
    assert [sentence.text for sentence in formats.read("out.conllu")] == texts


@Language.component("leaves_states")
def leave_states(doc):
    doc.tensor = numpy.random.default_rng(0).random((len(doc), 768), dtype="float32")
    doc.user_data["._.", "trf_data", None, None] = doc.tensor
    doc.user_data["mine"] = 1
    return doc


def test_a_shard_holds_no_transformer_states(texts):
    nlp = spacy.blank("en")
    nlp.add_pipe("leaves_states")
    shard = shards.parse_shard(nlp, [Document("here", text) for text in texts])
    assert len(shard.docs) < 1000
    assert [doc.user_data for doc in read_docs([shard], nlp)] == [{"mine": 1}] * len(texts)
