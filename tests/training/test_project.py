import shlex
import shutil
from zipfile import ZipFile

import pytest
import spacy
import srsly
import typer
from spacy.training.initialize import init_nlp
from weasel.util import load_project_config

from spacy_sdp.cli import app
from spacy_sdp.training import bundling
from tests.helpers import ROOT, TINY, numbered, run_project, run_python, tiny_examples, train


def initialized(config, **overrides):
    paths = {"paths.train": str(TINY), "paths.dev": str(TINY)}
    path = ROOT / "configs" / f"{config}.cfg"
    return init_nlp(spacy.util.load_config(path, overrides=paths | overrides))


def test_the_whole_workflow(tmp_path):
    project = tmp_path / "project"
    shutil.copytree(ROOT / "configs", project / "configs")
    shutil.copy(ROOT / "project.yml", project)
    source = tmp_path / "my corpora"
    (source / "ud-ewt").mkdir(parents=True)
    for split in ("train", "dev", "test"):
        shutil.copy(TINY, source / "ud-ewt" / f"en_ewt-ud-{split}.conllu")
    overrides = "training.optimizer.learn_rate.total_steps=60 training.eval_frequency=60"
    variables = {"corpus": "ewt", "source": source, "overrides": overrides}
    run_project("all", project, **variables)
    assert run_project("all", project, **variables).count("nothing changed") == 5

    scores = srsly.read_json(project / "metrics" / "ewt-default.json")["test"]
    assert scores["gold_tokens"]["lf"] == scores["raw_paragraphs"]["lf"] > 0.9
    (wheel,) = (project / "packages").rglob("*.whl")
    ZipFile(wheel).extractall(tmp_path / "site")
    script = "import spacy; print(*spacy.load('en_ewt_default')('The dog fell.')._.semantic_graphs)"
    assert run_python("-c", script, cwd=tmp_path / "site").strip() == "eud"
    assert "spacy-sdp" in next((tmp_path / "site").rglob("METADATA")).read_text()

    by_spacy = srsly.read_json(project / "metrics" / "ewt-default-dev.json")
    assert by_spacy["sdp_lf"] == scores["raw_sentences"]["lf"]


@pytest.mark.parametrize("config", ["cnn", "dyngl"])
def test_a_config_trains(config):
    nlp = initialized(config)
    assert train(nlp, tiny_examples(nlp), 1, initialize=False)["semantic_parser"] > 0


def test_the_papers_config_trains_with_its_own_optimizer():
    config = spacy.util.load_config(ROOT / "configs" / "paper.cfg")
    nlp = spacy.blank("en")
    settings = config["components"]["semantic_parser"]
    nlp.add_pipe(settings.pop("factory"), config=settings)
    examples = tiny_examples(nlp, keep=["TAG", "LEMMA", "DEP"])
    nlp.initialize(lambda: examples)
    optimizer = spacy.registry.resolve({"sgd": config["training"]["optimizer"]})["sgd"]
    losses = [nlp.update(examples, sgd=optimizer)["semantic_parser"] for _ in range(6)]
    assert losses[-1] < losses[0]


def test_bundling_keeps_the_parses_and_the_model_card(tmp_path):
    parser = initialized("en_dm", **{"paths.vectors": None})
    train(parser, tiny_examples(parser), 2, initialize=False)
    parser.to_disk(tmp_path / "parser")
    initialized("en_dm_senter").to_disk(tmp_path / "senter")
    (tmp_path / "en_dm").mkdir()
    (tmp_path / "en_dm" / "README.md").write_text("card")
    bundling.bundle(tmp_path / "parser", tmp_path / "senter", tmp_path / "en_dm")
    bundled = spacy.load(tmp_path / "en_dm")
    assert bundled.pipe_names == ["paragraph_splitter", "senter", "semantic_parser"]
    words = [token.text for token in bundled.make_doc("WED CANNOT, Didn'T")]
    assert words == ["WED", "CAN", "NOT", ",", "Did", "n'T"]
    example = tiny_examples(bundled)[0]
    for name, value in bundling.EN_DM_DECODING.items():
        setattr(parser.get_pipe("semantic_parser"), name, value)
    assert numbered(bundled(example.predicted)) == numbered(parser(example.text))
    assert (tmp_path / "en_dm" / "README.md").read_text() == "card"


@pytest.mark.parametrize("posix", [True, False], ids=["posix", "windows"])
def test_every_step_gets_its_variables_as_they_were_typed(posix):
    """Weasel splits a command with shlex, which on Windows leaves quotation marks in."""
    paths = dict.fromkeys(["source", "gold", "dev", "raw", "pretrained"], "C:/Ann's files/x")
    overrides = {f"vars.{name}": value for name, value in paths.items()}
    overrides["vars.overrides"] = "system.seed=1 training.patience=0"
    seen = set()
    for step in load_project_config(ROOT, overrides=overrides)["commands"]:
        for line in step["script"]:
            python, _, module, *words = shlex.split(line, posix=posix)
            assert python == "python" and module in ("spacy", "spacy_sdp")
            if module == "spacy":
                assert not any('"' in word or "'" in word for word in words)
                continue
            command = typer.main.get_command(app)
            while hasattr(command, "commands"):
                command = command.commands[words.pop(0)]
            given = command.make_context("step", words).params
            given = {k: v for k, v in given.items() if f"--{k} " in line or k == "changes"}
            assert all(given[name] == paths[name] for name in given.keys() & paths.keys())
            assert not any('"' in str(value) for value in given.values())
            if "changes" in given:
                assert list(given["changes"][-2:]) == ["system.seed=1", "training.patience=0"]
            seen.update(given)
    assert seen >= paths.keys()
