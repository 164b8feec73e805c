"""The parsers on top of en_core_web_trf, against the real model."""

import re
from itertools import islice

import pytest
import spacy
from numpy.linalg import norm
from spacy.tokens import DocBin

import spacy_sdp
from spacy_sdp import SdpError, pipelines
from spacy_sdp.graphs import formats, score_graphs, to_doc, to_sentences
from spacy_sdp.ml.low_precision import has_int8
from spacy_sdp.training.syntax import only_words
from tests.helpers import ROOT, named, run
from tests.pipelines.english import GRAPH, HARD, TEXT, missing_edges

LIMITS = {"en_dm_trf": 10, "en_pas_trf": 5, "en_psd_trf": 5}


@pytest.fixture(scope="module")
def nlp():
    pytest.importorskip("en_core_web_trf")
    return spacy_sdp.load("+".join(LIMITS))


def test_one_pass_gives_three_graphs_with_syntax_and_entities(nlp):
    assert list(nlp.pipe_factories.values()).count("curated_transformer") == 1
    doc = nlp(TEXT)
    graphs = {key: named(graph) for key, graph in doc._.semantic_graphs.items()}
    assert graphs["dm"] == GRAPH
    assert graphs["pas"] >= {"wants verb_ARG1 He", "wants verb_ARG2 teach", "top wants"}
    assert graphs["psd"] >= {"wants ACT-arg He", "wants PAT-arg teach", "top wants"}
    assert (doc[1].tag_, doc[1].lemma_, doc[1].dep_) == ("VBZ", "want", "ROOT")
    assert [entity.text for entity in doc.ents] == ["English"]
    assert doc._.semantic_graphs["dm"].frames[doc[1]] == "v:e-i-h"
    assert len(doc._.trf_data.all_outputs) == 1


@pytest.mark.parametrize("text", HARD)
def test_hard_sentences(nlp, text):
    assert not missing_edges(nlp(text)._.semantic_graphs["dm"], HARD[text])


def test_odd_texts_parse_and_can_be_stored(nlp):
    texts = ["", " \n", "Plans\n\nHe wants to\nteach me English.", "🙂"]
    stored = DocBin(store_user_data=True, docs=nlp.pipe(texts)).to_bytes()
    docs = list(DocBin().from_bytes(stored).get_docs(nlp.vocab))
    assert [doc.text for doc in docs] == texts
    assert named(docs[2]._.semantic_graphs["dm"]) == GRAPH | {"top Plans"}


def test_an_emoji_of_several_parts_is_one_token(nlp):
    assert [token.text for token in nlp.make_doc("Done👩🏽‍💻!")] == ["Done", "👩🏽‍💻", "!"]


def test_a_saved_fast_copy_needs_only_spacy_load(nlp, tmp_path):
    changes = {"components.semantic_parser.threshold": 0.6}
    spacy_sdp.load("en_dm_trf", fast=True, exclude=["ner"], config=changes).to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    assert not loaded.has_pipe("ner") and loaded.get_pipe("semantic_parser").threshold == 0.6
    assert named(loaded(TEXT)._.semantic_graph) == GRAPH
    assert not pipelines.stacking.base_of(tmp_path)
    if has_int8():
        fast, full = loaded(TEXT).tensor, nlp(TEXT).tensor
        assert 1e-4 < norm(fast - full) / norm(full) < 0.05


def test_only_a_transformer_can_be_made_fast():
    with pytest.raises(SdpError, match="Load 'en_dm' without it"):
        spacy_sdp.load("en_dm", fast=True)


def test_the_command_takes_it(nlp):
    result = run("parse", "en_dm_trf+en_psd_trf", "--text", TEXT, "--graph-key", "psd")
    assert re.search(r"wants +-ACT-arg-> +He", result.stdout)


def test_accuracy(nlp, data_dir):
    gold = list(islice(formats.read(data_dir / "erg" / "tsdb" / "gold" / "tgu"), 90))
    docs = nlp.pipe(only_words(to_doc(nlp.vocab, [sentence])) for sentence in gold)
    scores = score_graphs(gold, (s for doc in docs for s in to_sentences(doc, graph_key="dm")))
    assert scores.lf > 0.88 and scores.frames.recall > 0.9


@pytest.mark.parametrize("missing", ["en_core_web_trf", "spacy_curated_transformers"])
def test_a_missing_part_gets_both_commands(missing, monkeypatch):
    find = pipelines.stacking.find_spec
    monkeypatch.setattr(pipelines.stacking, "find_spec", lambda n: n != missing and find(n))
    with pytest.raises(SdpError, match=r"(?s)spacy-sdp\[trf\].*spacy download en_core_web_trf"):
        spacy_sdp.load("en_pas_trf")


def test_only_parsers_on_a_transformer_can_be_joined():
    with pytest.raises(SdpError, match="only the pipelines that end in _trf"):
        spacy_sdp.load("en_dm+en_psd_trf")


@pytest.mark.parametrize("name", LIMITS)
def test_sizes(name):
    paths = (ROOT / "spacy_sdp" / "pipelines" / name).rglob("*")
    assert 1_000_000 < sum(path.stat().st_size for path in paths) <= LIMITS[name] * 1_000_000
