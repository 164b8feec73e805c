from dataclasses import replace

import numpy
import pytest
import spacy
import torch
from spacy.attrs import LANG

from spacy_sdp.core import SdpWarning
from spacy_sdp.graphs import formats
from spacy_sdp.graphs.parser.batch import GraphLogits
from spacy_sdp.graphs.parser.loss import Target, graph_loss
from spacy_sdp.ml.encoders.encoding import Segment
from spacy_sdp.training.distillation import parser_of
from spacy_sdp.training.tuning.formalism import self_training, text
from spacy_sdp.training.tuning.formalism.features import features
from spacy_sdp.training.tuning.formalism.reading import Reading
from spacy_sdp.training.tuning.formalism.soft_graphs import SoftGraph, soft_gradients, soft_graph
from spacy_sdp.training.tuning.formalism.syntax import EnglishSyntax
from spacy_sdp.training.tuning.formalism.translator import Translator, train_translator
from spacy_sdp.training.tuning.graphs import GraphCourse
from spacy_sdp.training.tuning.recipe import Tuner, tune
from tests.helpers import STEPS, TINY, trained

N_WORDS = 5
ENGLISH = spacy.blank("en")


def target(pairs, labels):
    pairs, present = numpy.array(pairs), numpy.zeros((N_WORDS + 1, N_WORDS + 1), bool)
    present[*(pairs + 1).T] = present[0, 1] = True
    known = ~numpy.eye(N_WORDS + 1, dtype=bool)
    known[:, 0] = False
    return Target(numpy.arange(N_WORDS), present, known, pairs, numpy.array(labels))


def sure_graph(pairs, labels):
    tops = numpy.eye(N_WORDS, dtype="float32")[0]
    return SoftGraph(numpy.array(pairs), numpy.eye(2, dtype="float32")[labels], tops)


def reading(pairs, labels, words="a a a a a"):
    blank, doc = numpy.zeros((N_WORDS, 1), "float32"), ENGLISH(words)
    return Reading(list(doc), blank, blank, blank, sure_graph(pairs, labels))


def test_a_sure_soft_graph_teaches_what_gold_does():
    graph, rng = ([(0, 1), (3, 2)], [1, 0]), numpy.random.default_rng(0)
    logits = GraphLogits(rng.normal(size=(2, 6, 6)), rng.normal(size=(2, 2)), numpy.array(graph[0]))
    (soft,) = soft_gradients([sure_graph(*graph)], [logits], 0.5)
    _, (hard,) = graph_loss([target(*graph)], [logits], 0.5)
    assert soft.edges == pytest.approx(hard.edges) and soft.labels == pytest.approx(hard.labels)


def test_rivals_share_a_unique_label_and_unlikely_pairs_are_dropped():
    edges = numpy.full((1, 5, 5), -9.0)
    edges[0, 1, 2:4] = 9.0
    logits = GraphLogits(edges, numpy.zeros((3, 1)), numpy.array([(0, 1), (0, 2), (0, 3)]))
    for is_unique, chance in (True, 0.5), (False, 1.0):
        graph = soft_graph(logits, numpy.array([is_unique]))
        assert graph.chances[:, 0] == pytest.approx([chance] * 2, abs=0.01)


def test_a_translator_learns_a_path_and_finds_it_between_other_words():
    """The base has a -> b -> c, and the new formalism c -> a. The words all look alike."""
    torch.manual_seed(0)
    rng = numpy.random.default_rng(0)
    chains = list({tuple(rng.permutation(N_WORDS)[:3].tolist()): None for _ in range(100)})
    inputs = [features(reading([(a, b), (b, c)], [0, 1])) for a, b, c in chains]
    targets = [target([(c, a)], [1]) for a, _, c in chains]
    (edges, _), _ = train_translator(inputs[5:], targets[5:], 2, n_steps=30)(inputs[:5])
    found = [divmod(int(each[1:, 1:].argmax()), N_WORDS) for each in edges]
    assert found == [(c, a) for a, _, c in chains[:5]]


def test_a_tree_gives_steps_to_the_ends_of_each_phrase():
    tree = reading([(0, 3), (3, 2), (2, 1), (0, 4)], [0] * 4)._replace(is_tree=True)
    found = features(tree)
    own = found.pairs[:, 0] == 3
    reached = [found.pairs[own, 1][kind > 0].tolist() for kind in found.steps[own, -5:].T]
    assert reached == [[1, 2], [1], [3], [4], [0]]  # below, first, last, after, before


def test_english_is_read_again_as_a_tree_and_translated_alike_in_any_batch():
    docs = [ENGLISH("The cat saw dogs."), ENGLISH("Hello")]
    segments = [Segment(n, numpy.arange(len(doc))) for n, doc in enumerate(docs)]
    first = reading([(0, 1)], [0], docs[0].text)
    readings = [first, first._replace(words=list(docs[1]), classes=first.classes[:1])]
    trees = EnglishSyntax().reread(readings, docs, segments)
    pairs, chances, tops = trees[0].graph
    assert pairs[chances.sum(1) > 0.5].tolist() == [[1, 0], [2, 1], [2, 3], [2, 4]]
    assert tops.argmax() == 2
    inputs = list(map(features, trees))
    translator = Translator(inputs[0], n_labels=2).eval()
    together = translator(inputs[::-1])[0].edges
    assert torch.allclose(together[1], translator(inputs[:1])[0].edges[0], atol=1e-4)
    assert torch.allclose(together[0, 0, 1], translator(inputs[1:])[0].edges[0, 0, 1], atol=1e-4)


def test_every_other_bundled_sentence_keeps_hyphenated_words_whole(tmp_path, monkeypatch):
    (path := tmp_path / "english.txt").write_text("A one-of-a-kind hat - mine\n" * 2)
    monkeypatch.setattr(text, "ENGLISH", path)
    split, whole = ([word.text for word in doc] for doc in text.bundled_text(ENGLISH))
    assert split[1:3] == ["one", "-"] and whole == ["A", "one-of-a-kind", "hat", "-", "mine"]


SHORT = {STEPS: 2, "training.batcher.size": 10}  # self-trains on 50 words
RAW = [f"The cat chased {n} dogs." for n in range(20)]


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    trained(graph_key="dm").to_disk(path := tmp_path_factory.mktemp("base"))
    return path


@pytest.fixture
def course(base):
    nlp = spacy.load(base)
    return GraphCourse(nlp, parser_of(nlp))


@pytest.fixture
def gold(course):
    return course.examples(
        [
            replace(each, arcs=[arc._replace(label=f"x-{arc.label}") for arc in each.arcs])
            for each in formats.read(TINY)
        ]
    )


def said_in_tuning(course, gold, raw=None, **settings):
    said, docs = [], raw and map(course.nlp.make_doc, raw)
    changes = SHORT | {f"tuning.{name}": value for name, value in settings.items()}
    tune(course, gold, raw=docs, overrides=changes, say=said.append)
    return "\n".join(said)


def test_the_bundled_text_is_the_default(course, gold):
    said = said_in_tuning(course, gold * 10)
    assert "Adding the bundled text" in said and said.count("Labelling the text") == 2


def test_the_bundled_text_can_be_turned_off(course, gold):
    assert "Self-training" not in said_in_tuning(course, gold * 10, bundled_text=False)


def test_enough_raw_text_is_not_topped_up(course, gold):
    said = said_in_tuning(course, gold, RAW)
    assert "Self-training on 9 sentences" in said and "bundled" not in said


def test_a_top_up_leaves_out_what_is_scored(course, gold, tmp_path, monkeypatch):
    lines = [*(each.reference.text for each in gold), *RAW[:3]]
    (path := tmp_path / "english.txt").write_text("\n".join(lines))
    monkeypatch.setattr(text, "ENGLISH", path)
    assert "Self-training on 4 sentences" in said_in_tuning(course, gold * 10, [RAW[0], RAW[-1]])


def test_another_language_is_self_trained_without_english_syntax(course, gold, monkeypatch):
    course.nlp.vocab.lex_attr_getters[LANG] = lambda _: "de"
    monkeypatch.delattr(self_training, "EnglishSyntax")
    assert "Labelling the text" in said_in_tuning(course, gold, RAW)


def test_less_text_than_gold_is_not_self_trained_on(course, gold):
    with pytest.warns(SdpWarning, match="Not self-training on 6 words"):
        assert "Self-training" not in said_in_tuning(course, gold, RAW[:1])


@pytest.mark.parametrize(
    ("lang", "pipe", "n_words", "suits"),
    [
        ("en", "sentencizer", 3_000, True),
        ("en", "sentencizer", 100, False),
        ("en", "sentencizer", 100_000, False),
        ("de", "sentencizer", 3_000, False),
        ("en", "transformer_tensor", 3_000, False),
    ],
)
def test_the_bundled_text_is_for_a_light_english_base_and_a_little_gold(lang, pipe, n_words, suits):
    (nlp := spacy.blank(lang)).add_pipe(pipe)
    assert text.suits_bundled_text(nlp, n_words) == suits


def test_self_training_leaves_no_trace_in_the_next_run(course, gold):
    tuner, weights = Tuner(course, gold, SHORT), []
    for raw in None, RAW, RAW:
        tuner.restore()
        tuner.read_text(raw and map(course.nlp.make_doc, raw), but=gold)
        tuner.train(gold)
        weights.append(course.parser.model.to_bytes())
    assert weights[0] != weights[1] == weights[2]
