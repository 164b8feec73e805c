import re

import pytest
from spacy.training import Example
from spacy.vocab import Vocab

from spacy_sdp.core.counts import Counts
from spacy_sdp.core.errors import SdpError
from spacy_sdp.graphs import Arc, Sentence, Word, formats, to_doc
from spacy_sdp.graphs.scoring import METRICS, TOP_LABEL, score_examples, score_graphs


def sentence(text, *arcs, tops=(), tags=None, id=None):
    forms = text.split()
    tags = tags.split() if tags else [None] * len(forms)
    words = [Word(form, tag=tag) for form, tag in zip(forms, tags, strict=True)]
    return Sentence(words, [Arc(*arc) for arc in arcs], list(tops), id)


GOLD = sentence("Cats chase mice .", (1, 0, "A"), (1, 2, "B"), tops=[1], tags="NNS VBP NNS .")
SYSTEM = sentence("Cats chase mice .", (1, 0, "A"), (1, 2, "A"), (1, 3, "P"), tops=[1])


def test_counts_by_eye():
    scores = score_graphs([GOLD, GOLD], [SYSTEM, GOLD])
    assert (scores.labelled, scores.unlabelled) == (Counts(6, 7, 5), Counts(6, 7, 6))
    assert (scores.lp, scores.lr, scores.lf, scores.lm) == (5 / 7, 5 / 6, 10 / 13, 0.5)
    assert scores.per_label["A"] == Counts(2, 3, 2)
    assert scores.per_label[TOP_LABEL] == Counts(2, 2, 2)


def test_without_tops_or_punctuation():
    scores = score_graphs([GOLD], [SYSTEM], tops=False, punctuation=False)
    assert (scores.labelled, scores.lm, scores.um) == (Counts(2, 2, 1), 0, 1)


def test_untagged_punctuation_is_known_by_its_form():
    untagged = [sentence("5 % 。", (1, 0, "A"), (1, 2, "P"))]
    assert list(score_graphs(untagged, untagged, punctuation=False).per_label) == ["A"]


def test_two_labels_on_a_pair_are_one_unlabelled_edge():
    scores = score_graphs(
        [sentence("a b", (0, 1, "A"), (0, 1, "B"))], [sentence("a b", (0, 1, "A"))]
    )
    assert (scores.lr, scores.ur) == (0.5, 1)


def test_nothing_to_score():
    assert set(score_graphs([], []).to_dict().values()) == {0}


def test_edges_of_differently_cut_words_are_wrong():
    gold = sentence("三峡 工程 已 完工", (1, 0, "N"), (3, 1, "E"), (3, 2, "T"))
    system = sentence("三峡工程 已 完工", (2, 0, "E"), (2, 1, "T"))
    assert score_graphs([gold], [system]).labelled == Counts(3, 2, 1)


def test_different_sentences():
    split = [sentence(text, (1, 0, "A")) for text in ("I ran", "We hid", "He sat")]
    joined = [sentence("I ran We hid He sat", (1, 0, "A"), (3, 2, "A"), (5, 4, "A"), (1, 3, "X"))]
    scores = score_graphs(split, joined)
    assert (scores.labelled, scores.lm) == (Counts(3, 4, 3), 1 / 3)
    assert score_graphs(joined, split).labelled == Counts(4, 3, 3)


@pytest.mark.parametrize(
    "text", ["`` Cafe\u0301 '' -LRB- -- yes", "' Café ' [ - yes", '" Café " ( - - yes']
)
def test_the_spelling_of_marks_does_not_matter(text):
    gold = sentence("“ Café ” ( – yes", (5, 1, "A"))
    assert score_graphs([gold], [sentence(text, (len(text.split()) - 1, 1, "A"))]).lf == 1


@pytest.mark.parametrize(
    ("system", "message"),
    [
        (
            ["I ran", "We sat"],
            "gold sentence 2 (id b) has 'hid', but system sentence 2 has 'sat'",
        ),
        (["I ran"], "the system text ends early: gold sentence 2 (id b) has 'We hid'"),
        (["I ran We hid", "Bye"], "the gold text ends early: system sentence 2 has 'Bye'"),
    ],
)
def test_different_texts_are_an_error(system, message):
    with pytest.raises(SdpError, match=re.escape(message)):
        score_graphs([sentence("I ran"), sentence("We hid", id="b")], map(sentence, system))


def test_examples_without_gold_are_left_out():
    vocab = Vocab()
    predicted = to_doc(vocab, [SYSTEM], graph_key="dm")
    with_gold = Example(predicted, to_doc(vocab, [GOLD]))
    without_gold = Example(predicted, to_doc(vocab, [GOLD], graph_key=None))
    scores = score_examples(iter([without_gold, with_gold]), graph_key="dm")
    assert scores["sdp_lp"] == 0.5
    assert scores["sdp_per_label"]["A"] == {"p": 0.5, "r": 1, "f": 2 / 3}
    assert score_examples([without_gold], graph_key="dm") == dict.fromkeys(scores)


@pytest.mark.parametrize("punctuation", [True, False])
@pytest.mark.parametrize("tops", [True, False])
@pytest.mark.parametrize("name", ["dm", "pas", "psd"])
def test_the_official_figures(data_dir, name, tops, punctuation):
    folder = data_dir / "scorer-pairs"
    report = (folder / f"{name}.noised{'' if punctuation else '.nopunct'}.score").read_text()
    report = report.split("## Scores excluding")[not tops]
    scores = score_graphs(
        formats.read(data_dir / "sdp-trial" / f"{name}.sdp"),
        formats.read(folder / f"{name}.noised.sdp"),
        tops=tops,
        punctuation=punctuation,
    )
    for metric in METRICS:
        assert f"{metric.upper()}: {getattr(scores, metric):.6f}" in report
    for kind, counts in {"P": scores.predications, "F": scores.semantic_frames}.items():
        assert f"{kind}P: {counts.precision:.6f}\n{kind}R: {counts.recall:.6f}" in report
    table = report.split("### Breakdown")[1].replace("-VIRTUAL-", TOP_LABEL).replace("NaN", "0")
    rows = [line.split(",") for line in table.strip().splitlines()[3:]]
    assert {label: list(map(float, figures)) for label, *figures in rows} == {
        label: pytest.approx([c.gold, c.system, c.precision, c.recall], abs=5.1e-7)
        for label, c in scores.per_label.items()
    }


def test_a_predication_needs_all_its_core_arguments_and_a_semantic_frame_its_sense_too():
    def framed(frame, *arcs):
        found = sentence("Cats chase mice now", *arcs, tags="NNS VBP NNS RB")
        found.words[0].frame, found.words[1].frame = "n", frame
        return found

    core = (1, 0, "ACT-arg"), (1, 2, "PAT-arg")
    gold = framed("v1", *core, (1, 3, "TWHEN"))
    systems = [framed("v1", *core), framed("v2", *core), framed("v1", core[0])]
    scores = score_graphs([gold] * 3, systems)
    assert (scores.predications, scores.semantic_frames) == (Counts(3, 3, 2), Counts(3, 3, 1))
    assert scores.to_dict()["frame_acc"] == 5 / 6
    assert "ff" not in score_graphs([gold], [sentence("Cats chase mice now")]).to_dict()
