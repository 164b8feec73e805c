import pytest

from spacy_sdp import SdpError
from spacy_sdp.core.storage import checksum
from spacy_sdp.graphs.facts.confidence import chance, read_weights
from spacy_sdp.training.facts import (
    calibrate,
    cross_validate,
    development_text,
    fact_key,
    judged_facts,
    read_labels,
)
from tests.helpers import ROOT

TEXT = "Ann sold the farm, and Bo bought a boat."


def test_a_label_finds_its_fact_by_checksums(en_dm, tmp_path):
    sold, bought = map(fact_key, en_dm(TEXT)._.semantic_graph.facts())
    (path := tmp_path / "labels.txt").write_text(f"# note\n{checksum(TEXT)} -{bought} +{sold} +0\n")
    labels = read_labels(path)
    assert [right for _, right in judged_facts(en_dm, labels, ["Dogs bark.", TEXT])] == [
        True,
        False,
    ]
    with pytest.raises(SdpError, match="Only 0 of the 3 labelled facts"):
        judged_facts(en_dm, labels, ["Dogs bark."])


def test_calibration_lowers_a_score_that_is_too_sure():
    rows = [({"bias": 1.0, "doubt": i % 2}, i % 10 in (0, 1, 2, 3, 4, 6)) for i in range(500)]
    sure = {"bias": 5.0, "doubt": -3.0}
    weights = calibrate(sure, rows)
    assert chance(rows[0][0], weights) == pytest.approx(0.8, abs=0.02)
    assert chance(rows[1][0], weights) == pytest.approx(0.4, abs=0.02)
    assert [right for _, right in cross_validate(sure, rows)] == [right for _, right in rows]


def test_the_weights_still_fit_the_blind_labels(en_dm, data_dir, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    labels = read_labels(ROOT / "spacy_sdp/training/fact_labels_blind.txt")
    judged = judged_facts(en_dm, labels, development_text(str(data_dir)))
    scores = [(chance(features, read_weights()["full"]), right) for features, right in judged]
    for low, high in (0, 0.7), (0.7, 0.85), (0.85, 1):
        errors = [own - right for own, right in scores if low < own <= high]
        assert sum(errors) / len(errors) == pytest.approx(0, abs=0.08)  # 2.5 standard errors
