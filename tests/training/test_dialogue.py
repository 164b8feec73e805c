import json
import shutil

import pytest
import spacy
import srsly

from spacy_sdp.dialogues import formats as dialogue_formats
from spacy_sdp.training import bundling
from spacy_sdp.training.corpora import dialogues as corpora
from spacy_sdp.training.dialogue import learned, paper, runs
from tests.dialogues.helpers import CHATS, assert_whole_tree, chat_examples
from tests.helpers import ROOT, STEPS, run_project, save_bert, train

SENTENCE = [("如果", 2, "adv"), ("着急", 0, "root"), ("，", 2, "punc"), ("取消", 2, "sasubj")]


@pytest.fixture
def project(tmp_path):
    """A project whose `source` has eight dialogues, a treebank and unlabelled chats."""
    shutil.copytree(ROOT / "configs", tmp_path / "configs")
    shutil.copy(ROOT / "project.yml", tmp_path)
    chats = srsly.read_json(CHATS)
    rows = (f"{n}\t{w}\t_\t_\t_\t_\t{h}\t{d}\t_\t_\n" for n, (w, h, d) in enumerate(SENTENCE, 1))
    treebank = "".join(rows)
    files = {
        "cddt/train_40.json": json.dumps(chats + chats[::-1] + chats[::-1] + chats),
        "codt/BC-Dev.conll": treebank,
        "codt/PB-Train-full.conll": treebank,
        "csds/val_proc.json": json.dumps([{"dialog": [{"utterance": "如果 着急 ， 取消"}]}]),
    }
    for name, content in files.items():
        (tmp_path / "source" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "source" / name).write_text(content, encoding="utf-8")
    return tmp_path


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    return save_bert(tmp_path_factory.mktemp("bert"), "如果着急取消", "BertForMaskedLM")["name"]


def test_the_learned_workflow_leaves_a_pipeline_for_raw_text(project):
    overrides = f"{STEPS}=50 words:{STEPS}=50 edus:{STEPS}=5 corpora.train.repeat=1"
    run_project("dialogue", project, source="source", overrides=overrides)
    again = run_project("dialogue", project, source="source", overrides=overrides)
    assert again.count("nothing changed") == 2
    scores = srsly.read_json(project / "metrics/dialogue/learned/small-fold-0.json")["raw_text"]
    assert min(scores["word_f"], scores["inner_las"], scores["inter_las"]) > 0.8
    nlp = spacy.load(project / "training/dialogue/learned/small-fold-0/pipeline")
    assert_whole_tree(nlp("订单到了吗\n还没到"))


@pytest.mark.filterwarnings("ignore:No example has a link")
def test_the_release_learns_from_two_teachers_and_needs_no_transformer(project, bert, monkeypatch):
    monkeypatch.chdir(project)
    corpora.convert(project / "source", 20)
    overrides = {STEPS: 50, "corpora.train.repeat": 1, "transformer:paths.transformer": bert}
    overrides |= {f"{part}:{STEPS}": 2 for part in ("words", "edus", "transformer", "fine-tune")}
    labels = {arc.label for dialogue in dialogue_formats.read(CHATS) for arc in dialogue.arcs}
    overrides["transformer:initialize.components.dialogue_parser.labels"] = sorted(labels)
    recipe = learned.Recipe(runs.Trainer(-1, overrides), "small", "transformer")
    bundling.bundle_dialogue(recipe.pipeline(corpora.RELEASE), target := project / "bundled")
    teachers = sorted(path.parent.name for path in runs.TRAINED.glob("learned/*/chats.conllu"))
    assert teachers == ["transformer-fold-2", "transformer-fold-3"]
    nlp = spacy.load(target)
    assert "spacy-transformers" not in nlp.config.to_str()
    assert_whole_tree(nlp("订单到了吗\n还没到"))


def test_the_papers_fullest_setting_trains_each_part_once(project, bert, monkeypatch, capsys):
    monkeypatch.chdir(project)
    corpora.convert(project / "source", 20)
    overrides = {STEPS: 50, f"signals:{STEPS}": 2, "signals:paths.transformer": bert}
    overrides["signals:training.optimizer.learn_rate.warmup_steps"] = 1
    settings = paper.Treebank.transformed, paper.Signals.masked_lm, paper.Selection.multi_view
    experiment = paper.Experiment(runs.Trainer(-1, overrides), "small", "fold-1", *settings, 5)
    experiment.run()
    assert (
        srsly.read_json(runs.METRICS / f"{experiment.name}.json")["gold_words"]["inner_las"] > 0.8
    )
    assert capsys.readouterr().out.count("Training pipeline") == 4  # detector, 2 teachers, student
    experiment.run()
    assert "Training pipeline" not in capsys.readouterr().out


def test_the_papers_split_is_used_where_it_is_present(project, monkeypatch):
    monkeypatch.chdir(project)
    for name in ("train_50.json", "test.json"):
        shutil.copy(CHATS, project / "source" / "cddt" / name)
    corpora.convert(project / "source", 20)
    assert len(runs.read_test(corpora.find_split("3"))) == 2


@pytest.mark.parametrize("name", ["transformer", "paper"])
def test_a_transformer_config_trains(name, bert):
    paths = {"paths.train": str(CHATS), "paths.dev": str(CHATS), "paths.transformer": bert}
    config = spacy.util.load_config(ROOT / "configs/dialogue" / f"{name}.cfg", overrides=paths)
    nlp = spacy.training.initialize.init_nlp(config)
    assert train(nlp, chat_examples(nlp), 1, initialize=False)["dialogue_parser"] > 0
    assert_whole_tree(nlp("着急\n取消"))
