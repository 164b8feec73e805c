import re

import pytest
import spacy

import spacy_sdp
from spacy_sdp.graphs import formats, to_doc, to_sentences
from spacy_sdp.graphs.scoring import score_graphs
from tests.helpers import ROOT, named
from tests.pipelines.english import GRAPH, HARD, TEXT, missing_edges


def test_the_papers_example(en_dm):
    assert named(en_dm(TEXT)._.semantic_graph) == GRAPH


@pytest.mark.parametrize("text", HARD)
def test_hard_sentences(en_dm, text):
    assert not missing_edges(en_dm(text)._.semantic_graph, HARD[text])


def test_the_parser_works_in_another_pipeline_beside_a_copy(en_dm):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("semantic_parser", source=en_dm)
    nlp.add_pipe("semantic_parser", "copy", source=spacy_sdp.load("en_dm")).graph_key = "copy"
    graphs = nlp(TEXT)._.semantic_graphs
    assert {key: named(graph) for key, graph in graphs.items()} == {"dm": GRAPH, "copy": GRAPH}


def test_no_predicate_has_an_argument_label_twice(en_dm):
    doc = en_dm((ROOT / "docs" / "sample.txt").read_text(encoding="utf-8"))
    slots = [(e.head.i, e.label) for e in doc._.semantic_graph.edges if e.label.startswith("ARG")]
    assert len(slots) == len(set(slots)) > 20


def test_it_fits_in_20_megabytes(en_dm):
    assert sum(path.stat().st_size for path in en_dm.path.rglob("*")) <= 20_000_000


def test_the_readmes_first_example_runs(capsys):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    code, output = re.search(r"(?s)```python\n(.*?)```\s*```\n(.*?)```", readme).groups()
    exec(code, {})
    assert capsys.readouterr().out == output


@pytest.mark.filterwarnings("ignore::spacy_sdp.SdpWarning")
@pytest.mark.parametrize(("profile", "floor"), [("wsj21", 0.917), ("bcs", 0.875)])
def test_accuracy(en_dm, data_dir, profile, floor):
    def lf(docs):
        return score_graphs(gold, (s for doc in en_dm.pipe(docs) for s in to_sentences(doc))).lf

    gold = list(formats.read(data_dir / "erg" / "tsdb" / "gold" / profile))
    with_gold_tokens = lf(to_doc(en_dm.vocab, [sentence], graph_key=None) for sentence in gold)
    assert with_gold_tokens >= floor
    assert lf(sentence.text for sentence in gold) >= with_gold_tokens - 0.015
