import pytest
import spacy

from spacy_sdp.graphs import formats
from tests.dialogues.helpers import CHATS
from tests.helpers import STEPS, TINY, named, run

SENTENCE = "The dog chased a cat."


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    formats.write(list(formats.read(TINY)) * 3, "my gold.conllu")
    return tmp_path


@pytest.mark.parametrize("method", ["best", "paper"])
def test_a_short_run_leaves_only_a_trained_pipeline_and_ends_with_its_score(method, folder, syntax):
    options = ["--syntax", syntax, "--method", method, "--pretrained", "none", "--vectors", "none"]
    result = run("train", "my gold.conllu", "out", *options, f"{STEPS}=60")
    score = result.stdout.splitlines()[-2]
    assert score.startswith("Labelled F1: 100.0 on 1 development")
    assert sorted(path.name for path in folder.iterdir()) == ["my gold.conllu", "out"]
    assert "chased ARG1 dog" in named(spacy.load("out")(SENTENCE)._.semantic_graph)


def test_own_pretrained_weights_are_used_with_a_syntax_that_has_no_lemmas(folder, syntax):
    (folder / "raw.txt").write_text(f"{SENTENCE}\nThe cat fell.\n")
    options = ["--syntax", syntax, "--teacher", syntax]
    assert run("pretrain", "methods/best", "raw.txt", "weights", *options).exit_code == 0
    options = ["--syntax", syntax, "--pretrained", "weights", "--vectors", "none", f"{STEPS}=1"]
    assert run("train", "my gold.conllu", "out", *options).exit_code == 0
    refused = run("train", "my gold.conllu", "other", *options, "--method", "paper")
    assert "don't fit the model" in refused.stderr and not (folder / "other").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.sdp", "out"], "absent.sdp"),
        (["my gold.conllu", "."], "is there already"),
        ([CHATS, "out"], "holds dialogues"),
        (
            ["my gold.conllu", "out", "--syntax", "sl_core_news_lg"],
            "spacy download sl_core_news_lg",
        ),
        (["my gold.conllu", "out", "--pretrained", "en_gcn"], "no pre-trained weights"),
        (["my gold.conllu", "out", "--raw", "x.txt", "--method", "paper"], "only --method best"),
    ],
)
def test_a_mistake_is_named_before_training(arguments, cause, folder):
    result = run("train", *arguments)
    assert result.exit_code == 1 and cause in result.stderr and not (folder / "out").exists()
