import json
import os
import shutil
import subprocess
import sys
import time
import weakref
from pathlib import Path

import pytest
import spacy
from spacy.language import Language

from spacy_sdp import make_dialogue, pipelines
from spacy_sdp.dialogues import formats as dialogue_formats
from spacy_sdp.graphs import formats as graph_formats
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
    assert [sentence.text for sentence in graph_formats.read(folder / "out.conllu")] == LINES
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
    texts = [sentence.text for sentence in graph_formats.read("out.conllu")]
    assert texts == ["Hi", *LINES[:7], LINES[8], "Bye."]


@pytest.mark.parametrize(
    ("line", "cause"), [(b"Caf\xe9", "byte 0xE9 is not valid UTF-8"), (b"A\0B", "this is binary")]
)
def test_a_bad_line_is_skipped_unless_it_comes_early(line, cause):
    def parse_with_line_at(number):
        lines = [each.encode() for each in LINES[:210]]
        Path("in.txt").write_bytes(b"\n".join([*lines[: number - 1], line, *lines[number - 1 :]]))
        result = run("parse", "en_dm", "in.txt", "-o", "out.conllu")
        assert result.exit_code == 1 and f"in.txt, line {number}: {cause}" in result.stderr

    parse_with_line_at(200)
    assert not Path("out.conllu").exists()
    parse_with_line_at(201)
    assert [sentence.text for sentence in graph_formats.read("out.conllu")] == LINES[:210]


def test_bad_json_chats_are_skipped():
    def chat(content):
        return json.dumps({"messages": [{"role": "user", "content": content}]})

    lines = [chat("好的"), chat("\ud83d"), chat({"a": 5}), chat("再见")[:-3], chat("谢谢")]
    Path("in.jsonl").write_text("\n".join(lines))
    result = run("parse", "zh_dialogue", "in.jsonl", "-o", "out.conllu")
    assert result.exit_code == 1
    assert all(f"Failed: in.jsonl, line {number}:" in result.stderr for number in (2, 3, 4))
    assert [each.turns[0].text for each in dialogue_formats.read("out.conllu")] == ["好的", "谢谢"]


@pytest.mark.parametrize("run_of", ["(", "😀", "'s", "x"])
def test_the_tokenizer_gets_no_long_run(run_of, monkeypatch):
    nlp, seen = spacy.blank("en"), []
    make_doc = nlp.make_doc
    monkeypatch.setattr(nlp, "make_doc", lambda text: seen.extend(text.split()) or make_doc(text))
    text = f"He can't {run_of * 1500}  run.\n{'y' * 1000}"
    doc = documents.make_doc(nlp, text)
    assert doc.text == make_dialogue(nlp, [("A", text)]).text == text
    assert {word for word in seen if len(word) > 100} == {"y" * 1000}
    assert doc[2].norm_ == "not" and not doc.has_annotation("SENT_START")


def test_new_weights_give_a_bundled_pipeline_a_new_version(tmp_path, monkeypatch):
    folder = shutil.copytree(pipelines._FOLDER / "en_dm", tmp_path / "bundled" / "en_dm")
    before = pipelines.version("en_dm")
    monkeypatch.setattr(pipelines, "_FOLDER", folder.parent)
    assert pipelines.version("en_dm") == before
    (folder / "semantic_parser" / "model").write_bytes(b"other weights")
    assert pipelines.version("en_dm") != before


def test_a_worker_loads_the_pipeline_once(en_dm, monkeypatch):
    loaded = []
    monkeypatch.setattr(shards, "load", lambda name: loaded.append(name) or en_dm)
    monkeypatch.setattr(shards, "version", lambda name: "1")
    for text in LINES[:3]:
        shards.parse_on_worker(shards.Pipeline("once", "1"), [documents.Document("here", text)])
    assert loaded == ["once"]


def test_a_dialogue_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(documents, "MAX_TURNS", 2)
    result = run("parse", "zh_dialogue", "--text", "Q: 好\nA: 好\nQ: 好")
    assert "has 3 turns, and the limit is 2" in result.stderr


def test_a_shard_holds_few_docs_at_once_and_counts_all_but_its_failures():
    nlp, alive, sizes = spacy.blank("en"), weakref.WeakSet(), []
    nlp.max_length, make_doc = 20, nlp.make_doc

    def watch(text):
        alive.add(doc := make_doc(text))
        sizes.append(len(alive))
        return doc

    nlp.make_doc = watch
    texts = ["Café au lait."] * 20 + ["Too long. " * 3] + ["Tea."] * 20
    found = shards.parse_shard(nlp, [documents.Document("here", text) for text in texts])
    assert (found.n_docs, found.n_words, found.n_bytes, len(found.failures)) == (40, 120, 400, 1)
    assert max(sizes) < 5


def test_a_shard_leaves_no_words_in_a_full_vocab(en_dm, monkeypatch):
    monkeypatch.setattr(shards, "_KEPT_WORDS", 0)
    shards.parse_shard(en_dm, [documents.Document("here", "The zyxwvut barked.")])
    assert "zyxwvut" not in en_dm.vocab.strings


@pytest.mark.parametrize(
    ("batch_size", "chosen", "capacity"), [(None, None, "1"), (8, None, None), (None, "99", "99")]
)
def test_large_batches_keep_one_kernel_by_default(batch_size, chosen, capacity, monkeypatch):
    name = "ONEDNN_PRIMITIVE_CACHE_CAPACITY"
    monkeypatch.setattr(os, "environ", {name: chosen} if chosen else {})
    shards.Pipeline("en_dm", "1", batch_size=batch_size).load()
    assert os.environ.get(name) == capacity


def test_jobs_and_a_scheduler_exclude_each_other():
    result = run(*PARSE, "--jobs", 2, "--scheduler", "tcp://127.0.0.1:1")
    assert "--jobs or --scheduler" in result.stderr
