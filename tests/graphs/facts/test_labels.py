import pytest

from spacy_sdp import SdpError
from spacy_sdp.core.storage import checksum
from spacy_sdp.graphs.facts.confidence import score
from spacy_sdp.training.facts import development_text, fact_key, judged_facts, read_labels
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


def test_the_weights_still_fit_the_labels(en_dm, data_dir, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    labels = dict(list(read_labels(ROOT / "spacy_sdp/training/fact_labels.txt").items())[::4])
    judged = judged_facts(en_dm, labels, development_text(str(data_dir)))
    scores = [(score(features, minimal=False), right) for features, right in judged]
    assert sum(chance - right for chance, right in scores) == pytest.approx(
        0, abs=0.04 * len(scores)
    )
    sure = [right for chance, right in scores if chance >= 0.9]
    assert sum(sure) >= 0.9 * len(sure) > 0
