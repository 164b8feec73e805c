import shutil

import pytest
import spacy
from spacy.tokens import Doc

import spacy_sdp
from spacy_sdp import SdpError
from spacy_sdp.graphs import formats
from spacy_sdp.graphs.corpus import make_corpus
from spacy_sdp.ml.segments import make_batcher
from tests.helpers import TINY, named, tiny_examples

nlp = spacy.blank("en")


def read_one(path, words, spaces, edges, **options):
    doc = Doc(nlp.vocab, words=words, spaces=spaces)
    spacy_sdp.set_graph(doc, edges)
    formats.write_docs([doc], path / "one.spacy")
    return list(make_corpus(path / "one.spacy", **options)(nlp))


def test_the_input_has_only_what_is_kept():
    plain, kept = (tiny_examples(nlp, keep=keep)[0].predicted for keep in (None, ["TAG", "DEP"]))
    assert plain._.semantic_graph is kept._.semantic_graph is None
    assert (plain[0].tag_, plain[0].head.i, plain[1].is_sent_start) == ("", 0, False)
    assert (kept[0].tag_, kept[0].head.i, kept[0].lemma_) == ("PRP", 1, "")


def test_both_adds_the_graph_on_the_pipelines_tokens(tmp_path):
    edges = [(0, 1, "ARG2"), (2, 1, "compound")]
    sentence = (tmp_path, ["Buy", "Acme", "Inc", "."], [True, True, False, False], edges)
    gold, moved = read_one(*sentence, tokens="both")
    (raw,) = read_one(*sentence, tokens="raw")
    assert [len(example.predicted) for example in (gold, moved, raw)] == [4, 3, 3]
    assert named(moved.reference._.semantic_graph) == {"Buy ARG2 Acme", "Inc. compound Acme"}
    assert named(raw.reference._.semantic_graph) == {"Buy ARG2 Acme", "Inc compound Acme"}


def test_a_word_that_becomes_two_is_not_guessed_at(tmp_path):
    examples = read_one(tmp_path, ["cannot", "go"], [True, False], [(0, 1, "ARG1")], tokens="both")
    assert len(examples) == 1


def test_join_and_limit():
    examples = tiny_examples(nlp, join=3, limit=4)
    assert [len(example.reference._.semantic_graph.tops) for example in examples] == [3, 1]


def test_a_folder_is_read_whole(tmp_path):
    shutil.copy(TINY, tmp_path)
    formats.write(formats.read(TINY), tmp_path / "more" / "tiny.spacy")
    (tmp_path / ".DS_Store").write_bytes(b"\0\1")
    assert len(list(make_corpus(tmp_path)(nlp))) == 10


def test_a_missing_path_is_named():
    with pytest.raises(SdpError, match="--paths.train"):
        make_corpus(None)


def test_batches_hold_similar_lengths():
    batches = make_batcher(14)(tiny_examples(nlp))
    assert sorted([len(eg) for eg in batch] for batch in batches) == [[2], [5, 5], [6, 7]]
