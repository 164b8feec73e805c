from dataclasses import replace
from pathlib import Path

import pytest
import spacy
from spacy.cli.train import train as spacy_train

from spacy_sdp import SdpError, set_graph
from spacy_sdp.cli.workflows.graphs import fine_tune
from spacy_sdp.graphs import formats
from spacy_sdp.training.distillation import parser_of
from spacy_sdp.training.tuning.graphs import GraphCourse
from spacy_sdp.training.tuning.recipe import Tuner, read_examples, tune
from tests.dialogues.helpers import CHATS
from tests.helpers import STEPS, TINY, named, run, trained

TEXT = "The dog chased a cat."
FAST = ["training.optimizer.learn_rate.initial_rate=0.02", f"{STEPS}=40", "tuning.dropout=0.0"]


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    nlp = trained(graph_key="dm")
    nlp.to_disk(path := tmp_path_factory.mktemp("base"))
    return path


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_gold(rename):
    sentences = [
        replace(each, arcs=[arc._replace(label=rename(arc.label)) for arc in each.arcs])
        for each in formats.read(TINY)
    ]
    formats.write(sentences, "gold.conllu")
    return "gold.conllu"


def course_of(base):
    nlp = spacy.load(base)
    return GraphCourse(nlp, parser_of(nlp))


def test_a_new_label_is_added_and_raw_text_is_then_not_rehearsed(base):
    Path("raw.txt").write_text("The cat chased a dog.")
    gold = write_gold(lambda label: label.replace("BV", "det"))
    result = run("train", gold, "a/out", "--base", base, "--raw", "raw.txt", *FAST)
    assert "New labels: 'det'" in result.stdout and "isn't rehearsed" in result.stderr
    assert "Training on 4 sentences" in result.stdout and "On 1 held-out" in result.stdout
    graph = spacy.load("a/out")(TEXT)._.semantic_graphs["dm"]
    assert {"The det dog", "chased ARG1 dog"} <= named(graph) and graph.scheme == "dm"
    assert [path.name for path in Path("a").iterdir()] == ["out"]


@pytest.mark.parametrize("key", [None, "mine"])
def test_another_formalism_takes_the_place_of_the_bases(base, key):
    options = ["--base", base, *FAST, *(["--graph-key", key] if key else [])]
    assert "Most labels" in run("train", write_gold("x-{}".format), "out", *options).stdout
    nlp = spacy.load("out")
    graph = nlp(TEXT)._.semantic_graph
    assert "chased x-ARG1 dog" in named(graph) and "ARG1" not in parser_of(nlp).labels
    assert (graph.key, graph.scheme) == (key or "default", None)


def test_spacy_train_learns_a_new_label_from_a_source(base):
    gold = write_gold(lambda label: label.replace("BV", "det"))
    changes = ["--with", "fine-tune/new-labels", f"paths.base={base}", *FAST]
    assert run("config", "fine-tune", *changes, "-o", "tune.cfg").exit_code == 0
    spacy_train("tune.cfg", "out", overrides={"paths.train": gold, "paths.dev": gold})
    assert "The det dog" in named(spacy.load("out/model-last")(TEXT)._.semantic_graph)


def test_the_projects_step_replaces_only_a_pipeline(base):
    for _ in range(2):
        fine_tune(Path("out"), [f"{STEPS}=1"], str(base), str(TINY))
    assert [path.name for path in Path().iterdir()] == ["out"]
    assert spacy.load("out").meta["name"] == "pipeline_tuned"
    with pytest.raises(SdpError, match="is not a pipeline"):
        fine_tune(Path("out/vocab"), None, str(base), str(TINY))


def test_a_corrected_docbin_is_read_as_corrected_and_a_sentence_with_no_graph_is_not(base):
    course = course_of(base)
    set_graph(doc := course.nlp(TEXT), [(2, 4, "ARG1")], [2])
    formats.write_docs([doc, course.nlp.make_doc("Not annotated.")], "gold.spacy")
    with pytest.warns(UserWarning) as caught:
        (example,) = read_examples(course, Path("gold.spacy"))
    assert named(example.reference._.semantic_graph) == {"chased ARG1 cat", "top chased"}
    assert "left out 1 sentence with no edge" in str(caught[-1].message)


def test_rehearsal_skips_what_was_corrected_and_reads_only_what_it_needs(base):
    course, said = course_of(base), []
    gold = read_examples(course, TINY)
    texts = (text for n in range(10_000) for text in (TEXT, f"Dog {n} barked."))
    tuner = Tuner(course, gold, {STEPS: 2, "training.batcher.size": 10}, said.append)
    tuner.rehearse(map(course.nlp.make_doc, texts), but=gold)
    assert said == ["Rehearsing 5 sentences of the raw text."] and len(list(texts)) > 19_000


def test_each_guard_keeps_what_the_gold_would_wipe_out(base):
    """The gold has one sentence, with its arguments swapped."""

    def kept(raw=None, pull=0.0):
        course = course_of(base)
        first, second, *others = formats.read(TINY)
        swap = {"ARG1": "ARG2", "ARG2": "ARG1"}
        arcs = [arc._replace(label=swap.get(arc.label, arc.label)) for arc in second.arcs]
        gold, dev = course.examples([replace(second, arcs=arcs)]), course.examples([first, *others])
        changes = {"training.optimizer.learn_rate.initial_rate": 0.03, STEPS: 30}
        changes |= {"training.optimizer.pull": pull, "tuning.dropout": 0.0}
        tuner = Tuner(course, gold, changes)
        if raw:
            tuner.rehearse((course.nlp.make_doc(each.text) for each in dev), but=gold)
        tuner.train(gold)
        return sum(each["Labelled F1"].correct for each in course.mark(dev))

    assert kept() < min(kept(raw=True), kept(pull=30.0))


def test_a_trial_run_leaves_no_trace_in_the_result(base):
    tried, direct = course_of(base), course_of(base)
    tune(tried, read_examples(tried, TINY), overrides={STEPS: 8})
    Tuner(direct, gold := read_examples(direct, TINY), {STEPS: 8}).train(gold)
    assert tried.parser.model.to_bytes() == direct.parser.model.to_bytes()


def test_much_gold_gets_three_epochs_and_a_weaker_pull(base):
    course = course_of(base)
    gold = read_examples(course, TINY) * 480  # 12,000 words
    training = Tuner(course, gold).config["training"]
    assert (training["max_steps"], training["optimizer"]["pull"]) == (120, 25)


def test_gold_that_is_all_held_out_is_refused(base):
    course = course_of(base)
    with pytest.raises(SdpError, match="also among those to score on"):
        tune(course, gold := read_examples(course, TINY), gold)


@pytest.mark.parametrize(
    ("gold", "options", "cause"),
    [
        (CHATS, [], "has no dialogue_parser"),
        (TINY, ["--dev", "absent.sdp"], "absent.sdp"),
        (TINY, ["--raw", "absent.txt"], "absent.txt"),
        (TINY, ["--method", "paper"], "don't go with --base"),
        (TINY, ["tuning.drop=0.1"], "tuning.drop"),
        (TINY, ["tuning.dropout=2"], "dropout"),
        (TINY, ["tuning.bundled_text=no"], "true or false"),
        (TINY, [f"{STEPS}=0"], "at least 1"),
        (TINY, ["training.optimizer.pul=1"], "pul"),
    ],
)
def test_a_mistake_is_named_and_leaves_nothing(base, gold, options, cause):
    result = run("train", gold, "out", "--base", base, *options)
    assert result.exit_code == 1 and cause in result.stderr and not any(Path().iterdir())


def test_another_formalism_self_trains_on_raw_text_and_can_be_tuned_again(base):
    texts = [f"The cat chased {n} dogs." for n in range(4)]
    Path("raw.txt").write_text("\n\n".join([*texts, "A dog chased the cat.", "Dogs"]))
    gold = write_gold("x-{}".format)
    result = run("train", gold, "out", "--base", base, "--raw", "raw.txt", *FAST, f"{STEPS}=20")
    assert "Self-training on 6 sentences" in result.stdout and "rehearsed" not in result.stderr
    assert "chased x-ARG1 dog" in named(spacy.load("out")(TEXT)._.semantic_graph)
    again = run("train", gold, "again", "--base", "out", "--raw", "raw.txt", f"{STEPS}=2")
    assert "Rehearsing 6 sentences" in again.stdout and again.exit_code == 0
