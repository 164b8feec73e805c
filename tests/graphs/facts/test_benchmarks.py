import json

import pytest

from spacy_sdp.graphs.facts import benchmark_files as files
from spacy_sdp.graphs.facts.benchmarks import Extraction, overlap, score_benchie, score_carb
from spacy_sdp.training.facts import Benchmarks
from tests.helpers import run

TEXT = "Ann sold the old farm in May ."
BENCHIE = f"""sent_id:1\t{TEXT}
1--> Cluster 1:
Ann --> sold --> [the] [old] farm
1--> Cluster 2:
Ann --> sold [the old] farm in --> May
Ann --> sold --> [the old] farm in May
"""


@pytest.mark.parametrize(
    ("gold", "found", "expected"),
    [
        ("Ann|sold|the farm", "Ann|sold|farm in May", (3 / 5, 3 / 4)),
        ("Ann|sold|the farm", "Ann|bought|the farm", (0, 0)),
        ("Ann|sold|the farm", "Ann|sold|", (0, 0)),
        ("Ann|slept|", "Ann|slept|", (1, 1)),
        ("Ann|was|mayor", "Ann|be|mayor", (1, 1)),
        ("Ann|said|it rained", "it rained|said|Ann", (1, 1)),
        ("Ann|sold|it", "it|sold|Ann", (1 / 3, 1 / 3)),
    ],
)
def test_overlap_by_eye(gold, found, expected):
    assert overlap(*(Extraction(*each.split("|")) for each in (gold, found))) == expected


def test_carb_pairs_one_to_one_for_precision_and_takes_the_best_cut_off():
    gold = {"s": [Extraction("Ann", "sold", "figs"), Extraction("Ann", "sold", "jam")]}
    both, junk = Extraction("Ann", "sold", "figs jam", 0.9), Extraction("Bo", "ran", "", 0.2)
    assert score_carb(gold, {"s": [both, junk]}) == (3 / 4, 1, 1, 0.9)
    assert score_carb(gold, {"s": [both] * 3}).precision == 1 / 2
    assert score_carb(gold, {}).f == 0


def test_benchie_needs_an_exact_wording_and_counts_a_fact_once(tmp_path):
    (path := tmp_path / "gold.txt").write_text(BENCHIE)
    objects = ["old farm", "the farm", "old farm in May", "the old farm in May"]
    found = {TEXT: [Extraction("Ann", "sold", each) for each in objects]}
    assert score_benchie(files.read_benchie(path), found)[:2] == (2 / 3, 1)


@pytest.mark.parametrize(
    ("gold", "f"), [(BENCHIE, 2 / 3), (f"{TEXT}\tsold\tAnn\tthe old farm\tin May\tC: so\n", 1)]
)
def test_the_command_scores_what_parse_writes(gold, f, tmp_path):
    (path := tmp_path / "gold.txt").write_text(gold)
    run("parse", "en_dm", "--text", TEXT, "--extract", "facts", "-o", tmp_path / "facts.jsonl")
    result = run("evaluate", path, tmp_path / "facts.jsonl", "--json")
    assert json.loads(result.stdout)["f"] == pytest.approx(f)
    (tmp_path / "facts.jsonl").write_text('{"subject": "Ann"}\n')
    assert "facts.jsonl" in run("evaluate", path, tmp_path / "facts.jsonl").stderr


def test_en_dm_on_the_development_sets(en_dm, data_dir, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    benchmarks = Benchmarks(en_dm, str(data_dir))
    assert sum(map(len, benchmarks.carb.values())) == 2548
    assert sum(map(len, benchmarks.benchie.values())) == 739
    scores = benchmarks.scores()
    assert scores["carb, all"]["f"] >= 0.5 and scores["benchie, all"]["f"] >= 0.36
