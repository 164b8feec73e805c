"""The en-dialogue and edus workflows."""

import json
import os
import shutil

import pytest
import spacy
import srsly

from tests.dialogues.helpers import TALK, talk
from tests.helpers import ROOT, STEPS, run, run_project, run_python, save_bert


@pytest.fixture
def project(tmp_path):
    """A project whose `source` has GUM's layout, and a tiny encoder."""
    shutil.copytree(ROOT / "configs", tmp_path / "configs")
    shutil.copy(ROOT / "project.yml", tmp_path)
    gum, splits = tmp_path / "source" / "gum", ""
    for split in ("dev", "test", "test2", "train"):
        for folder, suffix in {"dep": ".conllu", "rst/dependencies": ".rsd"}.items():
            (gum / folder).mkdir(parents=True, exist_ok=True)
            shutil.copy(TALK.with_suffix(suffix), gum / folder / f"GUM_court_{split}{suffix}")
        splits += f"## {split}\n\n  * GUM_court_{split}\n  * GUM_reddit_{split}\n"
    (gum / "splits.md").write_text(splits)
    (tmp_path / "bert").mkdir()
    save_bert(tmp_path / "bert", {word.lower() for word in talk().words} | {"s", "'"})
    return tmp_path


def test_the_workflow_leaves_a_pipeline_for_raw_transcripts(project):
    overrides = f"paths.transformer=bert {STEPS}=120 training.eval_frequency=120"
    run_project("en-dialogue", project, source="source", overrides=overrides)
    scores = srsly.read_json(project / "metrics/en-dialogue.json")
    assert min(scores["edu_f"], scores["inner_las"], scores["inter_las"]) > 0.8
    assert (scores["chain_inter_uas"], scores["rule_edu_f"]) == pytest.approx((2 / 6, 2 / 3))
    chat = "\n".join(f"{turn.speaker}: {turn.text}" for turn in talk().turns)
    pipeline = project / "training/en-dialogue/model-best"
    result = run("parse", pipeline, "--text", chat, "--extract", "pairs", "--to", "jsonl")
    assert json.loads(result.stdout)["question"] == "Where is the key?"


def test_the_segmenter_trains_alone(project):
    overrides = f"paths.transformer=bert {STEPS}=100 training.eval_frequency=100"
    overrides += " components.edu_segmenter.model.mixed_precision=true"
    run_project("edus", project, source="source", overrides=overrides)
    saved = spacy.load(project / "training/edus-gum/model-best").config["components"]
    assert not saved["edu_segmenter"]["model"]["mixed_precision"]
    assert srsly.read_json(project / "metrics/edus-gum.json")["edu_f"] == 1


def test_the_released_command_still_converts_gum(project):
    arguments = ["-m", "scripts", "rst", "corpus", "gum", "--source", "source"]
    output = run_python(*arguments, cwd=project, env=os.environ | {"PYTHONPATH": str(ROOT)})
    assert "Wrote 1 documents to corpus" in output
