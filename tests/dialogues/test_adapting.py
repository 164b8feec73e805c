import json
import shutil
from dataclasses import replace

import pytest
import spacy

from spacy_sdp.core.errors import SdpWarning
from spacy_sdp.core.schemes import CDDT, UD_CDDT
from spacy_sdp.dialogues import dialogue_to_doc, doc_to_dialogue, formats
from spacy_sdp.dialogues.adapting import adapt, by_turns, map_relations
from spacy_sdp.training.tuning.dialogues import DialogueCourse
from spacy_sdp.training.tuning.recipe import read_examples
from tests.dialogues.helpers import RULES, TALK, add_parser, talk
from tests.helpers import run, train

MAPPED = "GUM's relations were mapped"


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    """A barely trained parser of `ud-cddt`."""
    nlp = spacy.blank("en")
    for name in RULES:
        nlp.add_pipe(name)
    add_parser(nlp)
    gold = by_turns(map_relations(talk()))
    docs = (dialogue_to_doc(nlp, gold, annotated=each) for each in (False, True))
    train(nlp, [spacy.training.Example(*docs)], 1, annotates=RULES)
    nlp.to_disk(path := tmp_path_factory.mktemp("base"))
    return path


def labels(dialogue):
    return {arc.label for arc in dialogue.arcs}


def test_parses_are_scored_against_mapped_relations(tmp_path):
    formats.write([map_relations(talk())], parses := tmp_path / "parses.conllu")
    result = run("evaluate", TALK, parses, "--json")
    assert json.loads(result.stdout)["inter_las"] == 1
    assert result.stderr.count(MAPPED) == 1
    assert MAPPED not in run("evaluate", TALK, TALK).stderr


def test_a_pipeline_is_scored_on_a_folder_of_gum(base):
    result = run("evaluate", TALK.parent, base, "--json", "--per-label")
    assert result.exit_code == 0, result.stderr
    scored = json.loads(result.stdout)["per_label"]
    assert "cond" in scored and not UD_CDDT.foreign(scored.keys() - {"root"})
    assert result.stderr.count(MAPPED) == 1


def test_a_folder_of_gum_is_checked_by_its_own_scheme(base):
    result = run("check", TALK.parent, "--base", base)
    assert result.exit_code == 0 and "dialogues 1," in result.stdout
    assert "known label" not in result.stdout


def test_tuning_maps_and_reshapes_a_folder_and_says_so_once(base, tmp_path):
    for name in "ab":
        shutil.copytree(TALK.parent, tmp_path / name)
    nlp = spacy.load(base)
    with pytest.warns(SdpWarning) as said:
        examples = read_examples(DialogueCourse(nlp, nlp.get_pipe("dialogue_parser")), tmp_path)
    assert sum(MAPPED in str(each.message) for each in said) == 1 and len(examples) == 2
    learned = doc_to_dialogue(examples[0].reference)
    assert "cond" in labels(learned) and not UD_CDDT.foreign(labels(learned))
    assert {arc.dependent for arc in learned.arcs}.isdisjoint(learned.turn_roots)


def test_another_mismatch_is_only_told():
    with pytest.warns(SdpWarning, match="gold's scheme is gum and the parser's is cddt"):
        assert list(adapt([talk()], CDDT, "gold")) == [talk()]


@pytest.mark.filterwarnings("error")
def test_labels_that_both_schemes_have_are_no_mismatch():
    syntax = replace(talk(), arcs=[arc for arc in talk().arcs if "-" not in arc.label])
    gold = [syntax, map_relations(talk())]
    assert list(adapt(gold, UD_CDDT, "gold", reshape=True)) == gold


def test_only_a_companion_is_left_out():
    files = ["a.conllu.gz", "a.rsd", "b.conllu", "c.1.conllu", "c.1.rsd.gz", "other/a.conllu"]
    assert formats.gather(files) == ["a.rsd", "b.conllu", "c.1.rsd.gz", "other/a.conllu"]
