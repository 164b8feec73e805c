import pickle
import random

import numpy
import pytest
import spacy
import srsly
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

import spacy_sdp
from spacy_sdp import SdpError, SdpWarning
from spacy_sdp.graphs import Sentence, Word, formats, to_doc, to_sentences
from tests.helpers import TINY, named, numbered, run_python, tiny_doc

nlp = spacy.blank("en")


@pytest.fixture
def doc():
    return tiny_doc(nlp.vocab)


def sliced(span):
    return span.as_doc(copy_user_data=True)


def test_views(doc):
    assert named(doc[7:13]._.semantic_graph) == {
        "The BV dog",
        "chased ARG1 dog",
        "chased ARG2 cat",
        "a BV cat",
        "top chased",
    }
    assert named(doc[7:9]._.semantic_graph) == {"The BV dog"}
    assert doc[0]._.semantic_heads == [(doc[1], doc[0], "ARG1", 1), (doc[3], doc[0], "ARG1", 1)]
    assert [edge.dependent.text for edge in doc[1]._.semantic_dependents] == ["He", "teach"]
    assert doc[2]._.semantic_heads == doc[2]._.semantic_dependents == []
    assert doc[3:3]._.semantic_graph.edges == []


def test_no_graph_differs_from_no_edges():
    doc = nlp("Hello there")
    assert (doc._.semantic_graph, doc._.semantic_graphs, doc[0]._.semantic_heads) == (None, {}, [])
    spacy_sdp.set_graph(doc, [])
    assert doc._.semantic_graph.edges == []


def test_keys():
    doc = nlp("Cats purr")
    spacy_sdp.set_graph(doc, [(1, 0, "ARG1")], key="dm")
    assert doc._.semantic_graph == doc._.semantic_graphs["dm"]
    spacy_sdp.set_graph(doc, [(doc[1], doc[0], "ACT", 0.7)], [doc[1]], key="a:psd")
    assert named(doc._.semantic_graphs["dm"]) == {"purr ARG1 Cats"}
    assert named(doc._.semantic_graphs["a:psd"]) == {"purr ACT Cats", "top purr"}
    with pytest.raises(SdpError, match="several semantic graphs: a:psd, dm"):
        _ = doc._.semantic_graph


@pytest.mark.parametrize("edge", [(0, 9, "L"), (-1, 0, "L"), (0, 1, "L"), (0, 2, "L", 1.5), (0, 2)])
def test_a_bad_edge_is_refused_and_the_old_graph_stays(edge):
    doc = nlp("Cats \n purr")
    spacy_sdp.set_graph(doc, [(2, 0, "ARG1")])
    with pytest.raises(SdpError):
        spacy_sdp.set_graph(doc, [edge])
    assert named(doc._.semantic_graph) == {"purr ARG1 Cats"}


def test_an_edge_may_join_sentences(doc):
    spacy_sdp.set_graph(doc, [(1, 9, "then")])
    assert named(doc._.semantic_graph) == {"wants then chased"}
    assert [len(sentence.words) for sentence in to_sentences(doc)] == [13, 5, 5, 2]


def test_saved_docs_open_in_a_new_process(doc, tmp_path):
    spacy_sdp.set_graph(doc, [(1, 0, "ARG1", 0.25), (9, 8, "ARG1", 0.5)], [1])
    (tmp_path / "bytes").write_bytes(doc.to_bytes())
    (tmp_path / "pickle").write_bytes(pickle.dumps(doc))
    DocBin(store_user_data=True, docs=[doc]).to_disk(tmp_path / "docbin")
    srsly.write_json(tmp_path / "json", doc.to_json(underscore=["sdp_data"]))
    script = """
import pickle, spacy, srsly
from spacy.tokens import Doc, DocBin
vocab = spacy.blank("en").vocab
for doc in [
    Doc(vocab).from_bytes(open("bytes", "rb").read()),
    pickle.load(open("pickle", "rb")),
    *DocBin(store_user_data=True).from_disk("docbin").get_docs(vocab),
    Doc(vocab).from_json(srsly.read_json("json")),
]:
    print(doc._.semantic_graph)
"""
    assert run_python("-c", script, cwd=tmp_path).splitlines() == [str(doc._.semantic_graph)] * 4


def test_a_newer_format_is_refused(doc):
    with pytest.raises(SdpError, match="format version 99"):
        doc._.sdp_data = {"version": 99, "records": []}


def test_edges_follow_merged_words(doc):
    before = named(doc._.semantic_graph)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[13:15])
    lost = {"David compound Bowie", "sang ARG1 Bowie"}
    assert named(doc._.semantic_graph) == before - lost | {"sang ARG1 David Bowie"}
    assert [edge.head.text for edge in doc[13]._.semantic_heads] == ["sang"]


def test_edges_that_a_merge_makes_equal_come_once(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:4])
    assert [edge.label for edge in doc[0]._.semantic_heads] == ["ARG1"]


def test_edges_follow_the_first_piece_of_a_split_word(doc):
    before = named(doc._.semantic_graph)
    with doc.retokenize() as retokenizer:
        retokenizer.split(doc[5], ["Eng", "lish"], heads=[doc[3], (doc[5], 0)])
    assert named(doc._.semantic_graph) == before - {"teach ARG2 English"} | {"teach ARG2 Eng"}


def test_every_slice_keeps_just_its_own_edges(doc):
    for start in range(len(doc)):
        for end in range(start + 1, len(doc) + 1):
            span = doc[start:end]
            assert named(sliced(span)._.semantic_graph) == named(span._.semantic_graph)


@pytest.mark.parametrize("seed", range(20))
def test_joined_sentences_lose_and_invent_nothing(seed):
    """Sentences begin alike, so that strays match part of the text they are laid over."""
    rng = random.Random(seed)
    sentences = rng.choices(list(formats.read(TINY)), k=12)
    spans = list(to_doc(nlp.vocab, sentences).sents)
    chosen = rng.sample(range(12), 6)
    joined = Doc.from_docs([sliced(spans[index]) for index in chosen])
    assert numbered(joined) == numbered(to_doc(nlp.vocab, [sentences[index] for index in chosen]))


def test_joined_parts_of_sentences_keep_their_edges(doc):
    joined = Doc.from_docs([sliced(doc[10:12]), sliced(doc[0:2])])
    assert named(joined._.semantic_graph) == {"a BV cat", "wants ARG1 He", "top wants"}


def test_a_slice_that_runs_on_by_chance_leaves_the_next_its_other_words(doc):
    other = nlp("Only a fool sang.")
    spacy_sdp.set_graph(other, [(1, 2, "BV"), (3, 2, "ARG1")])
    joined = Doc.from_docs([sliced(doc[7:10]), sliced(other[1:4])])
    assert named(joined._.semantic_graph) == named(doc[7:10]._.semantic_graph) | {"sang ARG1 fool"}


def test_a_stray_gives_no_edges_to_unparsed_text(doc):
    joined = Doc.from_docs([sliced(doc[0:7]), nlp("The dog days ended.")])
    assert named(joined._.semantic_graph) == named(doc[0:7]._.semantic_graph)


def test_prune_drops_the_other_sentences(doc):
    sentence = sliced(doc[7:13])
    assert b"Bowie" in sentence.to_bytes()
    assert b"Bowie" not in spacy_sdp.prune(sentence).to_bytes()
    assert named(sentence._.semantic_graph) == named(doc[7:13]._.semantic_graph)
    part = spacy_sdp.prune(sliced(doc[1:4]))
    assert b"English" not in part.to_bytes()
    assert named(part._.semantic_graph) == named(doc[1:4]._.semantic_graph)


def test_sentences_come_back_from_a_doc(doc):
    assert to_sentences(doc) == list(formats.read(TINY))


def test_whitespace_is_no_word_even_with_a_bare_vocab():
    doc = Doc(Vocab(), words=["a", "\n", "b"], spaces=[False] * 3)
    assert [sentence.text for sentence in to_sentences(doc)] == ["a b"]


def test_heads_with_a_cycle_stay_off_the_doc():
    with pytest.warns(SdpWarning, match="one tree"):
        doc = to_doc(nlp.vocab, [Sentence([Word("a", head=1), Word("b", head=0)])])
    assert not doc.has_annotation("DEP")


@pytest.mark.parametrize("text", ["Dogs bark", "Dogs bark\n"])
def test_numpys_integers_are_stored_as_plain_ones(text):
    doc, one = nlp(text), numpy.int64(1)
    spacy_sdp.set_graph(doc, [(one, one - 1, "ARG1")], [one], frames={one: "v"})
    ((_, _, values),) = doc.to_json(underscore=["sdp_data"])["_"]["sdp_data"]["records"]
    assert values["frames"] == [(1, "v")]
