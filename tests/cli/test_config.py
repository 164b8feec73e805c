import pytest
from spacy.util import load_config_from_str

from tests.helpers import ROOT, STEPS, run


def test_a_config_is_printed_with_its_comments_from_any_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shipped = (ROOT / "configs" / "dialogue" / "small.cfg").read_text(encoding="utf-8")
    assert run("config", "dialogue/small").stdout == shipped


def test_changes_win_over_the_corpus():
    changes = ["components.semantic_parser.graph_key=mine", "system.seed=3"]
    config = load_config_from_str(run("config", "cnn", "--corpus", "semeval16", *changes).stdout)
    assert config["components"]["semantic_parser"]["graph_key"] == "mine"
    assert (config["nlp"]["lang"], config.interpolate()["training"]["seed"]) == ("zh", 3)


def test_the_corpus_chooses_a_config_and_a_preset_changes_one():
    chinese = load_config_from_str(run("config", "rst/edus-{lang}", "--corpus", "gcdt").stdout)
    assert "chinese" in chinese["paths"]["transformer"]
    printed = run("config", "rst/en-dialogue", "--with", "rst/encoders/roberta").stdout
    config = load_config_from_str(printed, interpolate=True)
    assert "roberta" in config["paths"]["transformer"] and config["training"]["max_steps"] == 4000


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["defualt"], "Choose from cnn, conversations/en"),
        (["default", "seed"], "An override looks like"),
        (["default", "trainig.seed=1"], "trainig"),
        (["default", "training.max_steps=10k"], "max_steps must be a number of steps, not '10k'"),
        (["default", "training.seed=${system.sed}"], "system.sed"),
        (["default", "--corpus", "ewtt"], "no corpus 'ewtt'"),
    ],
)
def test_a_mistake_is_named(arguments, cause, tmp_path):
    result = run("config", *arguments, "-o", tmp_path / "config.cfg")
    assert result.exit_code == 1 and cause in result.stderr and not any(tmp_path.iterdir())


def test_a_short_run_is_scored_at_its_end():
    config = load_config_from_str(run("config", "default", f"{STEPS}=50").stdout)
    assert config["training"]["eval_frequency"] == 50
