import warnings
from dataclasses import replace

import conllu
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_sdp.core.errors import FormatError, SdpWarning
from spacy_sdp.graphs import Arc, Sentence, Word, formats

pytestmark = pytest.mark.filterwarnings("ignore::spacy_sdp.errors.SdpWarning")

# The fields that each format keeps besides words, lemmas, tags, edges and tops.
KEEPS = {
    "sdp": {"id", "frame"},
    "sdp2014": {"id"},
    "semeval16": set(),
    "conllu": {"id", "frame", "space_after", "score", "metadata"},
    "mrp": {"id", "frame", "space_after", "score", "metadata"},
    "spacy": {"id", "frame", "space_after", "score", "metadata"},
}
FORMS = ["cat", "_", "#", "+", "-", "1", "|", '"', "New York", "在", "n't", "a=b", "{", "🐈"]
LABELS = ["ARG1", "_and_c", "obl:在", "root", "Root", "3", "CONJ.member"]


@st.composite
def sentences(draw):
    word = st.builds(
        Word,
        st.sampled_from(FORMS),
        space_after=st.booleans(),
        lemma=st.sampled_from([None, "be", "#Comma"]),
        tag=st.sampled_from([None, "NN", "-"]),
        frame=st.sampled_from([None, "v:e-i", "a|b%7C"]),
    )
    words = draw(st.lists(word, min_size=1, max_size=5))
    words[-1].space_after = True
    index = st.integers(0, len(words) - 1)
    edges = draw(st.sets(st.tuples(index, index, st.sampled_from(LABELS)), max_size=6))
    return Sentence(
        words,
        [Arc(*edge, draw(st.sampled_from([1.0, 0.5, 0.0]))) for edge in sorted(edges)],
        sorted(draw(st.sets(index))),
        draw(st.sampled_from(["20001", "a b", "x=1"])),
        draw(st.sampled_from([{}, {"newpar": None, "note": "a = b\nc"}])),
    )


def reduced(sentence, keeps):
    blanks = {"frame": None, "space_after": True}
    lost = {name: blank for name, blank in blanks.items() if name not in keeps}
    return Sentence(
        [replace(word, **lost) for word in sentence.words],
        sorted(arc if "score" in keeps else Arc(*arc[:3]) for arc in sentence.arcs),
        sentence.tops,
        sentence.id if "id" in keeps else None,
        sentence.metadata if "metadata" in keeps else {},
    )


def graph_of(sentence):
    return [word.form for word in sentence.words], sorted(sentence.arcs), sentence.tops


@pytest.mark.parametrize("format", formats.OUTPUT_FORMATS)
@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(written=st.lists(sentences(), min_size=1, max_size=3))
def test_what_is_written_is_detected_and_read_back(tmp_path_factory, format, written):
    path = tmp_path_factory.getbasetemp() / "round-trip"
    formats.write(written, path, format)
    back = [replace(sentence, arcs=sorted(sentence.arcs)) for sentence in formats.read(path)]
    for sentence in back if format == "mrp" else []:
        del sentence.metadata["time"]
        sentence.metadata.pop("framework", None)
    assert back == [reduced(sentence, KEEPS[format]) for sentence in written]


def test_sdp_survives_spacy_and_conllu(tmp_path):
    words = [Word("Cats", tag="NNS", frame="n:x"), Word("do"), Word("purr", lemma="purr")]
    written = [Sentence(words, [Arc(2, 0, "ARG1"), Arc(2, 0, "ARG2")], [2], "7")]
    paths = [tmp_path / name for name in ("a.sdp", "b.spacy", "c.conllu", "d.sdp")]
    with warnings.catch_warnings(action="error", category=SdpWarning):
        formats.write(written, paths[0])
        formats.write_docs(formats.read_docs(paths[0], spacy.blank("en").vocab), paths[1])
        formats.convert([paths[1]], paths[2])
        formats.convert([paths[2]], paths[3])
    assert list(formats.read(paths[3])) == written
    (parsed,) = conllu.parse(paths[2].read_text())
    assert [token["deps"] for token in parsed] == [[("ARG1", 3), ("ARG2", 3)], None, [("root", 0)]]


def test_morphology_that_spacy_cannot_hold_survives_a_doc(tmp_path):
    written = [Sentence([Word("Katze", morph="nom|sg"), Word("ruht", morph="Number=Sing")])]
    formats.write(written, tmp_path / "a.spacy")
    assert list(formats.read(tmp_path / "a.spacy")) == written


def test_losses_are_counted_in_one_warning(tmp_path):
    sentence = Sentence([Word("a", frame="n"), Word("b", frame="v")], [Arc(1, 0, "x", 0.5)])
    with pytest.warns(SdpWarning) as caught:
        formats.write([sentence, sentence], tmp_path / "out", "sdp2014")
    assert [str(w.message) for w in caught] == [
        "SDP 2014 has no place for: edge scores (2), frames (4)"
    ]


@pytest.mark.parametrize("format", ["sdp", "conllu"])
@pytest.mark.parametrize("label", ["a|b", "a b", "_", ""])
def test_a_label_that_would_not_read_back_is_refused(tmp_path, format, label):
    with pytest.raises(FormatError, match="can't hold the label"):
        formats.write([Sentence([Word("a")], [Arc(0, 0, label)])], tmp_path / "out", format)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "name",
    [
        "sdp-trial/dm.sdp",
        "sdp-trial/pas.sdp",
        "sdp-trial/psd.sdp",
        "mrp-sample/dm.mrp",
        "mrp-sample/psd.mrp",
        "ud-ewt/en_ewt-ud-dev.conllu",
        "semeval2016/validation/news.valid.conll",
    ],
)
def test_real_corpora(data_dir, tmp_path, name):
    original = list(formats.read(data_dir / name))
    formats.write(original, tmp_path / "out", formats.detect(data_dir / name))
    assert list(formats.read(tmp_path / "out")) == original
    for format in formats.OUTPUT_FORMATS:
        formats.write(original[:200], tmp_path / "out", format)
        back = formats.read(tmp_path / "out")
        assert list(map(graph_of, back)) == list(map(graph_of, original[:200]))


@pytest.mark.parametrize("name", ["dm", "psd"])
def test_real_mrp_has_the_graphs_of_its_sdp_twin(data_dir, name):
    mrp, sdp = (formats.read(data_dir / "mrp-sample" / f"{name}.{x}") for x in ("mrp", "sdp"))
    for left, right in zip(mrp, sdp, strict=True):
        assert (len(left.words), left.arcs, left.tops) == (len(right.words), right.arcs, right.tops)
