import shutil
from types import SimpleNamespace

import pytest
import spacy

from spacy_sdp.cli.workflows import few_shot as commands
from spacy_sdp.graphs import formats
from spacy_sdp.graphs.parser.pretrained import find_pretrained
from spacy_sdp.training.few_shot import recipe, report
from tests.helpers import ROOT, STEPS, TINY, named, run, run_project

SHORT = f"{STEPS}=40 training.eval_frequency=40 self_training.steps=40 self_training.threshold=0"


@pytest.fixture
def project(tmp_path):
    shutil.copytree(ROOT / "configs", tmp_path / "configs")
    shutil.copy(ROOT / "project.yml", tmp_path)
    formats.write(list(formats.read(TINY)) * 3, tmp_path / "gold.conllu")
    (tmp_path / "raw.txt").write_text("The dog chased a cat.\nThe cat fell.\nHe sang loudly.\n")
    return tmp_path


def test_own_gold_and_raw_text_give_a_complete_pipeline(project, syntax):
    variables = {"gold": "gold.conllu", "raw": "raw.txt", "syntax": syntax, "vectors": ""}
    variables["overrides"] = f"{SHORT} self_training.gold_sentences=15"
    run_project("few-shot", project, **variables)
    doc = spacy.load(project / "training/few-shot/model-best")("The dog chased a cat.")
    assert {"chased ARG1 dog", "chased ARG2 cat"} <= named(doc._.semantic_graph)


def test_own_gold_alone_fetches_nothing(project, monkeypatch):
    monkeypatch.chdir(project)
    arguments = ["redwoods", "--gold", "gold.conllu", "--source", "absent"]
    assert run("workflow", "few-shot", "corpus", *arguments).exit_code == 0
    assert not (project / "assets").exists()


def test_the_grid_skips_finished_runs(project, syntax, monkeypatch, capsys):
    monkeypatch.chdir(project)
    for split in ("train", "dev", "test"):
        formats.write(formats.read("gold.conllu"), f"corpus/trial-pas/{split}.spacy")
    options = {
        "raw": "raw.txt",
        "syntax": str(syntax),
        "sizes": "50%",
        "features": "tag",
        "vectors": "",
    }
    options["overrides"] = f"{STEPS}=2 training.eval_frequency=1 contrastive.synonyms=false"
    commands.run_grid("trial-pas", "biaffine,pretrained", "gcn", seeds=1, **options)
    assert capsys.readouterr().out.count("Training pipeline") == 2
    commands.run_grid("trial-pas", "biaffine", "gcn,gat", seeds=2, **options)
    assert capsys.readouterr().out.count("Training pipeline") == 1
    rows = (project / "metrics/few-shot/trial-pas.md").read_text(encoding="utf-8").splitlines()
    assert [row.split(" | ")[1].split("-tag-")[0] for row in rows[2:]] == [
        "biaffine",
        "pretrained-gcn",
    ]
    assert ["±" in row for row in rows[2:]] == [True, False]
    assert (project / "metrics/few-shot/trial-pas.png").read_bytes().startswith(b"\x89PNG")


def test_means_and_spreads():
    assert report.mean_and_spread([80, 82, 84]) == "82.0 ± 2.0"


def test_pseudo_labels_for_text_keep_only_sure_sentences(tmp_path):
    (text := tmp_path / "text.txt").write_text("Dogs bark. Of the of by cat the and run blue of.")
    result = run("pseudo-label", "en_dm", text, tmp_path / "sure.conllu", "--view", "en_dm")
    assert "1 of 2 sentences" in result.stderr
    assert [sentence.text for sentence in formats.read(tmp_path / "sure.conllu")] == ["Dogs bark."]


TRANSFER = "initialize.components.semantic_parser.transfer"


@pytest.mark.parametrize("weights", [recipe.EN_GNN, str(find_pretrained(recipe.EN_GNN))])
@pytest.mark.parametrize(
    ("source", "config", "overrides", "repairs"),
    [
        ("en_core_web_md", recipe.BEST, {}, True),
        ("en_core_web_md", recipe.BEST, {f"{recipe.MODEL}.repair_trees": False}, False),
        ("en_core_web_md", recipe.BEST, {f"{recipe.MODEL}.distances": False}, False),
        ("en_core_web_md", recipe.BEST, {TRANSFER: "gnn"}, False),
        ("en_core_web_md", recipe.PAPER, {}, False),
        ("en_core_web_trf", recipe.BEST, {}, False),
    ],
)
def test_en_gnn_repairs_only_the_trees_of_weaker_parsers(
    source, config, overrides, repairs, weights, monkeypatch
):
    monkeypatch.setattr(recipe.Run, "_fit", lambda run, config: {})
    monkeypatch.setattr(recipe.Run, "_train", lambda run, overrides: overrides)
    data = SimpleNamespace(syntax=source)
    run = recipe.Run("run", data, 339, 0, config, overrides, pretrained=weights)
    assert run.parser.get(f"{recipe.MODEL}.repair_trees", False) is repairs
