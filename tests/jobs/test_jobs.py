import subprocess
import sys
import time
from pathlib import Path

import pytest
import spacy
from spacy.language import Language

from spacy_sdp import formats
from spacy_sdp.jobs import documents, shards, workers
from tests.helpers import run

LINES = [f"The dog{'s' * (n % 2)} chased {n} cats." for n in range(400)]
COMMAND = [sys.executable, "-c", "from spacy_sdp.cli import main; main()"]
PARSE = ["parse", "en_dm", "in.txt", "--shard-size", "4", "-o", "out.conllu"]
SHARDS = Path(".out.conllu.shards")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.txt").write_text("\n".join(LINES))


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    (folder / "in.txt").write_text("\n".join(LINES))
    run("parse", "en_dm", folder / "in.txt", "--shard-size", 4, "-o", folder / "out.conllu")
    assert [sentence.text for sentence in formats.read(folder / "out.conllu")] == LINES
    return (folder / "out.conllu").read_text()


def wait_for_shards(process, count):
    while len(list(SHARDS.glob("[!.]*"))) < count:
        assert process.poll() is None, "the command ended too soon"
        time.sleep(0.01)


def test_a_killed_parallel_job_resumes(undisturbed, monkeypatch):
    with subprocess.Popen([*COMMAND, *PARSE, "--jobs", "2"], stdout=subprocess.PIPE) as process:
        wait_for_shards(process, 3)
        process.kill()
        process.stdout.read()  # ends only when the workers have gone too
    assert not Path("out.conllu").exists()
    n_done, parsed = len(list(SHARDS.glob("[!.]*"))), []
    monkeypatch.setattr(
        workers, "parse_shard", lambda *shard: parsed.append(1) or shards.parse_shard(*shard)
    )
    assert run(*PARSE).exit_code == 0
    assert (Path("out.conllu").read_text(), len(parsed)) == (undisturbed, 100 - n_done)
    assert sorted(path.name for path in Path().iterdir()) == ["in.txt", "out.conllu"]


def test_a_cluster_survives_the_death_of_a_worker(undisturbed):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
        subprocess.Popen([*COMMAND, *PARSE, "--scheduler", cluster.scheduler_address]) as process,
    ):
        wait_for_shards(process, 3)
        cluster.workers[0].process.process._process.kill()
        assert process.wait(timeout=300) == 0
    assert Path("out.conllu").read_text() == undisturbed


@Language.component("fails_on_seven")
def fail_on_seven(doc):
    if " 7 " in doc.text:
        raise KeyError("unlucky")
    return doc


def test_documents_and_files_that_fail_are_listed_and_the_rest_is_written(en_dm):
    nlp = spacy.blank("en")
    nlp.add_pipe("fails_on_seven")
    nlp.add_pipe("semantic_parser", source=en_dm)
    nlp.to_disk("fragile")
    Path("texts").mkdir()
    Path("texts/a.conllu").write_text("1\tHi" + "\t_" * 8 + "\n\n1\tHo\n")
    Path("texts/b.txt").write_text("\n".join([*LINES[:9], "x" * 1_000_001, "Bye."]))
    result = run("parse", "fragile", "texts", "--from", "lines", "-o", "out.conllu")
    assert result.exit_code == 1
    first, second, total = result.stderr.splitlines()[-3:]
    assert first.endswith("b.txt, document 8: KeyError: 'unlucky'")
    assert "b.txt, document 10: the text that starts" in second and "2 failed" in total
    result = run("parse", "fragile", "texts", "-o", "out.conllu")
    assert "a.conllu, line 3" in result.stderr and "3 failed" in result.stderr
    texts = [sentence.text for sentence in formats.read("out.conllu")]
    assert texts == ["Hi", *LINES[:7], LINES[8], "Bye."]


def test_a_dialogue_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(documents, "MAX_TURNS", 2)
    result = run("parse", "zh_dialogue", "--text", "Q: 好\nA: 好\nQ: 好")
    assert "has 3 turns, and the limit is 2" in result.stderr


def test_a_shard_leaves_no_words_in_the_vocab(en_dm):
    shards.parse_shard(en_dm, [documents.Document("here", "The zyxwvut barked.")])
    assert "zyxwvut" not in en_dm.vocab.strings


def test_jobs_and_a_scheduler_exclude_each_other():
    result = run(*PARSE, "--jobs", 2, "--scheduler", "tcp://127.0.0.1:1")
    assert "--jobs or --scheduler" in result.stderr
