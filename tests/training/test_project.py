import shutil
import subprocess
from dataclasses import replace
from zipfile import ZipFile

import pytest
import spacy
import srsly
from spacy.training.initialize import init_nlp

from spacy_sdp import SdpError
from spacy_sdp.graphs import formats
from spacy_sdp.training import bundling
from spacy_sdp.training.corpora import sources as fetching
from spacy_sdp.training.corpora.graphs import CORPORA
from tests.helpers import ROOT, TINY, numbered, run_python, tiny_examples, train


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
    variables = ["--vars.corpus", "ewt", "--vars.source", source, "--vars.overrides", overrides]
    run_python("-m", "spacy", "project", "run", "all", ".", *variables, cwd=project)

    scores = srsly.read_json(project / "metrics" / "ewt-default.json")["test"]
    assert scores["gold_tokens"]["lf"] == scores["raw_paragraphs"]["lf"] > 0.9
    (wheel,) = (project / "packages").rglob("*.whl")
    ZipFile(wheel).extractall(tmp_path / "site")
    script = "import spacy; print(*spacy.load('en_ewt_default')('The dog fell.')._.semantic_graphs)"
    assert run_python("-c", script, cwd=tmp_path / "site").strip() == "eud"
    assert "spacy-sdp" in next((tmp_path / "site").rglob("METADATA")).read_text()

    arguments = ["training/ewt-default/model-best", "corpus/ewt/test.spacy", "-o", "spacy.json"]
    run_python("-m", "spacy", "evaluate", *arguments, cwd=project)
    assert srsly.read_json(project / "spacy.json")["sdp_lf"] == scores["raw_sentences"]["lf"]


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
    example = tiny_examples(bundled)[0]
    assert numbered(bundled(example.predicted)) == numbered(parser(example.text))
    assert (tmp_path / "en_dm" / "README.md").read_text() == "card"


def test_fetching_takes_the_pinned_commit(tmp_path):
    def git(*arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        return subprocess.check_output(["git", *identity, *arguments], cwd=repository, text=True)

    repository = tmp_path / "upstream"
    data = repository / "data" / "sdp" / "trial"
    data.mkdir(parents=True)
    git("init")
    for content in ("pinned", "later"):
        (data / "dm.sdp").write_text(content)
        (data / "other.txt").write_text(content)
        git("add", ".")
        git("commit", "-m", content)
    commit = git("rev-parse", "HEAD~").strip()
    upstream = replace(CORPORA["trial-dm"].upstream, url=repository.as_uri(), commit=commit)
    fetching.download(upstream, tmp_path / "assets")
    assert {p.name: p.read_text() for p in (tmp_path / "assets").iterdir()} == {"dm.sdp": "pinned"}
    with pytest.raises(SdpError, match="--vars.source"):
        fetching.download(replace(upstream, commit="0" * 40), tmp_path / "assets")


@pytest.mark.filterwarnings("ignore::spacy_sdp.SdpWarning")
def test_ldc_files_are_split_by_section(tmp_path):
    with pytest.raises(SdpError, match="en.psd.sdp is not in"):
        CORPORA["ldc-psd"].split(tmp_path)
    ids = ["20001001", "21999001", "22000001", "22099001"]
    sentences = [replace(s, id=id) for s, id in zip(formats.read(TINY), ids, strict=False)]
    for name in ("en.psd.sdp", "en.id.psd.sdp", "en.ood.psd.sdp"):
        formats.write(sentences, tmp_path / "2015" / name)
    splits = {
        name: [s.id for s in each] for name, each in CORPORA["ldc-psd"].split(tmp_path).items()
    }
    assert splits == {"train": ids[:2], "dev": ids[2:], "id": ids, "ood": ids}
