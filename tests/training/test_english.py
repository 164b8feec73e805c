"""The parts of the recipes of the bundled English parsers."""

from random import Random

import numpy
import pytest
import spacy

from spacy_sdp.graphs import Arc, Sentence, Word, formats, to_doc
from spacy_sdp.graphs.parser.word_classes import WordClasses
from spacy_sdp.training.distillation import parser_of
from spacy_sdp.training.english import formalisms, lessons, student
from spacy_sdp.training.english.constructions import rewrite
from spacy_sdp.training.english.lemmas import mend_lemmas
from spacy_sdp.training.english.relatives import object_relatives
from spacy_sdp.training.english.spellings import respell
from spacy_sdp.training.inheriting import inherit, untrained_like
from tests.helpers import TINY, bilstm, named, numbered, tiny_examples, trained


def parsed(words, arcs):
    """Words as form/tag/head/relation, and arcs as head/dependent/label."""
    rows = (word.split("/") for word in words.split())
    found = [Word(f, lemma=f, tag=tag, head=int(head), dep=dep) for f, tag, head, dep in rows]
    rows = (arc.split("/") for arc in arcs.split())
    return Sentence(found, [Arc(int(head), int(end), label) for head, end, label in rows])


def shown(sentence):
    forms = [word.form for word in sentence.words]
    return sentence.text, {f"{forms[h]} {label} {forms[d]}" for h, d, label, _ in sentence.arcs}


def test_only_an_objects_relative_pronoun_is_dropped():
    songs = "songs/NNS/0/ROOT that/WDT/3/dobj we/PRP/3/nsubj like/VBP/0/relcl"
    dogs = "dogs/NNS/0/ROOT that/WDT/2/nsubj bark/VBP/0/relcl"
    found = rewrite([parsed(songs, "3/2/ARG1 3/0/ARG2"), parsed(dogs, "2/0/ARG1")], Random(0))
    assert list(map(shown, found)) == [("songs we like", {"like ARG1 we", "like ARG2 songs"})]


def test_a_recipient_moves_before_the_object_or_gets_a_noun():
    sell = "Sell/VB/0/ROOT cars/NNS/0/dobj to/IN/0/dative old/JJ/4/amod men/NNS/2/pobj"
    show = "Show/VB/0/ROOT me/PRP/0/dative maps/NNS/0/dobj"
    ask = "the/DT/1/det nurses/NNS/2/nsubj ask/VBP/2/ROOT"
    sources = [(sell, "0/1/ARG2 0/4/ARG3 3/4/ARG1"), (show, "0/2/ARG2 0/1/ARG3"), (ask, "")]
    assert dict(map(shown, rewrite([parsed(*each) for each in sources], Random(0)))) == {
        "Sell old men cars": {"Sell ARG2 cars", "Sell ARG3 men", "old ARG1 men"},
        "Show the nurses maps": {"Show ARG2 maps", "Show ARG3 nurses", "the BV nurses"},
    }


def test_a_clause_becomes_a_relative_clause_of_its_object():
    sold = "They/PRP/1/nsubj sold/VBD/1/ROOT a/DT/3/det car/NN/1/dobj"
    broke = "The/DT/1/det car/NN/2/nsubj broke/VBD/2/ROOT"
    sources = [parsed(sold, "1/0/ARG1 1/3/ARG2 2/3/BV"), parsed(broke, "0/1/BV 2/1/ARG1")]
    found = dict(shown(s) for seed in range(9) for s in object_relatives(sources, Random(seed)))
    edges = {"The BV car", "broke ARG1 car", "sold ARG1 they", "sold ARG2 car"}
    assert found == {f"The car {word}they sold broke": edges for word in ("", "that ", "which ")}


def test_a_dictionary_mends_lemmas_that_it_does_not_know():
    words, tags = ["masses", "leaves", "blogged"], ["NNS", "NNS", "VBD"]
    doc = spacy.tokens.Doc(
        spacy.blank("en").vocab, words, tags=tags, lemmas=["masse", "leaf", "blog"]
    )
    assert [token.lemma_ for token in mend_lemmas(doc)] == ["mass", "leaf", "blog"]


def test_respelling_gives_each_style_and_keeps_a_linked_mark():
    forms, rng = ["The", "cost", "of", "tea", "rose", "5", "%", "."], Random(0)
    found = {" ".join(respell(forms, [True] * 7 + [False], rng).forms) for _ in range(300)}
    assert all("%" in each for each in found)
    assert found >= {
        "THE COST OF TEA ROSE 5 % .",
        "The Cost of Tea Rose 5 % .",
        "the cost of tea rose 5 %",
        "Cost Of Tea Rose 5 %",
    }


@pytest.fixture(scope="module")
def teacher():
    return trained(bilstm(["LOWER", "SUFFIX", "SHAPE"]))


def test_a_respelt_lesson_keeps_its_edges_on_the_same_words(teacher):
    def edges(lesson):
        forms = ["", *map(str.lower, lesson.forms)]
        assert (lesson.edges[1:, 1:][*lesson.pairs.T] == 1).all()
        return {(forms[h], forms[d]) for h, d in numpy.argwhere(lesson.edges > 0.5)}

    rng = Random(0)
    for doc in formats.read_docs(TINY, teacher.vocab):
        lesson = lessons.from_graph(doc, parser_of(teacher), WordClasses())
        for copy in (lessons.respelt(lesson, rng) for _ in range(20)):
            kept = {"", *map(str.lower, copy.forms)}
            assert edges(copy) == {edge for edge in edges(lesson) if set(edge) <= kept}


def test_an_heir_with_other_labels_parses_as_its_parent_does(teacher):
    heir = untrained_like(teacher, {"model.tok2vec.embed.rows": [80, 80, 80]})
    old, new = parser_of(teacher), parser_of(heir)
    new.cfg = old.cfg | new.cfg | {"labels": ["A new one", *reversed(old.labels)]}
    inherit(old, new)
    for example in tiny_examples(teacher):
        assert numbered(heir(example.predicted)) == numbered(example.reference)


def test_a_student_learns_graphs_tags_and_lemmas_from_raw_sentences(teacher, tmp_path):
    gold = list(formats.read(TINY))
    raw = [to_doc(teacher.vocab, [sentence], graph_key=None) for sentence in gold]
    formats.write_docs(raw, tmp_path / "raw" / "0.spacy")
    formats.write(gold[:1], tmp_path / "train.spacy")
    formats.write(gold, tmp_path / "dev.spacy")
    start = trained(bilstm(["LOWER", "SUFFIX", "SHAPE"]), steps=1)
    student.teach(teacher, start, tmp_path, tmp_path / "raw", tmp_path / "taught", 300)
    taught = spacy.load(tmp_path / "taught")
    examples = tiny_examples(taught)
    assert start.evaluate(examples)["sdp_lf"] < 0.5 < 0.9 < taught.evaluate(examples)["sdp_lf"]
    doc = taught(examples[0].predicted)
    assert [t.tag_ for t in doc] == [word.tag for word in gold[0].words]
    assert [t.lemma_.lower() for t in doc[:4]] == ["he", "want", "to", "teach"]


def test_a_parser_takes_another_formalism_and_is_scored_on_graphs_it_has_not_seen(teacher):
    sentences = list(formats.read(TINY))
    for number, sentence in enumerate(sentences):  # no other sentence can teach these labels
        sentence.arcs = [arc._replace(label=f"L{number}") for arc in sentence.arcs]
    docs = [to_doc(teacher.vocab, [sentence]) for sentence in sentences]
    examples = [spacy.training.Example(teacher.make_doc(doc.text), doc) for doc in docs]
    nlp = formalisms.adapt(teacher, examples, "other", 150)
    graph = nlp(docs[0].text)._.semantic_graphs["other"]
    assert named(graph) == named(docs[0]._.semantic_graph)
    scores = formalisms.cross_validate(teacher, examples, "other", 20)
    assert scores.n_sentences == len(docs) and scores.uf > 0
    assert not any(c.correct for label, c in scores.per_label.items() if label != "(top)")
