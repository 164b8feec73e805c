import json

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_sdp.core.errors import FormatError, SdpWarning
from spacy_sdp.files.lines import read_lines
from spacy_sdp.graphs import Arc, Sentence, Word, formats, to_doc


@pytest.fixture
def read(tmp_path):
    """Read text as a format, or as whatever it is detected to be. Tables use spaces for tabs."""

    def read(text, format=None):
        path = tmp_path / "input"
        is_json = text.startswith("{")
        lines = (x if is_json or x[:1] == "#" else x.replace(" ", "\t") for x in text.split("\n"))
        path.write_text("\n".join(lines), encoding="utf-8")
        return list(formats.read(path, format))

    return read


def node(id, start, end):
    return {"id": id, "anchors": [{"from": start, "to": end}]}


def graph(**changes):
    nodes = [node(0, 0, 4), node(1, 5, 9)]
    edges = [{"source": 1, "target": 0, "label": "ARG1"}]
    return json.dumps({"input": "Cats purr", "nodes": nodes, "edges": edges} | changes)


@pytest.mark.parametrize(
    ("text", "frame"),
    [
        ("#SDP 2015\n#21\n1 Cats cat NNS - - n:x ARG1\n2 purr _ VBP + + _ _", "n:x"),
        ("#21\n1 Cats cat NNS - - n:x ARG1\n2 purr _ VBP + + _ _", "n:x"),
        ("#21\n1 Cats cat NNS - - ARG1\n2 purr _ VBP + + _", None),
    ],
)
def test_sdp_of_both_years(read, text, frame):
    words = [Word("Cats", lemma="cat", tag="NNS", frame=frame), Word("purr", tag="VBP")]
    assert read(text) == [Sentence(words, [Arc(1, 0, "ARG1")], [1], "21")]


def test_sdp_id_among_other_comments(read):
    (sentence,) = read("#21\n# checked twice\n# by = Ann\n1 Hi _ _ + - _")
    assert (sentence.id, sentence.metadata) == ("21", {"checked twice": None, "by": "Ann"})


def test_deps_with_subtypes_and_several_labels(read, tmp_path):
    deps = ["0:root|3:ARG1", "1:nmod:near|3:obl:在", "1:_and_c|1:conj", "_"]
    sentences = read("\n".join(f"{i} w _ _ _ _ _ _ {cell} _" for i, cell in enumerate(deps, 1)))
    assert sentences[0].tops == [0]
    assert [arc.label for arc in sentences[0].arcs] == [
        *("nmod:near", "_and_c", "conj", "ARG1", "obl:在")
    ]
    formats.write(sentences, tmp_path / "out.conllu")
    rows = [line.split("\t") for line in read_lines(tmp_path / "out.conllu")]
    assert [row[8] for row in rows if len(row) == 10] == deps


def test_multiword_tokens_and_empty_nodes_are_counted(read):
    text = (
        "1-2 Ann's _ _ _ _ _ _ _ SpaceAfter=No\n1 Ann _ _ _ _ _ _ 0:root|2.1:nsubj _\n"
        "2 's _ _ _ _ _ _ 1:case _\n2.1 won _ _ _ _ _ _ 1:conj _\n3 ! _ _ _ _ _ _ _ _"
    )
    counts = r"multiword token rows \(1\), empty nodes \(1\), edges of empty nodes \(2\)"
    with pytest.warns(SdpWarning, match=counts):
        (sentence,) = read(text)
    assert (sentence.text, sentence.arcs, sentence.tops) == ("Ann's!", [Arc(0, 1, "case")], [0])


def test_filler_edges_draw_a_warning(read):
    text = "1 a _ _ _ _ _ _ 0:root _\n2 b _ _ _ _ _ _ 1:orphan _\n3 c _ _ _ _ _ _ 1:orphan _"
    with pytest.warns(SdpWarning, match="2 of 2 edges are labelled 'orphan'"):
        read(text)


def test_semeval16_repeats_the_row_of_a_word_with_two_heads(read):
    text = "1 他 _ _ _ _ 2 Agt _ _\n1 他 _ _ _ _ 3 Agt _ _\n2 去 _ _ _ _ 0 Root _ _\n"
    (sentence,) = read(text + "3 买 _ _ _ _ 2 ePurp _ _")
    assert (sentence.text, sentence.tops) == ("他 去 买", [1])
    assert sentence.arcs == [Arc(1, 0, "Agt"), Arc(1, 2, "ePurp"), Arc(2, 0, "Agt")]


def test_semeval16_rows_that_disagree_on_a_tag(read):
    with pytest.warns(SdpWarning, match=r"first row \(1\)"):
        (sentence,) = read("1 去 _ VV VV _ 0 Root _ _\n1 去 _ NN NN _ 1 eSucc _ _")
    assert sentence.words[0].tag == "VV"


def test_mrp_recovers_unattached_words(read):
    nodes = [node(6, 19, 23), node(1, 4, 7)]
    edges = [{"source": 6, "target": 1, "label": "ARG1"}]
    (sentence,) = read(graph(input="Mr. Lee, he didn't sing...", nodes=nodes, edges=edges))
    forms = [word.form for word in sentence.words]
    assert forms == ["Mr.", "Lee", ",", "he", "did", "n't", "sing", "..."]
    assert (sentence.text, sentence.arcs) == ("Mr. Lee, he didn't sing...", [Arc(6, 1, "ARG1")])


@pytest.mark.parametrize(
    ("format", "text", "line", "cause"),
    [
        ("sdp", "#1\n1 a _ _ + + _ _\n2 b _ _ - - _", 3, "expected 8 columns"),
        ("sdp", "#SDP 2015\n1 a _ _ + + _", 2, "expected 8 columns"),
        ("sdp", "1 a _ _ yes - _", 1, "+ or -"),
        ("sdp", "1 a _ _ + - _\n1 b _ _ + - _", 2, "blank line"),
        ("conllu", "1 a _ _ _ _ _ _ _", 1, "expected 10 columns"),
        ("conllu", "# c\none a _ _ _ _ _ _ _ _", 2, "not an ID"),
        ("conllu", "1 a _ _ _ _ _ _ 2:x _", 1, "no word 2"),
        ("conllu", "1 a _ _ _ _ _ _ 1.1:x _", 1, "not a word number"),
        ("conllu", "1 a _ _ _ _ _ _ root _", 1, "HEAD:LABEL"),
        ("conllu", "1 a _ _ _ _ _ _ 1:x EdgeScores=1:x:1.5", 1, "EdgeScores"),
        ("conllu", "1 a _ _ _ _ _ _ 1:x EdgeScores=high", 1, "EdgeScores"),
        ("conllu", "1-2 ab _ _ _ _ _ _ _ _\n1 a _ _ _ _ _ _ _ _", 1, "no word 2"),
        ("semeval16", "1 a _ _ _ _ 0 Root _ _\n1 b _ _ _ _ 1 x _ _", 2, "both 'a' and 'b'"),
        ("semeval16", "1 a _ _ _ _ 1 _ _ _", 1, "no label"),
        ("mrp", graph() + "\n{", 2, "one JSON graph a line"),
        ("mrp", "[]", 1, "expected an object"),
        ("mrp", graph(flavor=1), 1, "bi-lexical"),
        ("mrp", graph(input=None), 1, "'input' is missing"),
        ("mrp", graph(input="Cats"), 1, "not anchored inside"),
        ("mrp", graph(tops=[9]), 1, "no node has the id 9"),
        ("mrp", graph(nodes=[node(0, 0, 4), node(1, 2, 9)]), 1, "overlap"),
        ("mrp", graph(nodes=[node(0, 0, 4), node(0, 5, 9)]), 1, "same id"),
    ],
)
def test_errors_name_the_file_the_line_and_the_cause(read, tmp_path, format, text, line, cause):
    with pytest.raises(FormatError) as caught:
        read(text, format)
    assert str(caught.value).startswith(f"{tmp_path / 'input'}, line {line}: ")
    assert cause in caught.value.cause


def test_docs_saved_without_user_data_have_no_graphs_to_read(tmp_path):
    vocab, path = spacy.blank("en").vocab, tmp_path / "bare.spacy"
    DocBin(docs=[to_doc(vocab, [Sentence([Word("Hi")], tops=[0])])]).to_disk(path)
    assert [doc[0].text for doc in formats.read_docs(path, vocab)] == ["Hi"]
    with pytest.raises(FormatError, match="store_user_data=True"):
        list(formats.read(path))


def test_a_damaged_spacy_file(read):
    with pytest.raises(FormatError, match="DocBin"):
        read("Hello", "spacy")
